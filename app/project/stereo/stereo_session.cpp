#include "app/project/stereo/stereo_session.h"

#include "app/experiments/stereo/simulation.h"
#include "core/formats/text/qt_text.h"
#include "core/stereo/tuning.h"

namespace cairn::stereo {
namespace {

constexpr int kLiveTickMs = 30;
/// Slow enough to see a bump of activity grow.
constexpr int kFieldTickMs = 60;

bool hasTwoCameras(const RunEntry& run) {
  const std::optional<LiveFrame> frame = run.frames ? run.frames->newest() : std::nullopt;
  return frame && !frame->right.empty();
}

}  // namespace

StereoSession::StereoSession(Workspace& workspace, const StoredScans& scans)
    : workspace_(workspace),
      scans_(scans),
      found_(
          workspace.jobs(), "Finding stereo landmarks", [this] { return gather(); },
          [](const PairRequest& request, const Snapshot*, const Progress& progress) {
            return request.worker->work(request, progress);
          },
          [this] { showNewest(); }) {
  connect(&workspace.document(), &Document::replaced, this, [this] { setSource(ItemId::kNone); });
  connect(&workspace.document(), &Document::changed, this, &StereoSession::followSources);
  connect(&workspace.runs(), &Runs::changed, this, &StereoSession::followSources);
  connect(&workspace, &Workspace::itemChosen, this, [this](ItemId id) {
    const Item* item = workspace_.project().find(id);
    if (item != nullptr && (item->kind == kPairsKind || item->kind == kScanKind)) setSource(id);
    if (item != nullptr && item->kind == kHeadKind && liveRun() == nullptr) setSource(kSimulatedKoala);
  });
  connect(&scans_, &StoredScans::changed, this, &StereoSession::showNewest);
  connect(&cursor_, &Cursor::moved, this, &StereoSession::request);
  live_ticks_.setInterval(kLiveTickMs);
  connect(&live_ticks_, &QTimer::timeout, this, &StereoSession::takeLiveFrame);
  field_ticks_.setInterval(kFieldTickMs);
  connect(&field_ticks_, &QTimer::timeout, this, [this] {
    if (!found_.isBusy()) stepFields();
  });
  followSources();
}

std::vector<StereoSession::Source> StereoSession::sources() const {
  std::vector<Source> all;
  for (const char* kind : {kPairsKind, kScanKind}) {
    for (const Item& item : workspace_.project().itemsOf(kind)) all.push_back({item.id, item.name});
  }
  for (const RunEntry& run : workspace_.runs().all()) {
    if (run.frames && unsaved_items_.contains(run.id)) all.push_back({run.id, run.name});
  }
  all.push_back({kSimulatedKoala, "Office Koala (simulated)"});
  return all;
}

const RunEntry* StereoSession::liveRun() const {
  const RunEntry* run = source_ < ItemId::kNone ? workspace_.runs().find(source_) : nullptr;
  return run != nullptr && run->frames ? run : nullptr;
}

const Item& StereoSession::item() const {
  static const Item kNoItem;
  if (const Item* saved = workspace_.project().find(source_)) return *saved;
  return unsaved_items_.contains(source_) ? unsaved_items_.at(source_) : kNoItem;
}

void StereoSession::followSources() {
  const auto& runs = workspace_.runs().all();
  if (std::ranges::any_of(runs, [](const RunEntry& run) { return run.frames != nullptr; })) {
    if (!live_ticks_.isActive()) live_ticks_.start();
  } else {
    live_ticks_.stop();
  }
  if (std::ranges::count(sources(), source_, &Source::id) == 0) {
    const Item* chosen = workspace_.chosen(kPairsKind);
    if (chosen == nullptr) chosen = workspace_.chosen(kScanKind);
    const bool has_head = workspace_.chosen(kHeadKind) != nullptr;
    setSource(chosen != nullptr ? chosen->id : has_head ? kSimulatedKoala : ItemId::kNone);
  }
  request();
  Q_EMIT sourceChanged();
}

void StereoSession::setSource(ItemId id) {
  if (std::exchange(source_, id) == id) return;
  if (id == kSimulatedKoala) unsaved_items_.try_emplace(id, Item{.id = id});
  live_frame_.reset();
  frame_cursor_ = {};
  field_steps_.reset();
  field_ticks_.stop();
  taken_over_.reset();
  request();
  showNewest();
  Q_EMIT sourceChanged();
}

void StereoSession::editItem(const QString& what, const std::function<void(Item&)>& change) {
  if (unsaved_items_.contains(source_)) {
    change(unsaved_items_.at(source_));
    followSources();
  } else if (source_ != ItemId::kNone) {
    workspace_.document().edit(what, [&](Project& project) { change(*project.find(source_)); });
  }
}

const Item& StereoSession::placedItem() const {
  const Item* scan = taken_over_ ? workspace_.project().find(kept_as_) : nullptr;
  return scan != nullptr ? *scan : item();
}

void StereoSession::place(const std::string& name, const Value& value) {
  const auto change = [&](Item& item) {
    item.options[name] = value;
    // A place that was typed no longer follows the run.
    if (name != "placed") item.made_from = {};
  };
  if (placedItem().id == item().id) return editItem("Place the cameras", change);
  workspace_.document().edit("Place the scan", [&](Project& project) { change(*project.find(kept_as_)); });
}

void StereoSession::useCalibration(const Path& file) {
  if (source_ == ItemId::kNone || source_ == kSimulatedKoala || item().kind == kScanKind) {
    orThrow(loadCalibration(file));
    waiting_calibration_ = file;
    Q_EMIT workspace_.announced(toQt(file.filename()) + " will calibrate the next stereo pair that is opened.");
    return;
  }
  // The file may be new under an old name.
  worker_ = std::make_shared<PairWorker>();
  editItem("Use a calibration", [&](Item& item) {
    item.files["calibration"] = file;
    for (const Parameter& parameter : RigOptions::schema().parameters) item.options.erase(parameter.name);
  });
  request();
}

void StereoSession::calibrateRig(const Chessboard& board, const Path& file) {
  const auto work = [item = item(), board, file](const Progress& progress) {
    PairSource source = orThrow(PairSource::open(item.file("left"), item.file("right")));
    Calibration calibration = orThrow(calibrate(
        source.size(), [&](size_t i) { return orThrow(source.pair(i)); }, board, progress));
    orThrow(saveRig(calibration.rig, file));
    return calibration;
  };
  workspace_.perform("Calibrating the cameras", work, [this, file, id = source_](const Calibration& calibration) {
    reports_[file] =
        fmt::format("Calibrated from {} of {} pairs, to {:.2f} px RMS. Check that the lenses are {:.1f} mm apart.",
                    std::ranges::count(calibration.views, true, &Calibration::View::used), calibration.views.size(),
                    calibration.rms_px, 1000 * calibration.rig.baseline);
    if (id == source_) useCalibration(file);
    Q_EMIT workspace_.announced(toQt(reports_[file]));
  });
}

std::string StereoSession::calibrationReport() const {
  const auto report = reports_.find(item().file("calibration"));
  return report == reports_.end() ? std::string() : report->second;
}

Path StereoSession::spareCalibration() const {
  Path spare;
  if (!item().file("calibration").empty()) return spare;
  for (const Item& pairs : workspace_.project().itemsOf(kPairsKind)) {
    if (const Path file = pairs.file("calibration"); !file.empty()) spare = file;
  }
  return spare;
}

void StereoSession::startDemo() {
  const Path folder = orThrow(workspace_.storage().newDataFolder("office"));
  const auto shoot = [folder](const Progress&) {
    orThrow(writeOfficePair(folder));
    Item item = pairsItem(folder / "left.png", folder / "right.png");
    item.name = "Office (simulated)";
    return item;
  };
  workspace_.perform("Simulating an office", shoot, [this](const Item& item) { workspace_.addAndChoose(item); });
}

void StereoSession::takeLiveFrame() {
  for (const RunEntry& run : workspace_.runs().all()) {
    if (unsaved_items_.contains(run.id) || !hasTwoCameras(run)) continue;
    Item& item = unsaved_items_[run.id] = {.id = run.id, .name = run.name};
    if (const LiveFrame frame = *run.frames->newest(); frame.simulated) {
      const HeadModel twin = twinHeadModel(frame.picture.size());
      item.options = {{"focal", twin.cameras[kLeft].focal_px}, {"baseline", fmt::format("{}m", twin.baseline_m)}};
    } else if (!waiting_calibration_.empty()) {
      item.files["calibration"] = takeWaitingCalibration();
    }
    return setSource(run.id);
  }
  const RunEntry* run = liveRun();
  if (run == nullptr || found_.isBusy() || taken_over_ || (field_steps_ && live_frame_)) return;
  if (auto frame = frame_cursor_.take(*run->frames)) live_frame_ = std::make_shared<const LiveFrame>(std::move(*frame));
  request();
}

std::optional<PairRequest> StereoSession::gather() const {
  if (taken_over_ || (!live_frame_ && item().file("left").empty())) return std::nullopt;
  return PairRequest{
      worker_,     item(), cursor_.position(), live_frame_, workspace_.project().settingsOf<Settings>(tuning()),
      field_steps_};
}

void StereoSession::showNewest() {
  snapshot_ = taken_over_ ? taken_over_ : scans_.snapshotOf(source_);
  if (!snapshot_) snapshot_ = found_.value();
  if (!snapshot_) snapshot_ = std::make_shared<const Snapshot>(Snapshot{.failure = found_.failure()});
  if (const size_t count = snapshot_->frame_count; count != cursor_.sequence().count) {
    cursor_.setSequence({.count = count,
                         .steps_per_s = snapshot_->frames_per_s > 0 ? snapshot_->frames_per_s : 10,
                         .describe = [](size_t frame) { return QString("frame %1").arg(frame); }});
  }
  Q_EMIT snapshotChanged();
}

void StereoSession::takeOver(SnapshotPointer snapshot, ItemId kept_as) {
  field_steps_.reset();
  field_ticks_.stop();
  taken_over_ = std::move(snapshot);
  const bool is_other_item = std::exchange(kept_as_, kept_as) != kept_as;
  request();
  showNewest();
  if (is_other_item) Q_EMIT sourceChanged();
}

void StereoSession::stepFields() {
  field_steps_ = field_steps_.value_or(0) + 1;
  request();
}

void StereoSession::runFields(bool running) {
  if (running) stepFields();
  running ? field_ticks_.start() : field_ticks_.stop();
}

void StereoSession::leaveFields() {
  field_ticks_.stop();
  field_steps_.reset();
  request();
}

}  // namespace cairn::stereo
