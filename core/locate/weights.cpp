#include "core/locate/weights.h"

#include <numeric>

namespace cairn::locate {
namespace {

// WEIGHTS
constexpr Weights kLaserOnSurvey{{-3.99F, 0.00F,  0.00F, -1.11F, -19.43F, -3.07F, 0.00F, 0.00F, -7.04F, -8.55F, -3.51F,
                                  1.25F,  -0.75F, 6.02F, 0.20F,  0.00F,   0.00F,  0.00F, 0.00F, 0.00F,  0.00F,  0.00F},
                                 0.60};
constexpr Weights kLaserOnDrawing{{-0.26F, 3.41F, 3.41F, 0.00F,  0.00F, 0.00F, -6.35F, -5.49F, -0.00F, 2.06F, -4.85F,
                                   4.34F,  0.00F, 0.84F, -0.06F, 0.00F, 0.00F, 0.00F,  0.00F,  0.00F,  0.00F, 0.00F},
                                  0.07};
constexpr Weights kLaserOnRoute{{-1.45F, 1.26F, 0.00F, -14.45F, -8.03F, -0.79F, 0.00F, 0.00F, -6.23F, -11.09F, -5.14F,
                                 3.05F,  0.00F, 0.00F, 0.41F,   0.00F,  0.00F,  0.00F, 0.00F, 0.00F,  0.00F,   0.00F},
                                1.00};
constexpr Weights kSonarOnSurvey{
    {-10.83F, 0.00F,  0.00F, 13.71F, -2.50F, 0.00F, -24.96F, -4.19F, 0.00F, -1.19F, 0.00F,
     -1.35F,  -8.78F, 0.00F, 0.00F,  -1.19F, 0.00F, 0.00F,   0.00F,  0.00F, 0.00F,  -2.35F},
    1.00};
constexpr Weights kSonarOnDrawing{{-9.34F, 0.00F,  0.79F, 8.70F, -2.50F, 0.00F, -19.56F, -9.03F, -1.34F, 1.90F, 0.00F,
                                   0.00F,  -6.38F, 0.00F, 0.00F, 1.03F,  0.00F, 0.00F,   0.00F,  0.00F,  0.00F, -2.96F},
                                  0.79};
constexpr Weights kSonarOnRoute{{-2.82F, 0.00F,  0.00F,  2.19F, -8.48F, -0.01F, -3.06F, -0.02F, -1.00F, -0.55F, -0.21F,
                                 -4.80F, -1.67F, -9.10F, 5.15F, -0.16F, 0.00F,  0.00F,  -3.25F, 0.00F,  1.43F,  -0.33F},
                                0.99};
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
