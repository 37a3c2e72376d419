#include "core/formats/heading.h"

#include <algorithm>
#include <array>

#include "core/common/geometry.h"
#include "core/common/text.h"

namespace cairn {
namespace {

struct Unit {
  std::string_view spellings;
  Quantity quantity;
  Scale scale;
};

constexpr std::array<Unit, 12> kUnits = {{
    {"m metre metres meter meters", Quantity::kLength, {}},
    {"cm", Quantity::kLength, {1, 100}},
    {"mm", Quantity::kLength, {1, 1000}},
    {"km", Quantity::kLength, {1000, 1}},
    {"in inch inches", Quantity::kLength, {254, 10000}},
    {"ft feet", Quantity::kLength, {3048, 10000}},
    {"rad radian radians", Quantity::kAngle, {}},
    {"deg degree degrees °", Quantity::kAngle, {kPi, 180}},
    {"s sec secs seconds", Quantity::kTime, {}},
    {"ms msec", Quantity::kTime, {1, 1e3}},
    {"us usec µs", Quantity::kTime, {1, 1e6}},
    {"ns nsec", Quantity::kTime, {1, 1e9}},
}};

const Unit* findUnit(std::string_view spelling) {
  for (const Unit& unit : kUnits) {
    if (std::ranges::count(splitAt(unit.spellings, " "), spelling) > 0) return &unit;
  }
  return nullptr;
}

}  // namespace

Heading Heading::parse(std::string_view text) {
  Heading heading{.text = std::string(trimmed(text))};
  std::string name = lowered(heading.text);
  for (const std::string_view no_break_space = "\u00a0"; name.find(no_break_space) != std::string::npos;) {
    name.replace(name.find(no_break_space), no_break_space.size(), " ");
  }
  if (const size_t open = name.find_last_of("[(");
      open != std::string::npos && (name.ends_with(']') || name.ends_with(')'))) {
    heading.unit = trimmed(std::string_view(name).substr(open + 1, name.size() - open - 2));
    name.resize(open);
  }
  auto words = splitAt(name, " _/");
  if (words.size() > 1 && findUnit(words.back()) != nullptr) {
    // "x_m [mm]" states two units. Keeping both makes it an unknown one, which is refused where it matters.
    const bool agree = heading.unit.empty() || findUnit(heading.unit) == findUnit(words.back());
    heading.unit = agree ? words.back() : words.back() + " and " + heading.unit;
    words.pop_back();
  }
  heading.stem = joined(words, "_");
  return heading;
}

std::optional<Scale> scaleOf(std::string_view unit, Quantity quantity) {
  const Unit* known = findUnit(unit);
  return known != nullptr && known->quantity == quantity ? std::optional(known->scale) : std::nullopt;
}

}  // namespace cairn
