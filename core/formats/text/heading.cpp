#include "core/formats/text/heading.h"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "core/common/geometry.h"
#include "core/common/result.h"
#include "core/common/text.h"

namespace cairn {
namespace {

struct Unit {
  std::string_view spellings;
  Quantity quantity;
  Scale scale;
};

// The last spelling of degrees is how Windows saves the sign.
constexpr std::array<Unit, 12> kUnits = {{
    {"m metre metres meter meters", Quantity::kLength, {}},
    {"cm centimetres centimeters", Quantity::kLength, {1, 100}},
    {"mm millimetres millimeters", Quantity::kLength, {1, 1000}},
    {"km", Quantity::kLength, {1000, 1}},
    {"in inch inches", Quantity::kLength, {254, 10000}},
    {"ft feet", Quantity::kLength, {3048, 10000}},
    {"rad radian radians", Quantity::kAngle, {}},
    {"deg degree degrees ° \xb0", Quantity::kAngle, {kPi, 180}},
    {"s sec secs seconds", Quantity::kTime, {}},
    {"ms msec millis milliseconds", Quantity::kTime, {1, 1e3}},
    {"us usec µs μs", Quantity::kTime, {1, 1e6}},
    {"ns nsec nanoseconds", Quantity::kTime, {1, 1e9}},
}};

const Unit* findUnit(std::string_view spelling) {
  static const auto kBySpelling = [] {
    std::map<std::string, const Unit*, std::less<>> units;
    for (const Unit& unit : kUnits) {
      for (const std::string& word : splitAt(unit.spellings, " ")) units[word] = &unit;
    }
    return units;
  }();
  const auto found = kBySpelling.find(spelling);
  return found != kBySpelling.end() ? found->second : nullptr;
}

// ROS tools name a column by its path in the message, as in field.pose.pose.orientation.z.
void shortenRosPath(std::vector<std::string>& words, std::string& unit) {
  if (words.size() < 2) return;
  const std::string last = words.back();
  const std::string& group = words[words.size() - 2];
  const bool is_axis = last == "x" || last == "y" || last == "z" || last == "w";
  if (is_axis && (group == "position" || group == "translation")) {
    words = {last};
  } else if (is_axis && (group == "orientation" || group == "rotation" || group == "quaternion" || group == "q")) {
    words = {"q" + last};
  } else if (words == std::vector<std::string>{"field", "header", "stamp"}) {
    words = {std::string(kRosStampStem)};
    unit = "ns";
  } else if (words.front() == "field" && !toNumber(last)) {
    words.erase(words.begin());
    if (last == "theta" && unit.empty()) unit = "rad";
  }
}

}  // namespace

Heading Heading::parse(std::string_view text) {
  Heading heading{.text = std::string(trimmed(text))};
  std::string name = lowered(heading.text);
  for (size_t i = 0; i + 1 < name.size(); ++i) {
    const bool joins_words = name[i] == '.' && name[i + 1] >= 'a' && name[i + 1] <= 'z';
    if (joins_words) name[i] = ' ';
    if (name.compare(i, 2, "\u00a0") == 0) name[i] = name[i + 1] = ' ';
  }
  name = trimmed(name);
  if (const size_t open = name.find_last_of("[(");
      open != std::string::npos && (name.ends_with(']') || name.ends_with(')'))) {
    heading.unit = trimmed(std::string_view(name).substr(open + 1, name.size() - open - 2));
    name.resize(open);
    // PlotJuggler heads the elements of an array as in ranges[7].
    if (!heading.unit.empty() && heading.unit.find_first_not_of("0123456789") == std::string::npos) {
      name += "_" + std::exchange(heading.unit, {});
    }
  }
  auto words = splitAt(name, " _/");
  if (words.size() == 3 && words[0] == "header" && words[1] == "stamp" && words[2].find("sec") != std::string::npos) {
    heading.stem = words[2].starts_with('n') ? kStampNanosecondsStem : kStampSecondsStem;
    return heading;
  }
  if (words.size() > 1 && findUnit(words.back()) != nullptr) {
    heading.addUnit(words.back());
    words.pop_back();
  }
  shortenRosPath(words, heading.unit);
  heading.stem = joined(words, "_");
  return heading;
}

void Heading::addUnit(const std::string& stated) {
  const bool agree =
      unit.empty() || unit == stated || (findUnit(unit) != nullptr && findUnit(unit) == findUnit(stated));
  unit = agree ? stated : stated + " and " + unit;
}

std::vector<Heading> parseHeadings(std::string_view list) {
  std::vector<Heading> headings;
  for (const std::string& entry : splitAt(list, ",")) {
    const size_t star = entry.rfind('*');
    const double count = star == std::string::npos ? 1 : toNumber(trimmed(entry.substr(star + 1))).value_or(0);
    if (count < 1 || count != std::floor(count) || count > static_cast<double>(kMostColumns - headings.size())) {
      throw Error("in the list of columns, {} needs a count after its star, up to {} in all", excerpt(entry),
                  kMostColumns);
    }
    headings.insert(headings.end(), static_cast<size_t>(count), Heading::parse(entry.substr(0, star)));
  }
  return headings;
}

std::string listHeadings(const std::vector<std::string>& texts) {
  std::vector<std::string> entries;
  for (auto run = texts.begin(); run != texts.end();) {
    const auto end = std::find_if(run, texts.end(), [&](const std::string& text) { return text != *run; });
    entries.push_back(end - run > 1 ? fmt::format("{}*{}", *run, end - run) : *run);
    run = end;
  }
  return joined(entries, ",");
}

bool isUnit(std::string_view spelling) { return findUnit(spelling) != nullptr; }

std::optional<Scale> scaleOf(std::string_view unit, Quantity quantity) {
  const size_t name_at = std::min(unit.find_first_not_of("0123456789. "), unit.size());
  const double multiple = name_at == 0 ? 1 : toNumber(trimmed(unit.substr(0, name_at))).value_or(0);
  const Unit* known = findUnit(unit.substr(name_at));
  if (known == nullptr || known->quantity != quantity || !std::isnormal(multiple)) return std::nullopt;
  return Scale{known->scale.factor * std::max(multiple, 1.0), known->scale.divisor / std::min(multiple, 1.0)};
}

}  // namespace cairn
