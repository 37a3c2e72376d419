#include "core/locate/weights.h"

#include <numeric>

namespace cairn::locate {
namespace {

// WEIGHTS
constexpr Weights kLaserOnSurvey{{-4.01F, 0.00F,  0.00F, -1.12F, -19.37F, -3.10F, 0.00F, 0.00F, -7.05F, -8.58F, -3.53F,
                                  1.23F,  -0.75F, 6.02F, 0.23F,  0.00F,   0.00F,  0.00F, 0.00F, 0.00F,  0.00F,  0.00F},
                                 0.60};
constexpr Weights kLaserOnDrawing{{-0.26F, 3.40F, 3.41F, 0.00F,  0.00F, 0.00F, -6.34F, -5.48F, -0.00F, 2.06F, -4.85F,
                                   4.34F,  0.00F, 0.84F, -0.06F, 0.00F, 0.00F, 0.00F,  0.00F,  0.00F,  0.00F, 0.00F},
                                  0.07};
constexpr Weights kLaserOnRoute{{-1.45F, 1.25F, 0.00F, -14.45F, -8.03F, -0.79F, 0.00F, 0.00F, -6.23F, -11.09F, -5.14F,
                                 3.06F,  0.00F, 0.00F, 0.41F,   0.00F,  0.00F,  0.00F, 0.00F, 0.00F,  0.00F,   0.00F},
                                1.00};
constexpr Weights kSonarOnSurvey{{-10.14F, 0.00F,  0.00F, 14.70F, -3.93F, 0.00F, -22.14F, -3.59F, 0.00F, -2.00F, 0.00F,
                                  -1.58F,  -8.79F, 0.00F, 0.00F,  -1.01F, 0.00F, 0.00F,   0.00F,  0.00F, 0.00F,  0.00F},
                                 0.86};
constexpr Weights kSonarOnDrawing{{-8.05F, 0.00F,  0.00F, 8.54F, -3.84F, 0.00F, -19.05F, -7.98F, 0.00F, 1.06F, 0.00F,
                                   0.00F,  -5.61F, 0.00F, 0.00F, 0.98F,  0.00F, 0.00F,   0.00F,  0.00F, 0.00F, -2.10F},
                                  0.86};
constexpr Weights kSonarOnRoute{{-2.58F, 0.00F,  0.00F,  0.41F, -4.05F, 0.00F, -3.14F, 0.00F,  0.00F, -0.84F, -1.02F,
                                 0.00F,  -3.83F, -9.00F, 6.59F, 1.07F,  0.00F, 0.00F,  -4.69F, 0.00F, 1.20F,  -2.35F},
                                1.00};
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
