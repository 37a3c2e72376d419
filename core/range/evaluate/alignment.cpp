#include "core/range/evaluate/alignment.h"

#include <cmath>

namespace cairn::range {
namespace {

// Odometry drifts, so only the first stretch says how far apart the starts were.
constexpr double kStartLengthM = 30;
// A shift must beat a smaller one by this share, or noise would decide between bare walls.
constexpr double kClearGain = 0.01;

double disagreement(const Samples& reference, const Samples& run, const ShiftSearch& search, Shift shift) {
  const Shift first = std::max(static_cast<Shift>(search.first), -shift);
  const auto wanted_end = static_cast<Shift>(std::min(search.first + search.count, run.size()));
  const Shift end = std::min(wanted_end, static_cast<Shift>(reference.size()) - shift);
  const Shift possible = std::min(wanted_end - static_cast<Shift>(search.first), static_cast<Shift>(reference.size()));
  if (end <= first || 2 * (end - first) < possible) return std::numeric_limits<double>::infinity();
  double sum = 0;
  for (Shift sample = first; sample < end; ++sample) {
    const auto own_m = run.at(static_cast<size_t>(sample));
    const auto other_m = reference.at(static_cast<size_t>(sample + shift));
    for (size_t i = 0; i < own_m.size(); ++i) sum += std::abs(own_m[i] - other_m[i]) / (own_m[i] + other_m[i]);
  }
  return sum / static_cast<double>(end - first);
}

}  // namespace

Shift bestShift(const Samples& reference, const Samples& run, const ShiftSearch& search) {
  Shift best = search.around;
  double least = disagreement(reference, run, search, best);
  for (Shift step = 1; step <= search.within; ++step) {
    for (const Shift shift : {search.around + step, search.around - step}) {
      if (const double cost = disagreement(reference, run, search, shift); cost < least * (1 - kClearGain)) {
        least = cost;
        best = shift;
      }
    }
  }
  return best;
}

Shift startShift(const Samples& reference, const Samples& run, const Settings& settings) {
  return bestShift(
      reference, run,
      {.within = static_cast<Shift>(settings.samplesIn(settings.align_m)), .count = settings.samplesIn(kStartLengthM)});
}

}  // namespace cairn::range
