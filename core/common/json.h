#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/common/files.h"
#include "core/common/value.h"

// The JSON library stays behind this header: it is slow to compile, and its errors name neither file nor place.
namespace cairn {

/// What a stored file says it is. A file of another kind or a newer version is refused.
struct FileFormat {
  std::string_view name;
  int version;
};

/// What a .json file says it is; empty for any other file.
std::string formatNameOf(const Path& path);

/// A place in a JSON document. Each accessor throws an Error that names the file and the place.
class JsonReader {
 public:
  static JsonReader open(const Path& path, FileFormat format);
  static JsonReader parse(std::string_view text, const std::string& origin, FileFormat format);

  JsonReader operator[](std::string_view key) const;
  [[nodiscard]] std::optional<JsonReader> find(std::string_view key) const;
  [[nodiscard]] std::vector<JsonReader> items() const;

  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number(double min = -1e9, double max = 1e9) const;
  [[nodiscard]] int integer(int min = 0, int max = 1'000'000'000) const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::vector<double> numbers(size_t count) const;
  [[nodiscard]] Values values() const;

  /// The file and the place, to begin a message with.
  [[nodiscard]] std::string where() const;
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  [[nodiscard]] JsonReader at(const nlohmann::ordered_json& child, const std::string& step) const;

  std::shared_ptr<const nlohmann::ordered_json> node_;
  std::string origin_;
  std::string place_;
};

/// Builds a JSON object, keeping the order of its keys.
class JsonWriter {
 public:
  JsonWriter();
  explicit JsonWriter(FileFormat format);
  explicit JsonWriter(const Values& values);

  JsonWriter& set(const std::string& key, const Value& value);
  JsonWriter& set(const std::string& key, const std::vector<double>& numbers);
  JsonWriter& set(const std::string& key, const JsonWriter& object);
  JsonWriter& set(const std::string& key, const std::vector<JsonWriter>& objects);

  template <class Items, class Write>
  JsonWriter& setEach(const std::string& key, const Items& items, const Write& write) {
    std::vector<JsonWriter> objects;
    objects.reserve(items.size());
    for (const auto& item : items) objects.push_back(write(item));
    return set(key, objects);
  }

  [[nodiscard]] Result<std::string> text() const;
  [[nodiscard]] Result<void> save(const Path& path) const;

 private:
  std::shared_ptr<nlohmann::ordered_json> node_;
};

}  // namespace cairn
