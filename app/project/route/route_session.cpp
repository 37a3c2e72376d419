#include "app/project/route/route_session.h"

#include "core/formats/stereo/calibration_file.h"
#include "core/formats/text/qt_text.h"
#include "core/route/route_file.h"

namespace cairn::route {
namespace {

// A cursor that leaps farther than this was dragged, and has passed nothing.
constexpr double kLongestAnnouncedStepM = 2;

Result<AtlasPointer> loadAtlas(const Item& item, const Progress& progress) {
  return loadRoute(item.file()).map([&](Route route) {
    return Atlas::of(std::make_shared<const Route>(std::move(route)), false, progress);
  });
}

}  // namespace

LoadedDrive DriveSource::driveOf(const RangeLog& log, const Progress& progress) {
  if (files_.log.empty()) {
    LoadedDrive loaded{{log}};
    if (live_) live_->addTo(loaded.drive);
    return loaded;
  }
  const std::scoped_lock lock(mutex_);
  if (!loaded_) loaded_ = orThrow(loadDrive(files_, log, progress));
  return *loaded_;
}

RouteSession::RouteSession(Workspace& workspace)
    : workspace_(workspace),
      routes_(workspace.document(), workspace.jobs(), kRouteKind, "Preparing the route", loadAtlas,
              [this] { updateSources(); }),
      calibrations_(
          workspace.document(), workspace.jobs(), kCalibrationKind, "Reading the calibration",
          [](const Item& item, const Progress&) { return stereo::loadCalibration(item.file()); },
          [this] { updateSources(); }),
      located_(
          workspace.jobs(), "Locating on the route", [this] { return gather(); }, locate,
          [this] {
            announce();
            Q_EMIT changed();
          }) {
  connect(&workspace.document(), &Document::changed, this, &RouteSession::updateSources);
  connect(&workspace, &Workspace::itemChosen, this, &RouteSession::updateSources);
  connect(&workspace.runs(), &Runs::changed, this, &RouteSession::updateSources);
  connect(&workspace.runs(), &Runs::grew, this, [this] {
    const auto is_new = [this](const RunEntry& run) {
      return run.isLive() && (!sources_.contains(run.id) || !run.continues(sources_.at(run.id).run));
    };
    if (journey() == nullptr || std::ranges::any_of(workspace_.runs().all(), is_new)) updateSources();
  });
  connect(&workspace.runs().cursor(), &Cursor::moved, this, &RouteSession::announce);
}

AtlasPointer RouteSession::atlas() const { return routes_.find(item()) != nullptr ? *routes_.find(item()) : nullptr; }

std::shared_ptr<DriveSource> RouteSession::source() const {
  const RunEntry* run = workspace_.runs().currentWithRecords();
  const auto found = run != nullptr ? sources_.find(run->id) : sources_.end();
  return found != sources_.end() && run->continues(found->second.run) ? found->second.drive : nullptr;
}

const Journey* RouteSession::journey() const {
  return located_.value() && !located_.value()->journey.fixes.empty() ? &located_.value()->journey : nullptr;
}

size_t RouteSession::record() const {
  return journey() == nullptr ? 0 : std::min(workspace_.runs().cursor().position(), journey()->fixes.size() - 1);
}

const Fix* RouteSession::fix() const { return journey() == nullptr ? nullptr : &journey()->fixes[record()]; }

std::string RouteSession::failure() const {
  const RunEntry* run = workspace_.runs().current();
  for (const std::string& failure :
       {routes_.failure(item()), calibrations_.failure(calibration()), run != nullptr ? run->failure : ""}) {
    if (!failure.empty()) return failure;
  }
  return located_.failure().empty() ? "" : located_.input()->run.name + ": " + located_.failure();
}

std::vector<std::string> RouteSession::notes() const {
  const std::string blind = source() && source()->live() ? source()->live()->failure() : "";
  if (!blind.empty()) return {"the camera is not used: " + blind};
  return located_.value() ? located_.value()->notes : std::vector<std::string>();
}

void RouteSession::updateSources() {
  const auto* rig = calibrations_.find(calibration());
  const ItemId rig_id = rig != nullptr ? calibration()->id : ItemId::kNone;
  const Cameras taught = atlas() ? atlas()->route().cameras : Cameras();
  std::map<RunId, Source> kept;
  for (const RunEntry& run : workspace_.runs().all()) {
    if (run.log.empty() || (!run.isLive() && &run != workspace_.runs().current())) continue;
    Source& source = kept[run.id] = sources_[run.id];
    if (run.continues(source.run) && run.frames == source.run.frames && rig_id == source.calibration &&
        (run.isLive() || taught == source.taught))
      continue;
    DriveFiles files{.taught = taught};
    if (rig != nullptr) files.rig = *rig;
    if (const Item* file = workspace_.project().find(run.id)) files.log = file->file();
    const auto live = run.frames ? std::make_shared<LiveViews>(run.frames, Cameras{.stereo = files.rig}) : nullptr;
    source = {
        run,         rig_id, taught, std::make_shared<DriveSource>(files, live), source.tracking, source.tracked_drive,
        source.robot};
  }
  for (auto& [id, source] : kept) updateTracking(source);
  sources_ = std::move(kept);
  for (const auto& [id, source] : sources_) {
    if (source.drive->live()) source.drive->live()->expect(taught);
  }
  workspace_.jobs().refresh(Pace::kKeepUp);
  Q_EMIT changed();
}

void RouteSession::updateTracking(Source& source) {
  if (!source.run.isLive()) return;
  devices::LiveRobot* robot = workspace_.robots().find(source.run.id);
  const auto settings = workspace_.project().settingsOf<Settings>(tuning());
  const bool is_current = source.tracking
                              ? source.tracking->atlas() == atlas() && source.tracking->settings() == settings &&
                                    source.tracked_drive == source.drive && source.robot == robot
                              : !atlas();
  // A robot keeps the answer that it steers by.
  if (is_current || (robot != nullptr && robot->procedureName() == kRepeatProcedure)) return;
  const auto& live = source.drive->live();
  const auto tracking =
      atlas() ? std::make_shared<RouteTracking>(atlas(), settings, live ? live->eyes() : Eyes()) : nullptr;
  for (const auto& [id, before] : sources_) {
    if (robot == nullptr || before.robot != robot || !before.tracking || before.tracking->atlas() != atlas()) continue;
    const Column<Fix> fixes = before.tracking->answer().journey.fixes;
    if (!fixes.empty() && fixes.back().isLocated() && !robot->state().may_be_moving)
      tracking->hint(fixes.back().place.route_m);
  }
  source.tracking = tracking;
  source.tracked_drive = source.drive;
  source.robot = robot;
  if (robot != nullptr) robot->track("route", tracking);
}

std::shared_ptr<RouteTracking> RouteSession::tracking() const {
  const auto tracking = source() ? sources_.at(workspace_.runs().current()->id).tracking : nullptr;
  return tracking && tracking->atlas() == atlas() ? tracking : nullptr;
}

std::optional<RouteSession::Input> RouteSession::gather() const {
  if (!atlas() || !source()) return std::nullopt;
  const RunEntry& run = *workspace_.runs().current();
  if (run.isLive() && !tracking()) return std::nullopt;
  return Input{atlas(), source(),   workspace_.project().settingsOf<Settings>(tuning()),
               run,     tracking(), sources_.at(run.id).robot == nullptr};
}

RouteSession::Located RouteSession::locate(const Input& input, const Located* /*earlier*/, const Progress& progress) {
  const RangeLog& log = input.run.log;
  const auto atlas = [&] {
    return log.hasPoses() ? input.atlas : Atlas::of(RoutePointer(input.atlas, &input.atlas->route()), true);
  };
  if (!input.run.isLive()) {
    const LoadedDrive loaded = input.source->driveOf(log, progress.step(0, 2));
    return {orThrow(follow(atlas(), loaded.drive, input.settings, progress.step(1, 2))), loaded.notes};
  }
  if (input.feeds_tracking) input.tracking->catchUp(log, progress);
  return {input.tracking->answer().journey};
}

void RouteSession::announce() {
  const size_t from = std::exchange(announced_record_, record());
  if (journey() == nullptr || from >= record()) return;
  const Journey& journey = *this->journey();
  if (journey.log.travelM()[record()] - journey.log.travelM()[from] > kLongestAnnouncedStepM) return;
  for (size_t i = from + 1; i <= record(); ++i) {
    for (size_t mark = journey.fixes[i].first_mark; mark < journey.fixes[i].end_mark; ++mark) {
      Q_EMIT workspace_.announced(toQt("Passing " + journey.atlas->route().marks[mark].name));
    }
  }
}

}  // namespace cairn::route
