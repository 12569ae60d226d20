#pragma once

#include <memory>
#include <utility>

namespace regretlab {

// An owning pointer whose copy constructor calls the object's clone().
template <class T>
class ClonePtr {
 public:
  explicit ClonePtr(std::unique_ptr<T> pointer) : pointer_(std::move(pointer)) {}
  ClonePtr(const ClonePtr& other) : pointer_(other.pointer_->clone()) {}
  ClonePtr(ClonePtr&&) noexcept = default;

  T& operator*() const { return *pointer_; }
  T* operator->() const { return pointer_.get(); }

 private:
  std::unique_ptr<T> pointer_;
};

}  // namespace regretlab
