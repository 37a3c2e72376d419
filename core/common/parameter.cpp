#include "core/common/parameter.h"

#include <algorithm>
#include <cmath>

#include "core/common/table.h"
#include "core/common/text.h"

namespace cairn {
namespace {

bool spansOrders(const Parameter& parameter) { return parameter.min > 0 && parameter.max >= 20 * parameter.min; }

/// Stored files and scripts may name a choice as an earlier release did.
std::string presentName(const Parameter& parameter, const std::string& choice) {
  return parameter.name == "detector" && choice == "steered" ? "maxima" : choice;
}

std::optional<Value> converted(const Parameter& parameter, const std::string& text) {
  if (std::holds_alternative<bool>(parameter.default_value)) {
    const std::string word = lowered(text);
    if (word == "true" || word == "on" || word == "yes" || word == "1") return true;
    if (word == "false" || word == "off" || word == "no" || word == "0") return false;
    return std::nullopt;
  }
  if (!parameter.isNumber()) {
    if (parameter.choices.empty()) return text;
    const auto choice = std::ranges::find(parameter.choices, presentName(parameter, lowered(text)));
    return choice == parameter.choices.end() ? std::nullopt : std::optional<Value>(*choice);
  }
  const auto number = toNumber(text);
  if (!number || *number < parameter.min || *number > parameter.max) return std::nullopt;
  if (std::holds_alternative<double>(parameter.default_value)) return *number;
  return *number == std::floor(*number) ? std::optional<Value>(static_cast<int>(*number)) : std::nullopt;
}

}  // namespace

Result<Value> Parameter::accept(const Value& value) const {
  if (auto own = converted(*this, std::string(trimmed(toText(value))))) return *own;
  return tl::unexpected(Error("{} is {}, and must be {}", name, excerpt(toText(value)), domain()));
}

bool Parameter::isNumber() const {
  return std::holds_alternative<int>(default_value) || std::holds_alternative<double>(default_value);
}

bool Parameter::isUsed(const Values& values) const {
  const auto deciding = values.find(used_when.parameter);
  return deciding == values.end() || std::ranges::count(used_when.any_of, toText(deciding->second)) > 0;
}

std::string Parameter::domain() const {
  if (std::holds_alternative<bool>(default_value)) return "true or false";
  if (!isNumber()) return choices.empty() ? "text" : "one of " + joined(choices);
  return fmt::format("a {}number from {} to {}{}{}", std::holds_alternative<int>(default_value) ? "whole " : "", min,
                     max, unit.empty() ? "" : " ", unit);
}

Value Parameter::valueAt(double share) const {
  const double exact = spansOrders(*this) ? min * std::pow(max / min, share) : std::lerp(min, max, share);
  if (std::holds_alternative<int>(default_value)) return static_cast<int>(std::lround(exact));
  return std::clamp(significant(exact, 3), min, max);
}

double Parameter::shareOf(const Value& value) const {
  const double number = toDouble(value);
  return spansOrders(*this) ? std::log(number / min) / std::log(max / min) : (number - min) / (max - min);
}

const Parameter* Declarations::find(std::string_view name) const {
  const auto found = std::ranges::find(parameters, name, &Parameter::name);
  return found == parameters.end() ? nullptr : &*found;
}

std::string toText(const Value& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

double toDouble(const Value& value) {
  if (const auto* whole = std::get_if<int>(&value)) return *whole;
  const auto* number = std::get_if<double>(&value);
  return number != nullptr ? *number : std::nan("");
}

}  // namespace cairn
