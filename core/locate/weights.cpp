#include "core/locate/weights.h"

#include <numeric>

namespace cairn::locate {
namespace {

// Fitted by `cairn-cli experiment weights` on the Intel lab, Freiburg 079, ACES and Wean Hall, and on a drawing of the
// Intel lab. They are in the order of the features, which overlap, so other stretches give other weights.
constexpr Weights kLaserOnSurvey{{-3.65F, 0.00F, 0.00F, 0.00F, -15.70F, -2.28F, -6.04F, -0.80F, -5.49F, -7.52F, -3.24F,
                                  2.27F, -0.68F, 5.97F, -0.96F, 0.00F, 0.00F, 0.00F, 0.00F},
                                 0.67};
constexpr Weights kLaserOnDrawing{{-2.41F, 1.88F, 1.76F, 0.00F, 0.00F, 0.00F, -11.60F, -9.68F, 0.00F, 0.00F, -1.84F,
                                   4.67F, 0.00F, 4.54F, -2.41F, 0.00F, 0.00F, 0.00F, 0.00F},
                                  0.29};
constexpr Weights kLaserOnRoute{{0.67F, 0.00F, 0.00F, -6.05F, -11.14F, 0.00F, -5.58F, 0.00F, 0.00F, -6.62F, -5.01F,
                                 4.00F, 0.00F, 0.00F, 0.01F, 0.00F, 0.00F, 0.00F, 0.00F},
                                0.62};
constexpr Weights kSonarOnSurvey{{-5.98F, 0.00F, 3.02F, 11.56F, 0.00F, 0.00F, -15.78F, -2.55F, -9.89F, 0.52F, 0.00F,
                                  0.00F, -4.20F, 0.00F, 0.00F, -2.53F, 0.00F, 0.00F, -1.83F},
                                 0.72};
constexpr Weights kSonarOnDrawing{{-8.16F, 0.00F, 0.00F, 9.35F, -2.01F, 0.00F, -11.65F, -9.80F, -24.95F, 0.30F, 0.00F,
                                   0.00F, -3.35F, 0.00F, 0.00F, 0.56F, 0.00F, 0.00F, -0.72F},
                                  0.66};
constexpr Weights kSonarOnRoute{{-3.55F, 0.00F, 0.00F, 4.95F, -2.88F, 0.00F, -8.66F, 0.00F, 0.00F, 2.45F, -3.16F, 3.51F,
                                 -1.66F, -5.39F, 1.46F, -1.00F, -3.33F, 3.79F, -1.08F},
                                0.92};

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
