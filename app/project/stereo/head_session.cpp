#include "app/project/stereo/head_session.h"

#include <QThread>

#include "app/project/stereo/plan_link.h"
#include "core/formats/text/qt_text.h"
#include "core/sim/office.h"
#include "core/stereo/tuning.h"

namespace cairn::stereo {
namespace {

constexpr int kGuidedPlaces = 30;
constexpr int kDemoPlaces = 20;
constexpr int kWatchableTurnMs = 120;
// All sightings of a scan are taken to be from one place.
constexpr double kMostShiftM = 0.02;
constexpr double kMostSwingRad = radians(0.5);

Bearing guidedPlace(const GazeLimits& limits, size_t index) {
  return plannedPlacements(limits, static_cast<int>(index) + 1).back();
}

/// The first of the heads that is simulated, or real, as asked.
std::optional<ScanJob> loadHead(const std::vector<Item>& heads, bool simulated) {
  for (const Item& item : heads) {
    ScanJob job{.model = orThrow(loadHeadModel(item.file("head")))};
    if (job.model.simulated != simulated) continue;
    if (!item.file("net").empty()) job.net = orThrow(DistanceNet::load(item.file("net")));
    return job;
  }
  return std::nullopt;
}

}  // namespace

struct HeadSession::Hardware {
  std::shared_ptr<PanTiltHead> head;
  std::shared_ptr<FrameFeed> frames;
  sim::StereoHeadSpec spec;
  int turn_ms = kWatchableTurnMs;
  std::optional<sim::StereoHead> simulated;
  std::optional<ScanJob> own_calibration;
  std::optional<Pose> stood;

  [[nodiscard]] bool isSimulated() const { return frames == nullptr; }

  ActiveCameras cameras(const Progress& progress) {
    if (isSimulated()) {
      if (!simulated) simulated.emplace(sim::office(), sim::kOfficeStand, spec, 1, progress);
      return camerasOf(*simulated);
    }
    return {head.get(), [this](const Progress& waiting) {
              const LiveFrame frame = orThrow(frames->awaitFresh(waiting));
              if (!stood) stood = frame.odometry;
              const Pose moved = stood && frame.odometry ? stood->toInner(*frame.odometry) : Pose();
              if (length(moved.position) > kMostShiftM || std::abs(moved.heading_rad) > kMostSwingRad)
                throw Error("the robot has moved; it must stand still while its heads look around");
              return PicturePair{frame.picture, frame.right};
            }};
  }

  ScanJob scanJob(const std::vector<Item>& heads, const Progress& progress) {
    const ActiveCameras active = cameras(progress.step(0, 3));
    if (simulated) simulated->hold({});
    if (const auto frame = frames ? frames->newest() : std::nullopt; frame && frame->simulated)
      return {active, twinHeadModel(frame->picture.size())};
    std::optional<ScanJob> job = loadHead(heads, isSimulated());
    if (!job && !isSimulated())
      throw Error("the heads are not calibrated yet: calibrate them, or open their head.json");
    if (!job && !own_calibration) {
      const HeadCalibration made = orThrow(calibrateSimulatedHead(*simulated, kDemoPlaces, progress.step(1, 3)));
      own_calibration =
          ScanJob{.model = made.model, .net = orThrow(DistanceNet::train(made.samples, progress.step(2, 3)))};
    }
    if (!job) job = own_calibration;
    job->cameras = active;
    return *job;
  }
};

HeadSession::HeadSession(Workspace& workspace, StereoSession& session, StoredScans& stored, const PlanLink& on_plan)
    : workspace_(workspace),
      session_(session),
      stored_(stored),
      on_plan_(on_plan),
      simulator_(std::make_shared<Hardware>()),
      lane_(workspace.jobs(), "Turning the heads") {
  connect(&session_, &StereoSession::sourceChanged, this, &HeadSession::followSource);
  followSource();
}

void HeadSession::simulate(const sim::StereoHeadSpec& spec, int turn_ms) {
  simulator_ = std::make_shared<Hardware>(Hardware{.spec = spec, .turn_ms = turn_ms});
}

void HeadSession::followSource() {
  const ItemId before = std::exchange(source_, session_.source());
  if (before != source_ || !hasHead()) stop();
}

bool HeadSession::hasHead() const {
  const RunEntry* run = source_ < ItemId::kNone ? workspace_.runs().find(source_) : nullptr;
  return source_ == kSimulatedKoala || (run != nullptr && run->head && run->frames);
}

std::shared_ptr<HeadSession::Hardware> HeadSession::hardware() {
  if (source_ == kSimulatedKoala) return simulator_;
  const RunEntry* run = workspace_.runs().find(source_);
  return std::make_shared<Hardware>(Hardware{run->head, run->frames});
}

std::vector<Item> HeadSession::headsToTry() const {
  std::vector<Item> heads = workspace_.project().itemsOf(kHeadKind);
  const Item* chosen = workspace_.chosen(kHeadKind);
  std::ranges::stable_partition(heads, [&](const Item& item) { return item.id == chosen->id; });
  return heads;
}

// `deliver` gets only a success. After a failure a capture goes on, so that no place is lost.
template <class Work, class Deliver>
void HeadSession::run(Work work, Deliver deliver) {
  busy_ = true;
  lane_.run(std::move(work), [this, deliver](const auto& result) {
    busy_ = false;
    result ? deliver(*result) : workspace_.fail(result.error());
    Q_EMIT changed();
  });
  Q_EMIT changed();
}

void HeadSession::stop() {
  lane_.cancel();
  busy_ = false;
  ++scans_;
  if (std::exchange(capture_, std::nullopt)) session_.takeOver({});
  Q_EMIT changed();
}

void HeadSession::startScan() {
  if (!hasHead()) return;
  stop();
  const auto show = [this, number = scans_](const SnapshotPointer& snapshot) {
    QMetaObject::invokeMethod(
        this,
        [=, this] {
          if (number == scans_) session_.takeOver(snapshot);
        },
        Qt::QueuedConnection);
  };
  const auto work = [hardware = hardware(), heads = headsToTry(),
                     settings = workspace_.project().settingsOf<Settings>(tuning()), show](const Progress& progress) {
    return guarded([&] {
      ScanJob job = hardware->scanJob(heads, progress.step(0, 2));
      job.watch = [&](const ScanMoment& moment) {
        show(std::make_shared<const Snapshot>(snapshotOf(moment, job.model, settings)));
        if (hardware->isSimulated()) QThread::msleep(static_cast<unsigned long>(hardware->turn_ms));
      };
      Scan found = orThrow(scan(job, settings, progress.step(1, 2)));
      orThrow(job.cameras.head->turnTo({}, progress));
      return found;
    });
  };
  const Stand stand = on_plan_.cameras() ? Stand::at(*on_plan_.cameras()) : Stand();
  const RunEntry* robot = Stand::of(session_.item()).placed ? nullptr : workspace_.runs().find(source_);
  const bool is_of_run = robot != nullptr && !robot->log.empty();
  run(work, [this, stand, id = is_of_run ? robot->id : RunId(), record = is_of_run ? robot->log.size() - 1 : 0](
                const Scan& found) { finishScan(found, stand, id, record); });
}

void HeadSession::finishScan(const Scan& scan, const Stand& stand, RunId run, size_t record) {
  Snapshot last = *session_.snapshot();
  last.target.reset();
  setScan(last, scan);
  const auto kept = guarded([&] { return stored_.add(scan, stand, run, record, last.simulated); });
  session_.takeOver(std::make_shared<const Snapshot>(std::move(last)), kept.value_or(ItemId::kNone));
  if (!kept) return workspace_.fail(kept.error());
  Q_EMIT workspace_.announced(toQt(fmt::format("The scan found {} landmarks. {} of {} targets were lost on the way.",
                                               scan.landmarks.size(), scan.lost, scan.pursued)));
}

void HeadSession::beginCapture(const Chessboard& board) {
  if (!hasHead()) return;
  stop();
  session_.takeOver({});
  capture_ = Capture{board};
  aim();
}

std::string HeadSession::guidance() const {
  if (!capture_) return {};
  const RunEntry* run = workspace_.runs().find(source_);
  const GazeLimits limits = run != nullptr && run->head ? run->head->limits() : GazeLimits();
  return fmt::format("{}{} of about {} places captured. {}", capture_->complaint, capture_->placements.size(),
                     kGuidedPlaces, describePlace(guidedPlace(limits, capture_->place)));
}

void HeadSession::aim() {
  const auto work = [hardware = hardware(), index = capture_->place,
                     board = capture_->board](const Progress& progress) {
    return guarded([&]() -> SnapshotPointer {
      const ActiveCameras cameras = hardware->cameras(progress);
      const Bearing place = guidedPlace(cameras.head->limits(), index);
      orThrow(cameras.head->turnTo(HeadModel().gazeAt(place.point()), progress));
      // A real camera's live pictures go on by themselves.
      if (!hardware->isSimulated()) return nullptr;
      holdBoard(*hardware->simulated, place, board, index);
      Snapshot snapshot{.simulated = true};
      snapshot.setPictures(cameras.grab(progress));
      return std::make_shared<const Snapshot>(std::move(snapshot));
    });
  };
  run(work, [this](const SnapshotPointer& view) {
    if (view) session_.takeOver(view);
  });
}

void HeadSession::skipPlace() {
  if (!capture_) return;
  ++capture_->place;
  capture_->complaint.clear();
  aim();
}

void HeadSession::capture() {
  if (!capture_ || isBusy()) return;
  const auto work = [hardware = hardware(), index = capture_->place,
                     board = capture_->board](const Progress& progress) {
    const ActiveCameras cameras = hardware->cameras(progress);
    return Result<Result<Placement>>(
        tl::in_place, capturePlacement(cameras, guidedPlace(cameras.head->limits(), index), board, index, progress));
  };
  run(work, [this](const Result<Placement>& placement) {
    if (placement) {
      capture_->placements.push_back(*placement);
      return skipPlace();
    }
    capture_->complaint = fmt::format("Not captured: {}. ", placement.error().what());
    aim();
  });
}

void HeadSession::finishCapture() {
  if (!capture_ || isBusy()) return;
  const Result<Path> folder = workspace_.storage().newDataFolder("head");
  if (!folder) return workspace_.fail(folder.error());
  const auto work = [capture = *capture_, simulated = source_ == kSimulatedKoala,
                     folder = *folder](const Progress& progress) {
    return guarded([&] {
      HeadCalibration made = orThrow(calibrateHead(capture.placements, capture.board, progress.step(0, 2)));
      made.model.simulated = simulated;
      orThrow(saveHeadCalibration(made, orThrow(DistanceNet::train(made.samples, progress.step(1, 2))), folder));
      return made;
    });
  };
  run(work, [this, folder = *folder](const HeadCalibration& made) {
    stop();
    Item item = headItem(folder / "head.json");
    item.name = made.model.simulated ? "Koala (simulated)" : session_.item().name;
    workspace_.addAndChoose(item);
    const auto& [left, right] = made.model.cameras;
    Q_EMIT workspace_.announced(toQt(fmt::format(
        "Calibrated to {:.2f} px. The baseline is {:.4g} m, and the pans' zeros are at {:.2f}° and {:.2f}°.",
        made.rms_px, made.model.baseline_m, degrees(left.pan_zero_rad), degrees(right.pan_zero_rad))));
  });
}

}  // namespace cairn::stereo
