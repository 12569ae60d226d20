#include "core/catalogue/frame.hpp"

#include <cctype>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace regretlab::json {

void write_value(Json& out, double number) { out = number; }
void write_value(Json& out, bool flag) { out = flag; }
void write_value(Json& out, std::string_view text) { out = text; }
void copy_value(Json& out, const Json& value) { out = value; }
void start_list(Json& out) { out = Json::array(); }
void ensure_object(Json& out) {
  if (out.is_null()) out = Json::object();
}
Json& append_element(Json& list) { return list.emplace_back(); }
Json& get_entry(Json& object, std::string_view key) { return object[std::string(key)]; }

Json& get_member_entry(Json& object, std::string_view member_names, int index) {
  for (; index > 0; --index) member_names.remove_prefix(member_names.find(',') + 1);
  std::string key;
  for (char previous_character = ' ';
       const char character : member_names.substr(0, member_names.find(','))) {
    if (character != ' ' && character != '_')
      key += previous_character == '_' ? static_cast<char>(std::toupper(character)) : character;
    previous_character = character;
  }
  return object[key];
}

}  // namespace regretlab::json
