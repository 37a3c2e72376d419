#pragma once

#include "core/common/files.h"
#include "core/common/parameter.h"

namespace cairn {

/// A method's parameters and presets without their C++ type: what panels, options and saved files work with.
struct Tuning {
  struct Preset {
    std::string name;
    Values values;
  };

  /// In lower case, as in the method's commands.
  std::string name;
  const Declarations* declarations = nullptr;
  /// The default comes first.
  std::vector<Preset> presets;

  [[nodiscard]] Result<Values> preset(std::string_view preset_name) const;
  /// The preset that `values` differs from in the fewest parameters.
  [[nodiscard]] const Preset& nearestPreset(const Values& values) const;

  /// The values that a settings file gives, which need not be all.
  [[nodiscard]] Result<Values> load(const Path& path) const;
  [[nodiscard]] Result<void> save(const Values& values, const Path& path) const;
};

/// For a settings struct whose defaults are the robust preset.
template <class Settings>
Tuning tuningOf(std::string name, const Settings& paper) {
  const auto& schema = Settings::schema();
  return {std::move(name), &schema, {{"robust", schema.valuesOf({})}, {"paper", schema.valuesOf(paper)}}};
}

/// `base`, with `changes` made.
Values overlaid(Values base, const Values& changes);

/// Each value in its parameter's own type, if each names a parameter and suits it.
[[nodiscard]] Result<Values> acceptAll(const Declarations& declarations, const Values& values);

}  // namespace cairn
