#include "core/catalogue/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "core/catalogue/input_error.hpp"
#include "core/catalogue/limits.hpp"

namespace regretlab {
namespace {

// A SAX pass that checks depth and key limits without building a DOM, so that malicious input
// cannot exhaust the stack or take excessive time.
class LimitChecker final : public Json::json_sax_t {
 public:
  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(number_integer_t /*value*/) override { return true; }
  bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
  bool string(string_t& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return push_container(); }
  bool start_array(std::size_t /*size*/) override { return push_container(); }
  bool end_object() override { return pop_container(); }
  bool end_array() override { return pop_container(); }

  bool key(string_t& name) override {
    auto& keys = key_stack_.back();
    if (std::ranges::find(keys, name) != keys.end())
      reject_document("repeats the key " + quote_text(name));
    if (keys.size() == limits::max_key_count) {
      reject_document("has an object with more than " + to_text(limits::max_key_count) + " keys");
    }
    keys.push_back(name);
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The library's message starts with an error code, and may end with a long excerpt of the
    // input.
    std::string_view cause = error.what();
    cause.remove_prefix(cause.find("] ") + 2);
    reject_document("is not valid JSON: " +
                    std::string(cause.substr(0, cause.find("; last read")).substr(0, 200)));
  }

 private:
  [[noreturn]] static void reject_document(const std::string& cause) {
    throw InputError("", cause);
  }

  bool push_container() {
    if (key_stack_.size() == limits::max_nesting_depth) {
      reject_document("is nested more than " + to_text(limits::max_nesting_depth) + " levels deep");
    }
    key_stack_.emplace_back();
    return true;
  }

  bool pop_container() {
    key_stack_.pop_back();
    return true;
  }

  std::vector<std::vector<std::string>> key_stack_;
};

}  // namespace

Json parse_json(std::string_view text) {
  if (text.size() > limits::max_document_bytes) {
    throw InputError(
        "", "is larger than the limit of " + to_text(limits::max_document_bytes / 1e6) + " MB");
  }
  LimitChecker checker;
  Json::sax_parse(text, &checker);
  return Json::parse(text);
}

}  // namespace regretlab
