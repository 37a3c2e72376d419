#include "core/common/tuning.h"

#include <algorithm>

#include <set>
#include "core/common/json.h"
#include "core/common/text.h"

namespace cairn {
namespace {

constexpr int kSettingsVersion = 1;

/// Parameters that a release had and this one lacks. Stored files name them, and still load.
bool isRetired(const std::string& name) {
  static const std::set<std::string> kRetired = {};
  return kRetired.contains(name);
}

std::string settingsFormatOf(const Tuning& tuning) { return "cairn-" + tuning.name + "-settings"; }

}  // namespace

Result<Values> Tuning::preset(std::string_view preset_name) const {
  std::vector<std::string> names;
  for (const Preset& known : presets) {
    if (known.name == lowered(preset_name)) return known.values;
    names.push_back(known.name);
  }
  return tl::unexpected(Error("the preset is {}, and must be {}", excerpt(preset_name), joined(names, " or ")));
}

const Tuning::Preset& Tuning::nearestPreset(const Values& values) const {
  return *std::ranges::min_element(presets, {}, [&](const Preset& known) {
    return std::ranges::count_if(values,
                                 [&](const auto& entry) { return known.values.at(entry.first) != entry.second; });
  });
}

Result<Values> Tuning::load(const Path& path) const {
  return guarded([&] {
    const JsonReader json = JsonReader::open(path, {settingsFormatOf(*this), kSettingsVersion})["settings"];
    return orThrow(acceptAll(*declarations, json.values()), json.where());
  });
}

Result<void> Tuning::save(const Values& values, const Path& path) const {
  return JsonWriter(FileFormat{settingsFormatOf(*this), kSettingsVersion})
      .set("settings", JsonWriter(values))
      .save(path);
}

Values overlaid(Values base, const Values& changes) {
  for (const auto& [name, value] : changes) base[name] = value;
  return base;
}

Result<Values> acceptAll(const Declarations& declarations, const Values& values) {
  return guarded([&] {
    Values accepted;
    for (const auto& [name, value] : values) {
      const Parameter* parameter = declarations.find(name);
      if (parameter == nullptr && isRetired(name)) continue;
      if (parameter == nullptr) throw Error("there is no parameter '{}'", name);
      accepted[name] = orThrow(parameter->accept(value));
    }
    return accepted;
  });
}

}  // namespace cairn
