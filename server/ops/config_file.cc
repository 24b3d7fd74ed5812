#include "kakomi/ops/config_file.h"

#include <absl/strings/str_cat.h>
#include <toml++/toml.h>

#include <sstream>

#include "kakomi/map/small_file.h"

namespace kakomi {
namespace {

template <typename Node>
std::string TomlTextOf(const Node& node) {
  std::ostringstream text;
  text << toml::toml_formatter(node, toml::format_flags::allow_unicode_strings);
  return text.str();
}

std::string WordOf(const toml::node& node) {
  return node.is_string() ? node.as_string()->get() : TomlTextOf(node);
}

// Empty for a setting that has no value.
struct TomlValueWriter {
  std::string operator()(const bool* field) const { return *field ? "true" : "false"; }
  std::string operator()(const int* field) const { return absl::StrCat(*field); }
  std::string operator()(const double* field) const { return TomlTextOf(toml::value(*field)); }
  std::string operator()(const std::optional<double>* field) const {
    return field->has_value() ? (*this)(&**field) : "";
  }
  std::string operator()(const std::string* field) const {
    return field->empty() ? "" : TomlTextOf(toml::value(*field));
  }
  std::string operator()(const std::vector<std::string>* field) const {
    toml::array list;
    for (const std::string& item : *field) list.push_back(item);
    return TomlTextOf(list);
  }
};

}  // namespace

absl::StatusOr<std::vector<ConfigEntry>> ReadConfigFile(const std::string& path) {
  const absl::StatusOr<std::string> text = ReadSmallFile(path);
  if (!text.ok()) return text.status();
  toml::table table;
  try {
    table = toml::parse(*text);
  } catch (const toml::parse_error& error) {
    return absl::DataLossError(
        absl::StrCat(path, ":", error.source().begin.line, ": ", std::string(error.description())));
  }
  std::vector<ConfigEntry> entries;
  for (const auto& [key, node] : table) {
    ConfigEntry& entry = entries.emplace_back(ConfigEntry{
        std::string(key.str()), static_cast<int>(node.source().begin.line), node.is_array()});
    if (node.is_table()) {
      return absl::InvalidArgumentError(absl::StrCat(path, ":", entry.line, ": unknown table [",
                                                     entry.key,
                                                     "]; every key is at the top level"));
    }
    if (!entry.is_list) {
      entry.words.push_back(WordOf(node));
      continue;
    }
    for (const toml::node& item : *node.as_array()) entry.words.push_back(WordOf(item));
  }
  return entries;
}

std::string WriteConfigFile(const std::vector<ConfigGroup>& groups) {
  std::string text;
  for (const ConfigGroup& group : groups) {
    absl::StrAppend(&text, text.empty() ? "" : "\n", "# ", group.title, "\n");
    for (const ConfigOption& option : group.options) {
      const std::string value = std::visit(TomlValueWriter{}, option.field);
      absl::StrAppend(&text, value.empty() ? "# " : "", option.name,
                      value.empty() ? " is not set" : " = ", value, "\n");
    }
  }
  return text;
}

}  // namespace kakomi
