#pragma once

#include <array>
#include <vector>

#include "core/common/range_log.h"

namespace cairn::range {

/// What a place looks like to a robot that travels through it: the nearest echo in each sector around its way, the
/// free width across it, and how the way bends. Each is one of kLevels, of which 0 means unknown.
struct Signature {
  static constexpr size_t kSectors = 16;
  static constexpr size_t kWidth = kSectors;
  static constexpr size_t kBend = kSectors + 1;
  /// From here on, for each sector: how its echo stands out from those of the places around.
  static constexpr size_t kRelief = kSectors + 2;
  static constexpr size_t kLevels = 64;

  std::array<uint8_t, kRelief + kSectors> levels{};
};

using Signatures = std::vector<Signature>;

/// At the first `count` steps of travel. They depend on no setting, so no choice of landmarks can bend an alignment.
Signatures signaturesOf(const RangeLog& log, double horizon_m, double step_m, size_t count);

/// The log-likelihood ratio that two signatures are of one place, against two places taken at random from the logs.
/// So what is common, such as a bare corridor, says little.
class Likeness {
 public:
  /// Some features tell best which corridor it is, and others how far along it.
  enum class Purpose { kRecognising, kAligning };

  Likeness(const std::vector<Signatures>& logs, Purpose purpose);

  float operator()(const Signature& a, const Signature& b) const {
    float sum = 0;
    for (const Feature& feature : features_) sum += feature.ratios[a.levels[feature.index]][b.levels[feature.index]];
    return sum;
  }

 private:
  struct Feature {
    size_t index = 0;
    std::array<std::array<float, Signature::kLevels>, Signature::kLevels> ratios{};
  };
  std::vector<Feature> features_;
};

}  // namespace cairn::range
