#include "core/formats/log/column_guess.h"

#include <array>
#include <map>

#include "core/common/rig.h"
#include "core/common/statistics.h"
#include "core/formats/log/pose_columns.h"
#include "core/formats/log/sensor_columns.h"

namespace cairn {
namespace {

using Role = ColumnUse::Role;
using Numbers = std::vector<double>;

constexpr size_t kFewestRowsToGuess = 8;
constexpr size_t kMostColumnsToSearch = 64;
constexpr double kUsualSpeedMPerS = 0.3;
constexpr double kUsualStepM = 0.08;
// The mean cosine between heading and travel, which reversing and turning on the spot keep below 1.
constexpr double kLeastAgreement = 0.8;

Numbers stepsOf(const Numbers& numbers) {
  Numbers steps;
  for (size_t i = 1; i < numbers.size(); ++i) {
    if (const double step = numbers[i] - numbers[i - 1]; std::isfinite(step)) steps.push_back(step);
  }
  return steps;
}

template <class Predicate>
double shareThat(const Numbers& numbers, const Predicate& holds) {
  return static_cast<double>(std::ranges::count_if(numbers, holds)) / static_cast<double>(numbers.size());
}

bool risesLikeAClock(const Numbers& numbers) {
  const Numbers steps = stepsOf(numbers);
  return shareThat(steps, [](double step) { return step > 0; }) > 0.95 &&
         quantile(steps, 0.9) < 10 * quantile(steps, 0.5);
}

bool sweepsLikeABeam(const Numbers& numbers) {
  const Numbers steps = stepsOf(numbers);
  const auto [least, most] = std::pair(quantile(numbers, 0), quantile(numbers, 1));
  const auto returns = std::ranges::count_if(steps, [span = most - least](double step) { return step < -span / 2; });
  return most - least <= 361 && returns >= 2 && shareThat(steps, [](double step) { return step >= 0; }) > 0.9;
}

// Sensors report some times a second.
const char* unitOfClock(const Numbers& times) {
  if (quantile(times, 0) > 1e9) return "";
  const double step = quantile(stepsOf(times), 0.5);
  return step < 3 ? "s" : step < 3e3 ? "ms" : step < 3e6 ? "us" : "ns";
}

/// Of the units m, cm and mm, that in which `value` comes nearest to `usual_m`.
const char* unitNearest(double value, double usual_m) {
  const double ratio = value / usual_m;
  return !(ratio > 15) ? "m" : ratio < 300 ? "cm" : "mm";
}

struct HeadingMatch {
  const char* unit = nullptr;
  double agreement = -1;
};

HeadingMatch matchHeading(const Numbers& x, const Numbers& y, const Numbers& heading) {
  const double largest = std::max(quantile(heading, 1), -quantile(heading, 0));
  HeadingMatch best;
  for (const char* unit : {"rad", "deg", "0.1 deg", "0.001 rad", "0.01 deg"}) {
    const Scale scale = scaleOf(unit, Quantity::kAngle).value_or(Scale());
    double along = 0;
    double travel = 0;
    for (size_t i = 1; i < x.size(); ++i) {
      const Point step{x[i] - x[i - 1], y[i] - y[i - 1]};
      if (!std::isfinite(step.x_m + step.y_m + heading[i])) continue;
      along += dot(step, unitVector(scale.of(heading[i])));
      travel += length(step);
    }
    // On a straight drive all units agree, and the first that the numbers fit is the likeliest.
    const double agreement = along / travel - (scale.of(largest) > 2 * kPi + 0.01 ? 0.02 : 0);
    if (agreement > best.agreement + 1e-4) best = {unit, agreement};
  }
  return best;
}

class ColumnGuesser {
 public:
  explicit ColumnGuesser(const TablePreview& table) : table_(table), guess_{table.uses} {}

  ColumnGuess guess() {
    if (table_.numbers.empty() || table_.numbers.front().size() < kFewestRowsToGuess || table_.holds_scans)
      return guess_;
    guessBeamAngle();
    guessTime();
    guessPose();
    guessRanges();
    guess_.adds_to_titles = guess_.uses != table_.uses;
    return guess_;
  }

 private:
  [[nodiscard]] std::optional<size_t> columnOf(Role role) const {
    const auto found = std::ranges::find(guess_.uses, role, &ColumnUse::role);
    return found == guess_.uses.end() ? std::nullopt : std::optional<size_t>(found - guess_.uses.begin());
  }

  /// Whether it holds numbers that its title does not explain.
  [[nodiscard]] bool isOpen(size_t column) const {
    const ColumnUse& use = guess_.uses[column];
    return ColumnUse::of(table_.titles[column]).role == Role::kSkipped &&
           (use.role == Role::kSkipped || use.role == Role::kRange) &&
           std::isfinite(quantile(table_.numbers[column], 0.5));
  }

  void assign(size_t column, Role role, const std::string& unit) {
    const std::string stated = table_.uses[column].unit;
    if (guess_.uses[column].role != role) guess_.uses[column] = ColumnUse::of(role);
    guess_.uses[column].unit = stated.empty() ? unit : stated;
  }

  void guessTime() {
    for (size_t column = 0; column < std::min<size_t>(guess_.uses.size(), 2) && !columnOf(Role::kTime); ++column) {
      const Numbers& numbers = table_.numbers[column];
      if (!isOpen(column) || !risesLikeAClock(numbers)) continue;
      const bool counts_rows = shareThat(stepsOf(numbers), [](double step) { return step == 1; }) > 0.95;
      assign(column, counts_rows ? Role::kSkipped : Role::kTime, "");
    }
    const auto time = columnOf(Role::kTime);
    if (!time) return;
    const Numbers& times = table_.numbers[*time];
    if (const std::string unit = unitOfClock(times); unit != "s") assign(*time, Role::kTime, unit);
    const Scale scale = scaleOf(guess_.uses[*time].unit, Quantity::kTime).value_or(scaleOfClock(quantile(times, 0)));
    guess_.times_s = {scale.of(quantile(times, 0)), scale.of(quantile(times, 1))};
    interval_s_ = scale.of(quantile(stepsOf(times), 0.5));
  }

  void guessBeamAngle() {
    constexpr size_t kMostColumnsOfBeams = 5;
    for (size_t column = 0; guess_.uses.size() <= kMostColumnsOfBeams && column + 1 < guess_.uses.size(); ++column) {
      if (columnOf(Role::kBeamAngle) || !isOpen(column) || !sweepsLikeABeam(table_.numbers[column])) continue;
      for (size_t other = 0; other < guess_.uses.size(); ++other) {
        if (!isOpen(other) || (other < column && risesLikeAClock(table_.numbers[other]))) continue;
        assign(other, other == column + 1 ? Role::kRange : Role::kSkipped, "");
      }
      assign(column, Role::kBeamAngle, quantile(table_.numbers[column], 1) > 2 * kPi + 0.1 ? "deg" : "rad");
    }
  }

  // Three neighbours are x, y and heading if the third points the way that the first two move.
  void findPoseColumns() {
    std::optional<size_t> best;
    double best_agreement = kLeastAgreement;
    for (size_t first = 0; first + 2 < std::min(guess_.uses.size(), kMostColumnsToSearch); ++first) {
      if (!isOpen(first) || !isOpen(first + 1) || !isOpen(first + 2)) continue;
      const auto& numbers = table_.numbers;
      const double agreement = matchHeading(numbers[first], numbers[first + 1], numbers[first + 2]).agreement;
      if (agreement <= best_agreement) continue;
      best = first;
      best_agreement = agreement;
    }
    if (!best) return;
    for (size_t column = *best; const Role role : {Role::kX, Role::kY, Role::kHeading}) assign(column++, role, "");
  }

  void guessPose() {
    if (!columnOf(Role::kX) && !columnOf(Role::kDistance)) findPoseColumns();
    const auto x = columnOf(Role::kX);
    const auto y = columnOf(Role::kY);
    if (!x || !y) return;
    const Numbers& xs = table_.numbers[*x];
    const Numbers& ys = table_.numbers[*y];
    Numbers steps;
    for (size_t i = 1; i < xs.size(); ++i) {
      if (const double step = length({xs[i] - xs[i - 1], ys[i] - ys[i - 1]}); step > 0) steps.push_back(step);
    }
    const std::string unit =
        unitNearest(quantile(steps, 0.75), interval_s_ > 0 ? kUsualSpeedMPerS * interval_s_ : kUsualStepM);
    if (unit != "m") {
      assign(*x, Role::kX, unit);
      assign(*y, Role::kY, unit);
    }
    if (const auto heading = columnOf(Role::kHeading); heading && !columnOf(Role::kQw)) {
      const HeadingMatch match = matchHeading(xs, ys, table_.numbers[*heading]);
      if (match.unit != nullptr) assign(*heading, Role::kHeading, match.unit);
    }
  }

  void guessRanges() {
    constexpr double kUsualRangeM = 1.2;
    static const std::map<std::string, double> kBearingsDeg = {
        {"f", 0},      {"front", 0},  {"l", 90},  {"left", 90},       {"r", -90},  {"right", -90},      {"b", 180},
        {"back", 180}, {"rear", 180}, {"fl", 45}, {"front_left", 45}, {"fr", -45}, {"front_right", -45}};
    Numbers unstated;
    for (size_t column = 0; column < guess_.uses.size(); ++column) {
      ColumnUse& use = guess_.uses[column];
      if (use.role != Role::kRange) continue;
      const auto named = kBearingsDeg.find(Heading::parse(table_.titles[column]).stem);
      if (named != kBearingsDeg.end()) use.stem = nameForBearing(radians(named->second));
      const double usual = quantile(table_.numbers[column], 0.3);
      if (use.unit.empty() && usual > 0) unstated.push_back(usual);
    }
    const std::string unit = unitNearest(quantile(unstated, 0.5), kUsualRangeM);
    for (ColumnUse& use : guess_.uses) {
      if (use.role == Role::kRange && use.unit.empty() && unit != "m") use.unit = unit;
    }
  }

  const TablePreview& table_;
  ColumnGuess guess_;
  double interval_s_ = 0;
};

}  // namespace

bool ColumnGuess::has(ColumnUse::Role role) const { return std::ranges::count(uses, role, &ColumnUse::role) > 0; }

std::string ColumnGuess::columns() const {
  std::vector<std::string> headings;
  std::ranges::transform(uses, std::back_inserter(headings), &ColumnUse::heading);
  return adds_to_titles ? listHeadings(headings) : "";
}

ColumnGuess guessColumns(const TablePreview& table) { return ColumnGuesser(table).guess(); }

}  // namespace cairn
