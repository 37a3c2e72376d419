#include "core/formats/log/unit_check.h"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "core/common/statistics.h"

namespace cairn {
namespace {

constexpr size_t kReadingsToJudgeUnit = 20'000;
constexpr double kFarthestUsualM = 30;
constexpr double kNearestUsualM = 0.008;
// One sensor may well look down a long corridor, so it takes more to doubt it alone.
constexpr double kFarthestUsualOfOneM = 150;
constexpr size_t kFewestToDoubtOne = 5;
constexpr size_t kMostCodes = 2;

// Leaves out the largest value, and those past the reach if they are few or near it. These are a sensor's ways of
// saying "no echo".
std::vector<double> echoesAmong(std::span<const float> readings_m, size_t first, size_t stride, double reach_m) {
  std::vector<double> echoes_m;
  for (size_t i = first; i < readings_m.size(); i += stride) {
    if (readings_m[i] > 0 && std::isfinite(readings_m[i])) echoes_m.push_back(readings_m[i]);
  }
  if (!echoes_m.empty()) std::erase(echoes_m, double{std::ranges::max(echoes_m)});
  std::set<double> beyond_m;
  for (const double echo_m : echoes_m) {
    if (echo_m >= reach_m && beyond_m.size() <= kMostCodes) beyond_m.insert(echo_m);
  }
  const bool are_codes = beyond_m.size() <= kMostCodes;
  std::erase_if(echoes_m, [=](double echo_m) { return echo_m >= reach_m && (are_codes || echo_m < 2 * reach_m); });
  return echoes_m;
}

std::optional<std::string> doubtUnit(std::span<const float> readings_m, const Rig& rig) {
  const std::vector<double> all_m = echoesAmong(readings_m, 0, 1, rig.reach_m);
  if (all_m.empty()) return std::nullopt;
  const double usual_m = quantile(all_m, 0.5);
  if (usual_m > std::min(kFarthestUsualM, 2 * rig.reach_m)) {
    return fmt::format("half of the readings come to {:.4g} m or more", usual_m);
  }
  if (const double far_m = quantile(all_m, 0.9); far_m < kNearestUsualM) {
    return fmt::format("nine in ten readings come to {:.4g} m or less", far_m);
  }
  for (size_t sensor = 0; sensor < rig.sensors.size(); ++sensor) {
    const std::vector<double> own_m = echoesAmong(readings_m, sensor, rig.sensors.size(), rig.reach_m);
    if (own_m.size() < kFewestToDoubtOne || quantile(own_m, 0.5) < kFarthestUsualOfOneM) continue;
    return fmt::format("half of the readings of {} come to {:.4g} m or more", rig.sensors[sensor].name,
                       quantile(own_m, 0.5));
  }
  return std::nullopt;
}

}  // namespace

void UnitCheck::gather(std::span<const float> ranges_m, const Rig& rig) {
  readings_m_.insert(readings_m_.end(), ranges_m.begin(), ranges_m.end());
  if (--records_left_ == 0 || readings_m_.size() >= kReadingsToJudgeUnit) finish(rig);
}

void UnitCheck::finish(const Rig& rig) {
  records_left_ = 0;
  if (const auto doubt = doubtUnit(std::exchange(readings_m_, {}), rig)) {
    throw Error("{}, so their unit cannot be right. State the unit of the ranges (--unit)", *doubt);
  }
}

}  // namespace cairn
