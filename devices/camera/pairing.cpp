#include "devices/camera/pairing.h"

#include <utility>

namespace cairn::devices {
namespace {

constexpr double kSameMomentS = 1e-6;
// Cameras that run freely are up to half a period apart, and a little more with the jitter of their stamps.
constexpr double kWidestSkewInPeriods = 0.55;
constexpr double kWidestSkewS = 0.15;
constexpr int kMostMisses = 100;

}  // namespace

double Pairing::toleranceS() const {
  const double period_s = std::min(sides_[0].period_s, sides_[1].period_s);
  if (is_synchronised_ || !std::isfinite(period_s)) return kSameMomentS;
  return std::min(kWidestSkewInPeriods * period_s, kWidestSkewS);
}

std::optional<Pairing::Pair> Pairing::grab(Eye& left, Eye& right) {
  const bool takes_right = sides_[0].held.has_value();
  Side& side = sides_.at(takes_right ? 1 : 0);
  side.held = (takes_right ? right : left).grab();
  if (!side.held) return std::nullopt;
  const double gap_s = side.held->stamp_s - std::exchange(side.last_stamp_s, side.held->stamp_s);
  if (gap_s > kSameMomentS) side.period_s = std::min(side.period_s, gap_s);
  if (!sides_[0].held || !sides_[1].held) return std::nullopt;

  const double skew_s = sides_[1].held->stamp_s - sides_[0].held->stamp_s;
  if (std::abs(skew_s) > toleranceS()) {
    if (++misses_ > kMostMisses)
      throw CameraLost("the two cameras give no pair: their pictures are stamped {:.3f} s apart", std::abs(skew_s));
    sides_.at(skew_s > 0 ? 0 : 1).held.reset();
    return std::nullopt;
  }
  const Pair pair{sides_[0].held->time_s, skew_s};
  is_synchronised_ = is_synchronised_ || skew_s == 0;
  misses_ = 0;
  for (Side& each : sides_) each.held.reset();
  return pair;
}

}  // namespace cairn::devices
