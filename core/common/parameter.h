#pragma once

#include <string>
#include <vector>

#include "core/common/result.h"
#include "core/common/value.h"

namespace cairn {

/// The one declaration of a tunable value. Panels, options, saved files and the reference page are made from it.
struct Parameter {
  /// Holds while the choice `parameter` has one of the values `any_of`; always, if none is named.
  struct Condition {
    std::string parameter;
    std::vector<std::string> any_of;
  };

  std::string name;
  std::string label;
  std::string unit;
  double min = 0;
  double max = 0;
  /// The first stage of the pipeline that a change invalidates; an index into Declarations::stages.
  int stage = 0;
  Condition used_when;
  std::vector<std::string> choices;
  std::string help;
  /// Also gives the type.
  Value default_value;

  /// The value in this parameter's own type, from a number or from text, if it is within range.
  [[nodiscard]] Result<Value> accept(const Value& value) const;
  [[nodiscard]] bool isNumber() const;
  [[nodiscard]] bool isUsed(const Values& values) const;
  /// The label with the unit.
  [[nodiscard]] std::string caption() const { return unit.empty() ? label : label + " (" + unit + ")"; }
  /// What accept() allows, in words.
  [[nodiscard]] std::string domain() const;
  /// The value at `share` of the way from min to max, by ratio where the range spans several orders.
  [[nodiscard]] Value valueAt(double share) const;
  [[nodiscard]] double shareOf(const Value& value) const;
};

/// All parameters of one method.
struct Declarations {
  std::vector<std::string> stages;
  std::vector<Parameter> parameters;

  [[nodiscard]] const Parameter* find(std::string_view name) const;
};

std::string toText(const Value& value);
/// NaN for text.
double toDouble(const Value& value);

}  // namespace cairn
