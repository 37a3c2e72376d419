#include "core/range/evaluate/consistency.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace cairn::range {
namespace {

constexpr double kRootHalf = std::numbers::sqrt2 / 2;
// What eq. 11 gives two landmarks that are 0, 1, 2 and 3 steps apart.
constexpr std::array kCredits = {1.0, kRootHalf, 0.25, 0.0};
constexpr double kFarthestMatchM = 3 * kLmcStepM;

// Eq. 10, with a spare element at either end.
std::vector<double> landmarkVector(Places places_m) {
  const auto element = [](double place_m) { return static_cast<size_t>(std::lround(place_m / kLmcStepM + 1e-6)) + 1; };
  std::vector<double> vector(places_m.empty() ? 0 : element(places_m.back()) + 2);
  for (const double place_m : places_m) {
    const size_t at = element(place_m);
    vector[at] = kRootHalf;
    for (const size_t beside : {at - 1, at + 1}) vector[beside] = std::max(vector[beside], 0.5);
  }
  return vector;
}

double perLandmark(double total, Places a_m, Places b_m) {
  return total / static_cast<double>(std::max(a_m.size(), b_m.size()));
}

}  // namespace

double lmc(Places a_m, Places b_m) {
  const auto a = landmarkVector(a_m);
  const auto b = landmarkVector(b_m);
  double product = 0;
  for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) product += a[i] * b[i];
  return perLandmark(product, a_m, b_m);
}

double oneToOneLmc(Places a_m, Places b_m) {
  const std::vector<double> credits = oneToOneCredits(a_m, b_m);
  return perLandmark(std::accumulate(credits.begin(), credits.end(), 0.0), a_m, b_m);
}

std::vector<double> oneToOneCredits(Places a_m, Places b_m) {
  struct Match {
    double gap_m;
    size_t a;
    size_t b;
  };
  std::vector<Match> matches;
  for (size_t a = 0, first_b = 0; a < a_m.size(); ++a) {
    while (first_b < b_m.size() && b_m[first_b] <= a_m[a] - kFarthestMatchM) ++first_b;
    for (size_t b = first_b; b < b_m.size() && b_m[b] < a_m[a] + kFarthestMatchM; ++b) {
      matches.push_back({std::abs(a_m[a] - b_m[b]), a, b});
    }
  }
  std::ranges::stable_sort(matches, {}, &Match::gap_m);
  std::vector<bool> a_taken(a_m.size());
  std::vector<bool> b_taken(b_m.size());
  std::vector<double> credits(a_m.size());
  for (const Match& match : matches) {
    if (a_taken[match.a] || b_taken[match.b]) continue;
    a_taken[match.a] = b_taken[match.b] = true;
    const double steps = match.gap_m / kLmcStepM;
    const size_t whole = std::min(static_cast<size_t>(steps), kCredits.size() - 2);
    credits[match.a] = std::lerp(kCredits[whole], kCredits[whole + 1], steps - static_cast<double>(whole));
  }
  return credits;
}

double chanceLevel(const std::function<double(Places, Places)>& measure, Places a_m, Places b_m, double length_m) {
  constexpr int kShifts = 12;
  constexpr double kLeastShiftM = 1;
  if (length_m <= 2 * kLeastShiftM) return std::nan("");
  double sum = 0;
  std::vector<double> shifted_m(b_m.size());
  for (int i = 0; i < kShifts; ++i) {
    const double shift_m = std::lerp(kLeastShiftM, length_m - kLeastShiftM, i / (kShifts - 1.0));
    std::ranges::transform(b_m, shifted_m.begin(), [&](double place_m) {
      return place_m + shift_m - (place_m + shift_m >= length_m ? length_m : 0);
    });
    std::ranges::rotate(shifted_m, std::ranges::is_sorted_until(shifted_m));
    sum += measure(a_m, shifted_m);
  }
  return sum / kShifts;
}

double sumOfSquares(std::span<const float> a, std::span<const float> b) {
  double sum = 0;
  for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    if (const double gap = a[i] - b[i]; !std::isnan(gap)) sum += gap * gap;
  }
  return sum;
}

}  // namespace cairn::range
