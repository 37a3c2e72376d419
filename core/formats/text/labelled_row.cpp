#include "core/formats/text/labelled_row.h"

#include <algorithm>
#include <cctype>

#include "core/common/text.h"
#include "core/formats/text/numbers.h"

namespace cairn {
namespace {

constexpr std::string_view kBetweenValues = " \t,;|";
constexpr size_t kMostLabels = 256;
// A label that comes far more rarely than the commonest belongs to a status line.
constexpr size_t kRarestLabel = 20;

std::string_view takeUpTo(std::string_view& text, size_t end) {
  const std::string_view front = text.substr(0, end);
  text.remove_prefix(front.size());
  return front;
}

}  // namespace

std::vector<LabelledValue> splitLabelled(std::string_view line) {
  std::vector<LabelledValue> values;
  // The Arduino monitor's own time stamp, as in "12:30:05.120 -> ".
  if (const size_t arrow = line.find("-> "); arrow != std::string_view::npos) line.remove_prefix(arrow + 3);
  while (takeUpTo(line, line.find_first_not_of(kBetweenValues)), !line.empty()) {
    LabelledValue value{trimmed(takeUpTo(line, line.find_first_of(":=")))};
    if (line.empty() || value.label.empty() || std::isalpha(static_cast<unsigned char>(value.label[0])) == 0 ||
        value.label.find_first_of(",;|\t\"") != std::string_view::npos) {
      return {};
    }
    line = trimmed(line.substr(1));
    const bool is_word = line.starts_with("inf") || line.starts_with("nan");
    value.number = takeUpTo(line, is_word ? 3 : line.find_first_not_of("+-.0123456789"));
    if (!parseNumber<double>(value.number)) return {};
    std::string_view rest = trimmed(line);
    const std::string_view word = takeUpTo(rest, rest.find_first_of(kBetweenValues));
    const bool is_label = word.find_first_of(":=") != std::string_view::npos || trimmed(rest).find_first_of(":=") == 0;
    if (!is_label && !word.empty() && (isUnit(lowered(word)) || word.size() == 1 || trimmed(rest).empty())) {
      value.unit = word;
      line = rest;
    }
    values.push_back(value);
  }
  return values;
}

std::vector<Heading> labelsOf(std::span<const std::string_view> lines) {
  std::vector<std::pair<LabelledValue, size_t>> uses;
  size_t labelled = 0;
  size_t filled = 0;
  size_t most = 0;
  for (const std::string_view line : lines) {
    const std::vector<LabelledValue> values = splitLabelled(line);
    filled += trimmed(line).empty() ? 0 : 1;
    labelled += values.empty() ? 0 : 1;
    for (const LabelledValue& value : values) {
      auto use = std::ranges::find(uses, value.label, [](const auto& known) { return known.first.label; });
      if (use == uses.end() && uses.size() == kMostLabels) return {};
      if (use == uses.end()) use = uses.insert(use, {value, 0});
      most = std::max(most, ++use->second);
    }
  }
  std::vector<Heading> headings;
  // Settings are labelled too, but do not repeat.
  if (2 * labelled <= filled || most < 3) return headings;
  for (const auto& [value, count] : uses) {
    if (count < 2 || kRarestLabel * count < most) continue;
    Heading& heading = headings.emplace_back(Heading::parse(value.label));
    if (!value.unit.empty()) heading.addUnit(lowered(value.unit));
  }
  return headings;
}

}  // namespace cairn
