#include "core/route/follow.h"

#include "core/common/text.h"

namespace cairn::route {
namespace {

bool sharesViews(const Atlas& atlas, const Drive& drive, const Settings& settings) {
  const Route& route = atlas.route();
  const bool has_headings = !atlas.chain().isStraight();
  const bool panoramas = has_headings && settings.use_panoramas && route.skylineCount() > 0;
  const bool stereo = has_headings && settings.use_stereo && route.beaconCount() > 0;
  const bool ahead = settings.use_ahead && route.forwardViewCount() > 0;
  return std::ranges::any_of(drive.views, [&](const auto& seen) {
    return (panoramas && !seen.second.skyline.empty()) || (stereo && !seen.second.beacons.empty()) ||
           (ahead && !seen.second.ahead.empty());
  });
}

Table::Row fixRow(const Journey& journey, size_t record) {
  const Fix& fix = journey.fixes[record];
  const bool has_offsets = fix.isLocated() && !journey.atlas->chain().isStraight();
  const auto along = [&](double value) { return fix.isLocated() ? Cell(rounded(value, 3)) : Cell(); };
  const auto offset = [&](double value) { return has_offsets ? Cell(rounded(value, 3)) : Cell(); };
  std::vector<std::string> marks;
  for (size_t i = fix.first_mark; i < fix.end_mark; ++i) marks.push_back(journey.atlas->route().marks[i].name);
  return {record,
          fix.isLocated() ? Cell(fix.place.taught_record) : Cell(),
          along(fix.place.route_m),
          nameOf(fix.status),
          offset(fix.place.side_m),
          offset(degrees(fix.place.turned_rad)),
          along(fix.spread.along_m),
          offset(fix.spread.side_m),
          offset(degrees(fix.spread.turn_rad)),
          rounded(fix.support_per_m[locate::kRanges], 1),
          rounded(fix.support_per_m[locate::kPanorama], 1),
          rounded(fix.support_per_m[locate::kStereo], 1),
          joined(marks, "; "),
          rounded(fix.support_per_m[locate::kAhead], 1)};
}

}  // namespace

Follower::Follower(const AtlasPointer& atlas, const Rig& rig, const Settings& settings)
    : locator_(atlas, rig, settings), journey_{.atlas = atlas} {}

void Follower::catchUp(const Drive& drive, const Progress& progress) {
  journey_.log = drive.log;
  for (size_t record = locator_.recordsTaken(); record < drive.log.size(); ++record) {
    const auto views = drive.views.find(record);
    journey_.fixes.append(locator_.takeNext(drive.log, views == drive.views.end() ? nullptr : &views->second));
    for (const Guess& guess : locator_.hypotheses()) {
      if (guess.record == record) journey_.hypotheses.append(guess);
    }
    progress.report(static_cast<double>(record) / static_cast<double>(drive.log.size()));
  }
}

Journey Follower::journey() const {
  Journey journey = journey_;
  journey.changes = locator_.changes();
  return journey;
}

Result<Journey> follow(const AtlasPointer& atlas, const Drive& drive, const Settings& settings,
                       const Progress& progress) {
  return guarded([&] {
    Follower follower(atlas, drive.log.rig(), orThrow(Settings::schema().validated(settings)));
    if (!follower.locator().usesRanges() && !sharesViews(*atlas, drive, settings)) {
      throw Error("the drive has no sensor in use that the route was taught with");
    }
    follower.catchUp(drive, progress);
    return follower.journey();
  });
}

Result<Journey> follow(const RoutePointer& route, const Drive& drive, const Settings& settings,
                       const Progress& progress) {
  return follow(Atlas::of(route, !drive.log.hasPoses(), progress.step(0, 2)), drive, settings, progress.step(1, 2));
}

Table fixTable(const Journey& journey) {
  return {{"record", "taught_record", "route_m", "status", "side_m", "turned_deg", "sigma_m", "sigma_side_m",
           "sigma_turned_deg", "range_support", "panorama_support", "stereo_support", "mark", "ahead_support"},
          journey.fixes.size(),
          [journey](size_t record) { return fixRow(journey, record); }};
}

Table beliefTable(const Journey& journey) {
  return {{"record", "route_m", "probability"}, journey.hypotheses.size(), [all = journey.hypotheses](size_t i) {
            return Table::Row{all[i].record, rounded(all[i].route_m, 3), significant(all[i].probability, 3)};
          }};
}

}  // namespace cairn::route
