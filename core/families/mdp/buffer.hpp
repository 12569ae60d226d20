#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <span>

namespace regretlab::mdp {

// Uninitialised storage for trivial values. The OS commits pages on first write, so zeroing the
// tables of an MDP near the size limits in one call would exceed the pause latency.
template <class T>
class Buffer {
  using ItemArray = T[];  // NOLINT(modernize-avoid-c-arrays): a vector would clear them.

 public:
  explicit Buffer(std::size_t size = 0)
      : size_(size), items_(std::make_unique_for_overwrite<ItemArray>(size)) {}
  Buffer(const Buffer& other) : Buffer(other.size_) {
    std::memcpy(items_.get(), other.items_.get(), size_ * sizeof(T));
  }
  Buffer(Buffer&&) noexcept = default;
  Buffer& operator=(Buffer&&) noexcept = default;

  T& operator[](std::size_t index) { return items_[index]; }
  const T& operator[](std::size_t index) const { return items_[index]; }
  std::span<T> get_span(std::size_t offset, std::size_t size) {
    return {items_.get() + offset, size};
  }
  std::span<const T> get_span(std::size_t offset, std::size_t size) const {
    return {items_.get() + offset, size};
  }

 private:
  std::size_t size_;
  std::unique_ptr<ItemArray> items_;
};

}  // namespace regretlab::mdp
