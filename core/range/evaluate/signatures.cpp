#include "core/range/evaluate/signatures.h"

#include <algorithm>
#include <numeric>

namespace cairn::range {
namespace {

/// Fitted on the Intel, Freiburg 079, Wean Hall and ACES logs, as lasers and as rings, against their corrected poses.
struct SignatureFit {
  /// In horizons. The softening is added to a range, so that passing nearer to one wall counts for little.
  double softening = 0.82;
  double farthest = 8;
  double chord = 0.5;
  double relief = 1.3;
};
constexpr SignatureFit kSignatureFit;

struct LikenessFit {
  /// Of the ranges to the side and ahead, their relief, the width and the bend.
  double side_weight = 0;
  double front_weight = 0;
  double relief_weight = 0;
  double width_weight = 0;
  double bend_weight = 0;
  /// By how many levels a feature usually differs between two passes.
  double range_spread = 0;
  double relief_spread = 0;
  double width_spread = 0;
  double bend_spread = 0;
  /// The share of features that differ by any amount, as when a door has been opened.
  double changed_share = 0;
  /// The share of all levels alike in what is expected at random. A short log does not show how rare its places are.
  double prior_share = 0;
};
constexpr LikenessFit kRecognisingFit{0.05, 0.27, 1, 7.8, 1.1, 1.9, 1.75, 0.55, 3.1, 0.16, 0.1};
constexpr LikenessFit kAligningFit{0.1, 0.2, 1, 2, 0.5, 2, 2, 1.5, 3, 0.16, 0.2};

uint8_t levelAt(double share) {
  return static_cast<uint8_t>(1 + std::lround(std::clamp(share, 0.0, 1.0) * (Signature::kLevels - 2)));
}

uint8_t rangeLevel(double horizons) {
  return levelAt(std::log1p(horizons / kSignatureFit.softening) /
                 std::log1p(kSignatureFit.farthest / kSignatureFit.softening));
}

/// The record near `travel_m` that faces most nearly along the way. A spin puts many into one step.
size_t straightestRecord(const RangeLog& log, double travel_m, double step_m, double way_rad) {
  const auto off = [&](size_t record) { return std::abs(wrapped(log.pose(record).heading_rad - way_rad)); };
  size_t best = nearestIndex(log.travelM(), travel_m);
  const auto* from = std::ranges::lower_bound(log.travelM(), travel_m - step_m / 2);
  for (auto record = static_cast<size_t>(from - log.travelM().begin());
       record < log.size() && log.travelM()[record] < travel_m + step_m / 2; ++record) {
    if (off(record) < off(best) - radians(5)) best = record;
  }
  return best;
}

// Unlike the ranges themselves, their relief stays the same when the robot passes nearer to one wall.
void addRelief(Signatures& signatures, size_t radius) {
  constexpr size_t kTaps = 9;
  for (size_t i = 0; i < signatures.size(); ++i) {
    for (size_t sector = 0; sector < Signature::kSectors; ++sector) {
      const uint8_t own = signatures[i].levels[sector];
      if (own == 0) continue;
      std::array<uint8_t, kTaps> around{};
      for (size_t tap = 0; tap < kTaps; ++tap) {
        const size_t other =
            std::clamp(i + 2 * radius * tap / (kTaps - 1), radius, signatures.size() - 1 + radius) - radius;
        around[tap] = signatures[other].levels[sector] > 0 ? signatures[other].levels[sector] : own;
      }
      std::ranges::nth_element(around, around.begin() + kTaps / 3);
      signatures[i].levels[Signature::kRelief + sector] =
          static_cast<uint8_t>(std::clamp(16 + own - around[kTaps / 3], 1, 44));
    }
  }
}

/// How much a feature counts, and by how many levels it usually differs between two passes.
std::pair<double, double> weightAndSpread(const LikenessFit& fit, size_t index) {
  if (index == Signature::kWidth) return {fit.width_weight, fit.width_spread};
  if (index == Signature::kBend) return {fit.bend_weight, fit.bend_spread};
  const size_t sector = index < Signature::kRelief ? index : index - Signature::kRelief;
  const double sideways = std::pow(std::sin(2 * kPi * static_cast<double>(sector) / Signature::kSectors), 2);
  if (index >= Signature::kRelief) return {fit.relief_weight * sideways, fit.relief_spread};
  return {std::lerp(fit.front_weight, fit.side_weight, sideways), fit.range_spread};
}

}  // namespace

Signatures signaturesOf(const RangeLog& log, double horizon_m, double step_m, size_t count) {
  constexpr auto kSectors = static_cast<long>(Signature::kSectors);
  const auto place = [&](double travel_m) { return log.pose(nearestIndex(log.travelM(), travel_m)).position; };
  const auto farthest_m = static_cast<float>(std::min(kSignatureFit.farthest * horizon_m, log.rig().reach_m));
  const double chord_m = kSignatureFit.chord * horizon_m;
  Signatures signatures(count);
  for (size_t i = 0; i < count; ++i) {
    const double travel_m = log.travelM().front() + static_cast<double>(i) * step_m;
    const Point way = place(travel_m + chord_m) - place(travel_m - chord_m);
    const double way_rad =
        length(way) > chord_m / 2 ? directionOf(way) : log.pose(nearestIndex(log.travelM(), travel_m)).heading_rad;
    const size_t record = straightestRecord(log, travel_m, step_m, way_rad);
    const double turn_rad = wrapped(log.pose(record).heading_rad - way_rad);
    std::array<float, Signature::kSectors> nearest_m{};
    for (size_t sensor = 0; const float range_m : log.rangesM(record)) {
      const double bearing_rad = wrapped(log.rig().sensors[sensor++].mount.heading_rad) + turn_rad;
      float& sector_m = nearest_m[static_cast<size_t>(std::lround(bearing_rad / (2 * kPi) * kSectors + 2 * kSectors)) %
                                  Signature::kSectors];
      sector_m = std::min(sector_m > 0 ? sector_m : farthest_m, range_m);
    }
    auto& levels = signatures[i].levels;
    for (size_t sector = 0; sector < Signature::kSectors; ++sector) {
      if (nearest_m[sector] > 0) levels[sector] = rangeLevel(nearest_m[sector] / horizon_m);
    }
    const float left_m = nearest_m[Signature::kSectors / 4];
    const float right_m = nearest_m[3 * Signature::kSectors / 4];
    if (left_m > 0 && right_m > 0) levels[Signature::kWidth] = rangeLevel((left_m + right_m) / horizon_m);
    if (!log.hasPoses()) continue;
    const Point before = place(travel_m) - place(travel_m - 3 * chord_m);
    const Point after = place(travel_m + 3 * chord_m) - place(travel_m);
    if (std::min(length(before), length(after)) > chord_m)
      levels[Signature::kBend] = levelAt(0.5 + std::atan2(cross(before, after), dot(before, after)) / (2 * kPi));
  }
  addRelief(signatures, static_cast<size_t>(kSignatureFit.relief * horizon_m / step_m));
  return signatures;
}

Likeness::Likeness(const std::vector<Signatures>& logs, Purpose purpose) {
  const LikenessFit& fit = purpose == Purpose::kRecognising ? kRecognisingFit : kAligningFit;
  constexpr size_t kLevels = Signature::kLevels;
  double known_features = 0;
  for (size_t index = 0; index < Signature().levels.size(); ++index) {
    std::array<double, kLevels> counts{};
    for (const Signatures& log : logs) {
      for (const Signature& signature : log) ++counts[signature.levels[index]];
    }
    const double known = std::accumulate(counts.begin() + 1, counts.end(), 0.0);
    const auto [weight, spread] = weightAndSpread(fit, index);
    if (known <= 0.2 * counts[0] || weight < 1e-6) continue;
    known_features += weight * known / (known + counts[0]);
    std::array<double, kLevels> by_gap{};
    for (size_t gap = 0; gap < kLevels; ++gap) by_gap[gap] = std::exp(-static_cast<double>(gap) / spread);
    const auto nearness = [&](size_t a, size_t b) { return by_gap[std::max(a, b) - std::min(a, b)]; };
    std::array<double, kLevels> at_random{};
    for (size_t a = 1; a < kLevels; ++a) {
      for (size_t b = 1; b < kLevels; ++b)
        at_random[a] += nearness(a, b) * std::lerp(counts[b] / known, 1.0 / kLevels, fit.prior_share);
    }
    Feature& feature = features_.emplace_back(Feature{index});
    for (size_t a = 1; a < kLevels; ++a) {
      for (size_t b = 1; b < kLevels; ++b) {
        const double ratio = nearness(a, b) / std::sqrt(at_random[a] * at_random[b]);
        feature.ratios[a][b] = static_cast<float>(weight * std::log(std::lerp(ratio, 1.0, fit.changed_share)));
      }
    }
  }
  // Neighbouring sectors see the same walls, so their mean is taken, not their sum.
  for (Feature& feature : features_) {
    for (auto& row : feature.ratios) {
      for (float& ratio : row) ratio /= static_cast<float>(known_features);
    }
  }
}

}  // namespace cairn::range
