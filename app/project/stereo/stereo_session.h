#pragma once

#include "app/project/derived.h"
#include "app/project/stereo/pair_worker.h"
#include "app/project/stereo/stored_scans.h"

namespace cairn::stereo {

/// Stands for the simulated Koala among the sources; live runs count down from -1 and never get this far.
inline constexpr ItemId kSimulatedKoala{-1'000'000'000};

/// Which cameras the Stereo page looks through, and what it sees there.
class StereoSession : public QObject {
  Q_OBJECT

 public:
  struct Source {
    ItemId id;
    std::string name;
  };

  StereoSession(Workspace& workspace, const StoredScans& scans);

  /// The project's pairs and scans, the live robots that have two cameras, and last the simulated Koala.
  [[nodiscard]] std::vector<Source> sources() const;
  /// kNone if there is nothing to show.
  [[nodiscard]] ItemId source() const { return source_; }
  void setSource(ItemId id);
  /// The source's files and options. Those of a live robot are not saved.
  [[nodiscard]] const Item& item() const;
  /// One undo step, for a source in the project.
  void editItem(const QString& what, const std::function<void(Item&)>& change);
  /// The item whose place on the plan is that of the landmarks on show.
  [[nodiscard]] const Item& placedItem() const;
  void place(const std::string& name, const Value& value);
  /// Without a source, it waits for the next one.
  void useCalibration(const Path& file);
  Path takeWaitingCalibration() { return std::exchange(waiting_calibration_, {}); }
  /// Calibrates from the source's pairs, writes `file`, and uses it.
  void calibrateRig(const Chessboard& board, const Path& file);
  /// How well calibrateRig() went, while its result is in use; otherwise empty.
  [[nodiscard]] std::string calibrationReport() const;
  /// For a source that has no calibration: the one that the project used last, if any.
  [[nodiscard]] Path spareCalibration() const;
  /// Adds a simulated pair of the office.
  void startDemo();

  /// Never null.
  [[nodiscard]] const SnapshotPointer& snapshot() const { return snapshot_; }
  /// Shows this instead of the source's own pairs until it is called with null, as during a scan.
  /// `kept_as` is the item that a finished scan has become.
  void takeOver(SnapshotPointer snapshot, ItemId kept_as = ItemId::kNone);
  [[nodiscard]] bool isTakenOver() const { return taken_over_ != nullptr; }
  [[nodiscard]] Cursor& cursor() { return cursor_; }
  [[nodiscard]] uint64_t droppedFrames() const { return frame_cursor_.dropped(); }

  /// These three show the fields at work on the present pair, from rest. A live picture stands still meanwhile.
  void stepFields();
  void runFields(bool running);
  void leaveFields();
  [[nodiscard]] bool isWatchingFields() const { return field_steps_.has_value(); }
  [[nodiscard]] bool areFieldsRunning() const { return field_ticks_.isActive(); }

 Q_SIGNALS:
  /// Which sources there are, which is shown, or its options.
  void sourceChanged();
  void snapshotChanged();

 private:
  [[nodiscard]] const RunEntry* liveRun() const;
  void followSources();
  void takeLiveFrame();
  [[nodiscard]] std::optional<PairRequest> gather() const;
  void request() { workspace_.jobs().refresh(Pace::kKeepUp); }
  void showNewest();

  Workspace& workspace_;
  const StoredScans& scans_;
  ItemId source_ = ItemId::kNone;
  /// Live robots that have been seen, with their calibrations.
  std::map<ItemId, Item> unsaved_items_;
  Path waiting_calibration_;
  /// By the file that was written.
  std::map<Path, std::string> reports_;
  std::shared_ptr<const LiveFrame> live_frame_;
  FrameCursor frame_cursor_;
  std::optional<int> field_steps_;
  SnapshotPointer snapshot_ = std::make_shared<const Snapshot>();
  SnapshotPointer taken_over_;
  ItemId kept_as_ = ItemId::kNone;
  Cursor cursor_;
  QTimer live_ticks_;
  QTimer field_ticks_;
  std::shared_ptr<PairWorker> worker_ = std::make_shared<PairWorker>();
  Derived<PairRequest, Snapshot> found_;
};

}  // namespace cairn::stereo
