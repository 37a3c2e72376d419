#include "app/project/carry_over.h"

#include <numeric>

namespace cairn {
namespace {

constexpr int kThumbnailSide = 12;

bool looksAlike(const PlanPrint& a, const PlanPrint& b) {
  // Resampling and small repairs change a thumbnail by a small share of its own contrast; another floor by all of it.
  constexpr double kMostShareOfContrast = 0.35;
  constexpr double kRoundingLevels = 1;
  if (a.thumbnail.size() != b.thumbnail.size()) return false;
  const double mean = std::reduce(a.thumbnail.begin(), a.thumbnail.end()) / static_cast<double>(a.thumbnail.size());
  double excess = 0;
  for (size_t i = 0; i < a.thumbnail.size(); ++i) {
    excess += std::abs(a.thumbnail[i] - b.thumbnail[i]) - kMostShareOfContrast * std::abs(a.thumbnail[i] - mean) -
              kRoundingLevels;
  }
  return excess <= 0;
}

RecordPrint printOfRecord(const RangeLog& log, size_t record) {
  // A hash of the millimetres, within what a project file holds exactly.
  int64_t readings = 0;
  for (const float range_m : log.rangesM(record))
    readings = (readings * 100'003 + (std::isfinite(range_m) ? std::llround(1000.0 * range_m) : 0)) % 999'999'937;
  return {log.pose(record).position, static_cast<double>(readings)};
}

bool isSameOdometry(const RecordPrint& a, const RecordPrint& b) { return length(a.odometry - b.odometry) < 1e-3; }

/// Whether the records are where they were, although other options may have changed their odometry or their readings.
bool areInPlace(const std::map<size_t, RecordPrint>& prints, const RangeLog& log) {
  bool readings_hold = true;
  // Logs without poses all run along x, and most others start at zero.
  bool odometry_holds = log.hasPoses() && length(prints.rbegin()->second.odometry) > 0.1;
  for (const auto& [record, print] : prints) {
    if (record >= log.size()) return false;
    const RecordPrint now = printOfRecord(log, record);
    readings_hold = readings_hold && now.readings == print.readings;
    odometry_holds = odometry_holds && isSameOdometry(now, print);
  }
  return readings_hold || odometry_holds;
}

/// By old record, for those that can be told apart from all others.
std::map<size_t, size_t> findRecords(const std::map<size_t, RecordPrint>& prints, const RangeLog& log) {
  std::multimap<double, size_t> by_readings;
  for (size_t record = 0; record < log.size(); ++record)
    by_readings.emplace(printOfRecord(log, record).readings, record);
  std::map<size_t, size_t> found;
  for (const auto& [record, print] : prints) {
    const auto [first, end] = by_readings.equal_range(print.readings);
    for (auto one = first; one != end; ++one) {
      // A few sensors give the same readings by chance.
      const bool is_alone = std::next(first) == end && log.rangesM(one->second).size() > 8;
      if (is_alone || isSameOdometry(printOfRecord(log, one->second), print)) found.try_emplace(record, one->second);
    }
  }
  return found;
}

}  // namespace

void moveWork(PlanWork& work, const std::function<plan::Pixel(plan::Pixel)>& moved, double turn_rad, double zoom) {
  for (plan::Mark& mark : work.marks) mark.at = moved(mark.at);
  for (auto& [run, anchors] : work.runs) {
    for (plan::Pin& pin : anchors.pins) pin.at = moved(pin.at);
    for (plan::Start& knot : anchors.track) knot = {{knot.record, moved(knot.at)}, knot.heading_rad + turn_rad};
    if (anchors.start)
      anchors.start = {{anchors.start->record, moved(anchors.start->at)}, anchors.start->heading_rad + turn_rad};
  }
  for (auto& zone : work.zones) std::ranges::transform(zone, zone.begin(), moved);
  if (work.origin) work.origin = moved(*work.origin);
  if (work.m_per_px) *work.m_per_px /= zoom;
}

PlanPrint printOf(const plan::PlanPicture& picture, const Path& file) {
  const QImage small =
      picture.image.scaled(kThumbnailSide, kThumbnailSide, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
  PlanPrint print{file, picture.frame, picture.has_scale};
  for (int y = 0; y < small.height(); ++y) {
    for (int x = 0; x < small.width(); ++x) print.thumbnail.push_back(qGray(small.pixel(x, y)));
  }
  return print;
}

CarriedOver carryOver(Project& project, PlanId plan, const PlanPrint& now) {
  if (!project.plans.contains(plan)) {
    project.plan_prints.erase(plan);
    return {};
  }
  const PlanPrint before = std::exchange(project.plan_prints[plan], now);
  if (before.file != now.file || before == now) return {};
  PlanWork& work = project.plans.at(plan);
  const std::string& name = project.find(plan)->name;
  const double zoom_x = 1.0 * now.frame.width_px / before.frame.width_px;
  const double zoom_y = 1.0 * now.frame.height_px / before.frame.height_px;
  if (looksAlike(before, now) && std::abs(zoom_x / zoom_y - 1) < 0.02) {
    if (zoom_x == 1 && zoom_y == 1) return {};
    moveWork(
        work,
        [&](plan::Pixel at) {
          return plan::Pixel{zoom_x * at.x, zoom_y * at.y};
        },
        0, zoom_x);
    return {name + " has another resolution now. Its marks and pins were carried over."};
  }
  if (!before.has_scale || !now.has_scale)
    return {name + " shows another picture now, so its marks and pins cannot be carried over. Check each of them.",
            false};
  moveWork(
      work, [&](plan::Pixel at) { return now.frame.toPixel(before.frame.toWorld(at)); },
      before.frame.origin.heading_rad - now.frame.origin.heading_rad, before.frame.m_per_px / now.frame.m_per_px);
  return {name +
              " is another map now. Its marks and pins kept their coordinates, which is right only if the map kept "
              "its origin. Check them.",
          false};
}

CarriedOver carryOver(Project& project, RunId run, const RangeLog& log) {
  const auto before = std::exchange(project.record_prints[run], {});
  const bool has_changed = !before.empty() && !areInPlace(before, log);
  const auto found = has_changed ? findRecords(before, log) : std::map<size_t, size_t>();
  size_t kept = 0;
  size_t lost = 0;
  const auto carry = [&](plan::Pin& pin) {
    const bool is_moved = has_changed && before.contains(pin.record);
    if (is_moved ? !found.contains(pin.record) : pin.record >= log.size()) {
      ++lost;
      return false;
    }
    if (is_moved) pin.record = found.at(pin.record);
    project.record_prints[run][pin.record] = printOfRecord(log, pin.record);
    ++kept;
    return true;
  };
  for (auto& [plan, work] : project.plans) {
    if (!work.runs.contains(run)) continue;
    plan::Anchors& anchors = work.runs.at(run);
    if (anchors.start && !carry(*anchors.start)) anchors.start.reset();
    for (plan::Pin pin : std::exchange(anchors.pins, {})) {
      if (carry(pin)) anchors.setPin(pin);
    }
    if (has_changed) anchors.unplaced.clear();
    if (!anchors.track.empty()) {
      // The track is of the log as it was. Its last record stands for all.
      plan::Pin last = anchors.track.back();
      lost += has_changed;
      if (has_changed || !carry(last)) anchors.track.clear();
    }
    if (anchors.empty()) work.runs.erase(run);
  }
  if (kept == 0) project.record_prints.erase(run);
  const std::string& name = project.find(run)->name;
  if (lost == 0) return {has_changed && kept > 0 ? name + " has changed. Its pins were carried over." : ""};
  return {fmt::format("{} has changed. {} of its {} pins are on records that it no longer has, and were taken off the "
                      "plan.",
                      name, lost, kept + lost),
          false};
}

}  // namespace cairn
