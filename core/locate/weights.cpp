#include "core/locate/weights.h"

#include <numeric>

namespace cairn::locate {
namespace {

// As `cairn-cli experiment weights` prints them, fitted on the Intel lab, Freiburg 079, ACES and Wean Hall, and on a
// drawing of the Intel lab. They are in the order of the features.
constexpr Weights kLaserOnSurvey{{-4.00F, 0.00F, 0.00F, -1.19F, -19.90F, -3.04F, 0.00F, 0.00F, -7.47F, -8.35F, -3.42F,
                                  1.38F, -0.73F, 5.98F, 0.15F, 0.00F, 0.00F, 0.00F, 0.00F},
                                 0.60};
constexpr Weights kLaserOnDrawing{{-0.51F, 3.32F, 3.86F, 0.00F, 0.00F, 0.00F, -6.33F, -5.75F, 0.00F, 2.13F, -4.83F,
                                   4.10F, 0.00F, 0.93F, 0.05F, 0.00F, 0.00F, 0.00F, 0.00F},
                                  0.05};
constexpr Weights kLaserOnRoute{{-1.44F, 2.32F, 0.00F, -14.12F, -7.35F, -0.93F, 0.00F, 0.00F, -6.37F, -9.21F, -4.84F,
                                 2.56F, -0.04F, 0.00F, 0.14F, 0.00F, 0.00F, 0.00F, 0.00F},
                                1.00};
constexpr Weights kSonarOnSurvey{{-10.18F, 0.00F, 0.00F, 15.26F, -1.41F, 0.00F, -15.84F, -2.23F, 0.00F, 0.46F, 0.00F,
                                  0.00F, -7.10F, 0.00F, 0.00F, -2.88F, 0.00F, 0.00F, -1.97F},
                                 1.00};
constexpr Weights kSonarOnDrawing{{-9.10F, 0.00F, 0.00F, 10.22F, -1.83F, 0.00F, -12.10F, -8.76F, -1.32F, 2.30F, 0.00F,
                                   0.00F, -5.81F, 0.00F, 0.00F, 0.07F, 0.00F, 0.00F, -2.20F},
                                  0.79};
constexpr Weights kSonarOnRoute{{-3.05F, 0.00F, 0.00F, 1.63F, -8.85F, 0.00F, -8.01F, 0.00F, -0.66F, 0.72F, -5.33F,
                                 -1.38F, -1.54F, -6.10F, 4.00F, -0.08F, -0.25F, 3.95F, -0.63F},
                                0.85};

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
