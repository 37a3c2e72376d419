#include "core/navigate/changes.h"

#include <algorithm>
#include <array>

namespace cairn::navigate {
namespace {

// Distances are for a robot half a metre wide.
constexpr double kSurveySpacingM = 0.2;
constexpr double kSurveySightM = 3;
constexpr double kTallyM = 0.2;
constexpr double kThroughM = 0.4;
constexpr double kSamePlaceM = 0.7;
// A thing counts as gone only if the robot came near enough to have sensed it.
constexpr double kRevisitedM = 1.2;

constexpr int kLeastPasses = 12;
// A beam that grazes a corner passes too, so a gap must be as wide as a few tallies, with no echo from any of them.
constexpr size_t kLeastTalliesOfAGap = 3;

}  // namespace

std::string describe(const Change& change) {
  constexpr std::array kWords = {"something new stands at", "something still stands at", "something has gone from"};
  return fmt::format("{} {:.1f}, {:.1f}", kWords.at(static_cast<size_t>(change.kind)), change.place.x_m,
                     change.place.y_m);
}

ChangeSurvey::Tally& ChangeSurvey::tallyAt(Point place) {
  const Point cell = 1 / (kTallyM * floor_->size()) * place;
  return walls_.try_emplace({cvFloor(cell.x_m), cvFloor(cell.y_m)}, Tally{place}).first->second;
}

void ChangeSurvey::observe(const RangeLog& log, const Pose& origin) {
  const double size = floor_->size();
  const Pose pose = origin.toOuter(log.pose(log.size() - 1));
  if (!track_.empty() && length(track_.back() - pose.position) < kSurveySpacingM * size) return;
  track_.push_back(pose.position);
  if (!log.rig().isLaser()) return;
  const auto ranges_m = log.rangesM(log.size() - 1);
  for (size_t i = 0; i < ranges_m.size(); ++i) {
    if (isUnknown(ranges_m[i]) || isNoEcho(ranges_m[i])) continue;
    const Pose sensor = pose.toOuter(log.rig().sensors[i].mount);
    const Point direction = unitVector(sensor.heading_rad);
    const double end_m = std::min(ranges_m[i] + kThroughM * size, kSurveySightM * size);
    for (double along_m = 0; along_m < end_m;) {
      const Point place = sensor.position + along_m * direction;
      const double free_m = floor_->wallDistanceM(place);
      if (free_m < kTallyM * size && floor_->isWall(place)) {
        ++(ranges_m[i] > along_m + kThroughM * size ? tallyAt(place).passes : tallyAt(place).echoes);
        break;
      }
      along_m += std::max(free_m / 2, kTallyM * size / 10);
    }
  }
}

std::vector<Change> ChangeSurvey::finishLap(const std::vector<Point>& things) {
  const double size = floor_->size();
  const auto is_near = [&](const std::vector<Point>& places, Point place, double distance_m) {
    return std::ranges::any_of(places, [&](Point other) { return length(other - place) < distance_m * size; });
  };
  std::vector<Change> changes;
  for (const Point thing : things) {
    changes.push_back(
        {is_near(things_before_, thing, kSamePlaceM) ? Change::Kind::kStillThere : Change::Kind::kAppeared, thing});
  }
  std::vector<Point> passed;
  for (const auto& [key, tally] : walls_) {
    if (tally.passes >= kLeastPasses && 10 * tally.echoes < tally.passes) passed.push_back(tally.place);
  }
  std::vector<Point> gone = middlesOfGroups(passed, 2 * kTallyM * size, kLeastTalliesOfAGap);
  std::ranges::copy_if(things_before_, std::back_inserter(gone), [&](Point thing) {
    return !is_near(things, thing, kSamePlaceM) && is_near(track_, thing, kRevisitedM);
  });
  for (const Point place : gone) changes.push_back({Change::Kind::kGone, place});
  things_before_ = things;
  walls_.clear();
  track_.clear();
  return changes;
}

std::vector<Point> middlesOfGroups(std::vector<Point> points, double link_m, size_t least_count) {
  std::vector<Point> middles;
  while (!points.empty()) {
    std::vector<Point> group = {points.back()};
    points.pop_back();
    Point sum;
    for (size_t i = 0; i < group.size(); ++i) {
      sum = sum + group[i];
      const auto near =
          std::partition(points.begin(), points.end(), [&](Point point) { return length(point - group[i]) > link_m; });
      group.insert(group.end(), near, points.end());
      points.erase(near, points.end());
    }
    if (group.size() >= least_count) middles.push_back(1 / static_cast<double>(group.size()) * sum);
  }
  return middles;
}

}  // namespace cairn::navigate
