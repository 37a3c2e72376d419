#include "app/project/route/window/route_session.h"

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

struct Located {
  Journey journey;
  std::vector<std::string> notes;
};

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

/// What the jobs of one route and one live run hand on to each other.
struct RouteSession::Following {
  std::optional<Follower> follower;
  size_t views_taken = 0;
};

RouteSession::RouteSession(Workspace& workspace)
    : workspace_(workspace),
      routes_(workspace.document(), workspace.jobs(), kRouteKind, "Preparing the route", loadAtlas,
              [this] { update(); }),
      calibrations_(
          workspace.document(), workspace.jobs(), kCalibrationKind, "Reading the calibration",
          [](const Item& item, const Progress&) { return stereo::loadCalibration(item.file()); }, [this] { update(); }),
      lane_(workspace.jobs(), "Locating on the route") {
  connect(&workspace.document(), &Document::changed, this, &RouteSession::update);
  connect(&workspace, &Workspace::itemChosen, this, &RouteSession::update);
  connect(&workspace.runs(), &Runs::changed, this, &RouteSession::update);
  connect(&workspace.runs(), &Runs::grew, this, &RouteSession::update);
  connect(&workspace.runs().cursor(), &Cursor::moved, this, &RouteSession::announce);
  update();
}

size_t RouteSession::record() const {
  return journey() == nullptr ? 0 : std::min(workspace_.runs().cursor().position(), journey()->fixes.size() - 1);
}

const Fix* RouteSession::fix() const { return journey() == nullptr ? nullptr : &journey()->fixes[record()]; }

std::string RouteSession::failure() const {
  const auto* route = item() == nullptr ? nullptr : routes_.find(item()->id);
  if (route != nullptr && !*route) return route->error().what();
  const Item* calibration = workspace_.chosen(kCalibrationKind);
  const auto* rig = calibration == nullptr ? nullptr : calibrations_.find(calibration->id);
  if (rig != nullptr && !*rig) return rig->error().what();
  const RunEntry* run = workspace_.runs().current();
  return run != nullptr && !run->failure.empty() ? run->failure : failure_;
}

std::vector<std::string> RouteSession::notes() const {
  const std::string blind = source_ && source_->live() ? source_->live()->failure() : "";
  return blind.empty() ? notes_ : std::vector{"the camera is not used: " + blind};
}

void RouteSession::updateSource() {
  const RunEntry* run = workspace_.runs().current();
  const Item* calibration = workspace_.chosen(kCalibrationKind);
  const auto* rig = calibration == nullptr ? nullptr : calibrations_.find(calibration->id);
  if (run == nullptr || run->log.empty() || (calibration != nullptr && rig == nullptr)) return source_.reset();
  const ItemId rig_id = calibration == nullptr ? ItemId::kNone : calibration->id;
  if (source_ && run->log.isSameRun(run_.log) && run->frames == run_.frames && rig_id == calibration_) return;
  run_ = *run;
  calibration_ = rig_id;
  DriveFiles files;
  if (rig != nullptr && *rig) files.rig = **rig;
  if (const Item* file = workspace_.project().find(run->id)) files.log = file->file();
  source_ = std::make_shared<DriveSource>(
      files, run->frames ? std::make_shared<LiveViews>(run->frames, Cameras{.stereo = files.rig}) : nullptr);
}

void RouteSession::update() {
  updateSource();
  const auto* loaded = item() == nullptr ? nullptr : routes_.find(item()->id);
  const Basis basis{loaded == nullptr ? nullptr : loaded->value_or(nullptr), source_,
                    workspace_.project().settingsOf<Settings>(tuning())};
  const bool is_new = basis.atlas != basis_.atlas || basis.source != basis_.source || basis.settings != basis_.settings;
  if (is_new) {
    lane_.cancel();
    if (basis.atlas != basis_.atlas || basis.source != basis_.source) journey_.reset();
    basis_ = basis;
    if (basis.atlas && source_ && source_->live()) source_->live()->expect(basis.atlas->route().cameras);
    following_ = std::make_shared<Following>();
    failure_.clear();
    notes_.clear();
  }
  if (basis.atlas && basis.source && (is_new || run_.isLive())) locate();
  if (is_new || !run_.isLive() || !journey_) Q_EMIT changed();
}

void RouteSession::locate() {
  const RunEntry& run = *workspace_.runs().current();
  lane_.runNext(
      [basis = basis_, following = following_, log = run.log, is_live = run.isLive()](const Progress& progress) {
        return guarded([&]() -> Located {
          const auto atlas = [&] {
            return log.hasPoses() ? basis.atlas : Atlas::of(RoutePointer(basis.atlas, &basis.atlas->route()), true);
          };
          if (!is_live) {
            const LoadedDrive loaded = basis.source->driveOf(log, progress.step(0, 2));
            return {orThrow(follow(atlas(), loaded.drive, basis.settings, progress.step(1, 2))), loaded.notes};
          }
          if (!following->follower) following->follower.emplace(atlas(), log.rig(), basis.settings);
          Drive news{log};
          if (const auto& live = basis.source->live()) {
            following->views_taken =
                live->addTo(news, following->views_taken, following->follower->locator().recordsTaken());
          }
          following->follower->catchUp(news, progress);
          return {following->follower->journey()};
        });
      },
      [this](const Result<Located>& located) {
        failure_ = located ? "" : fmt::format("{}: {}", run_.name, located.error().what());
        journey_ = located ? std::optional(located->journey) : std::nullopt;
        if (located) notes_ = located->notes;
        announce();
        Q_EMIT changed();
      });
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
