#include "core/common/json.h"

#include <nlohmann/json.hpp>

namespace cairn {
namespace {

using Json = nlohmann::ordered_json;

constexpr size_t kLargestFileBytes = size_t{64} << 20;
constexpr int kDeepestNesting = 32;

std::string_view withoutCode(const Json::exception& error) {
  const std::string_view message = error.what();
  return message.substr(message.find("] ") + 2);
}

}  // namespace

std::string formatNameOf(const Path& path) {
  if (endingOf(path) != "json") return {};
  const Json json = Json::parse(readFile(path, kLargestFileBytes).value_or(""), nullptr, false, true);
  return json.is_object() && json.contains("format") && json["format"].is_string() ? json["format"].get<std::string>()
                                                                                   : "";
}

JsonReader JsonReader::open(const Path& path, FileFormat format) {
  return parse(orThrow(readFile(path, kLargestFileBytes)), path.string(), format);
}

JsonReader JsonReader::parse(std::string_view text, const std::string& origin, FileFormat format) {
  JsonReader root;
  root.origin_ = origin;
  const auto limit_nesting = [&](int depth, Json::parse_event_t, Json&) {
    if (depth > kDeepestNesting) root.fail("nested too deeply");
    return true;
  };
  try {
    root.node_ = std::make_shared<Json>(Json::parse(text, limit_nesting, true, true));
  } catch (const Json::exception& error) {
    root.fail(fmt::format("not a readable {} file: {}", format.name, withoutCode(error)));
  }
  if (!root.node_->is_object() || !root.find("format")) {
    root.fail(fmt::format(R"(not a {0} file: it lacks "format": "{0}")", format.name));
  }
  if (const std::string name = root["format"].text(); name != format.name) {
    root.fail(fmt::format("this is a {} file, and a {} file is needed", name, format.name));
  }
  if (const int version = root["version"].integer(1); version > format.version) {
    root.fail(fmt::format("written by a newer Cairn ({} version {}; this one reads up to {}). Update Cairn to open it",
                          format.name, version, format.version));
  }
  return root;
}

JsonReader JsonReader::at(const Json& child, const std::string& step) const {
  JsonReader reader = *this;
  reader.node_ = {node_, &child};
  reader.place_ += step;
  return reader;
}

std::optional<JsonReader> JsonReader::find(std::string_view key) const {
  if (!node_->is_object()) fail("must be an object in { }");
  const auto child = node_->find(std::string(key));
  if (child == node_->end() || child->is_null()) return std::nullopt;
  return at(*child, fmt::format("{}{}", place_.empty() ? "" : ".", key));
}

JsonReader JsonReader::operator[](std::string_view key) const {
  if (auto child = find(key)) return *child;
  fail(fmt::format("\"{}\" is missing", key));
}

std::vector<JsonReader> JsonReader::items() const {
  if (!node_->is_array()) fail("must be a list in [ ]");
  std::vector<JsonReader> items;
  for (const Json& child : *node_) items.push_back(at(child, fmt::format("[{}]", items.size())));
  return items;
}

bool JsonReader::flag() const {
  if (!node_->is_boolean()) fail("must be true or false");
  return node_->get<bool>();
}

double JsonReader::number(double min, double max) const {
  if (!node_->is_number()) fail("must be a number, without quotes");
  const auto value = node_->get<double>();
  if (value < min || value > max) fail(fmt::format("is {}, and must lie between {} and {}", value, min, max));
  return value;
}

int JsonReader::integer(int min, int max) const {
  const double value = number(min, max);
  if (value != std::floor(value)) fail("must be a whole number");
  return static_cast<int>(value);
}

std::string JsonReader::text() const {
  if (!node_->is_string()) fail("must be text in quotes");
  return node_->get<std::string>();
}

std::vector<double> JsonReader::numbers(size_t count) const {
  std::vector<double> numbers;
  for (const JsonReader& item : items()) numbers.push_back(item.number());
  if (numbers.size() != count) fail(fmt::format("has {} numbers, and needs {}", numbers.size(), count));
  return numbers;
}

Values JsonReader::values() const {
  if (!node_->is_object()) fail("must be an object in { }");
  Values values;
  for (const auto& item : node_->items()) {
    const JsonReader child = (*this)[item.key()];
    if (item.value().is_boolean()) {
      values[item.key()] = child.flag();
    } else if (item.value().is_number_integer()) {
      values[item.key()] = child.integer(-1'000'000'000);
    } else if (item.value().is_number()) {
      values[item.key()] = child.number();
    } else {
      values[item.key()] = child.text();
    }
  }
  return values;
}

std::string JsonReader::where() const { return place_.empty() ? origin_ : origin_ + ": " + place_; }

void JsonReader::fail(std::string_view cause) const { throw Error("{}: {}", where(), cause); }

JsonWriter::JsonWriter() : node_(std::make_shared<Json>(Json::object())) {}

JsonWriter::JsonWriter(FileFormat format) : JsonWriter() {
  set("format", std::string(format.name)).set("version", format.version);
}

JsonWriter::JsonWriter(const Values& values) : JsonWriter() {
  for (const auto& [name, value] : values) set(name, value);
}

JsonWriter& JsonWriter::set(const std::string& key, const Value& value) {
  std::visit([&](const auto& held) { (*node_)[key] = held; }, value);
  return *this;
}

JsonWriter& JsonWriter::set(const std::string& key, const std::vector<double>& numbers) {
  (*node_)[key] = numbers;
  return *this;
}

JsonWriter& JsonWriter::set(const std::string& key, const JsonWriter& object) {
  (*node_)[key] = *object.node_;
  return *this;
}

JsonWriter& JsonWriter::set(const std::string& key, const std::vector<JsonWriter>& objects) {
  Json& list = (*node_)[key] = Json::array();
  for (const JsonWriter& object : objects) list.push_back(*object.node_);
  return *this;
}

Result<std::string> JsonWriter::text() const {
  try {
    return node_->dump(2) + "\n";
  } catch (const Json::exception& error) {
    return tl::unexpected(Error("cannot write: {}", withoutCode(error)));
  }
}

Result<void> JsonWriter::save(const Path& path) const {
  return guarded([&] { orThrow(writeFile(path, orThrow(text(), path.string()))); });
}

}  // namespace cairn
