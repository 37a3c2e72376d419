#include "core/locate/weights.h"

#include <numeric>

namespace cairn::locate {
namespace {

// WEIGHTS
constexpr Weights kLaserOnSurvey{{2, 14, 2, -8, -16, -8, -8, -30, -10, 0, -4, 4, -1, 0, 0}};
constexpr Weights kLaserOnDrawing{{5, 14, 4, -1, -4, -1, -6, -25, -6, 0, -1, 2, -1, 0, 0}};
constexpr Weights kLaserOnRoute{{1, 14, 2, -8, -16, -8, -8, -30, -4, 0, -4, 4, -1, 0, 0}};
constexpr Weights kSonarOnSurvey{{1.5, 9, 4, 0, -3, -10, -10, -12, -3, 1, -2, 0, -1, 0, 0, 0}};
constexpr Weights kSonarOnDrawing{{1.5, 9, 4, 0, -1, -3, -6, -12, -3, 1, -1, 0, -1, 0, 0, 0}};
constexpr Weights kSonarOnRoute{{1, 9, 4, 0, -3, -10, -5, -12, -3, 1, -2, 0, -1, -4, 2, 0}};
// END

}  // namespace

double Weights::logRatioPerM(const Features& features) const {
  return std::inner_product(of.begin(), of.end(), features.begin(), 0.0F);
}

const Weights& laserWeights(MapSource source) {
  if (source == MapSource::kDrawing) return kLaserOnDrawing;
  return source == MapSource::kSurvey ? kLaserOnSurvey : kLaserOnRoute;
}

const Weights& sonarWeights(MapSource source) {
  if (source == MapSource::kDrawing) return kSonarOnDrawing;
  return source == MapSource::kSonarRoute ? kSonarOnRoute : kSonarOnSurvey;
}

}  // namespace cairn::locate
