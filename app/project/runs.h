#pragma once

#include "app/project/cursor.h"
#include "app/project/item_loader.h"
#include "core/formats/log/log_file.h"

namespace cairn {

class FrameFeed;
class PanTiltHead;

/// Reads the log of a run item. Its options are those of LogOptions; a file with the role "layout" is its layout.
[[nodiscard]] Result<LoadedLog> loadRun(const Item& item, const Progress& progress = {});
/// The item for a log that is to be read with these options.
Item runItem(const Path& file, Values options = {});
/// The options that runItem() was given.
Values logValuesOf(const Item& item);

/// A range log as the pages see it, whether from a file or from a robot.
struct RunEntry {
  RunId id;
  std::string name;
  bool shown = true;
  /// Empty while it loads, and after a failure.
  RangeLog log;
  std::string failure;
  /// How it was read, and what is suspect in it.
  std::vector<std::string> notes;
  /// A live robot's, if it has them.
  std::shared_ptr<FrameFeed> frames;
  std::shared_ptr<PanTiltHead> head;
  /// From a bag that has a map, or from the localiser of a live robot.
  Column<MapPose> map_poses;

  [[nodiscard]] bool isLive() const { return id < ItemId::kNone; }
  /// Whether it is the same run, however far it has come since.
  [[nodiscard]] bool continues(const RunEntry& earlier) const { return id == earlier.id && log.isSameRun(earlier.log); }
  /// Judged without reading the records.
  bool operator==(const RunEntry& other) const {
    return continues(other) && log.size() == other.log.size() && name == other.name && shown == other.shown &&
           map_poses.continues(other.map_poses) && map_poses.size() == other.map_poses.size();
  }
};

/// The project's runs and the live ones, the one that is being looked at, and the cursor in it.
class Runs : public QObject {
  Q_OBJECT

 public:
  Runs(Document& document, Jobs& jobs);

  [[nodiscard]] const std::vector<RunEntry>& all() const { return entries_; }
  /// Null if there is none.
  [[nodiscard]] const RunEntry* find(ItemId id) const;
  [[nodiscard]] const RunEntry* current() const { return find(current_); }
  /// Null also while it has no records.
  [[nodiscard]] const RunEntry* currentWithRecords() const;
  /// The ticked ones and the current one, if they have records.
  [[nodiscard]] std::vector<RunEntry> inUse() const;
  /// Null unless the item is a run that has loaded from the files that it names now.
  [[nodiscard]] const RangeLog* logOf(const Item& item) const {
    return loader_.find(&item) != nullptr ? &loader_.find(&item)->log : nullptr;
  }
  void setCurrent(ItemId id);
  /// Counts the current run's records.
  [[nodiscard]] Cursor& cursor() { return cursor_; }
  void reload(ItemId id) { loader_.reload(id); }

  /// Becomes the current run. It is not saved: a recording is.
  RunId addLive(std::string name, std::shared_ptr<FrameFeed> frames = {}, std::shared_ptr<PanTiltHead> head = {});
  /// Hands over the newest snapshot, as often as the window should redraw.
  void publish(ItemId id, const RangeLog& log);
  /// Says where a live run lies on the current plan.
  void place(ItemId id, const Column<MapPose>& map_poses);
  /// For cameras and heads that come or go while the run lasts.
  void setDevices(ItemId id, std::shared_ptr<FrameFeed> frames, std::shared_ptr<PanTiltHead> head);
  void removeLive(ItemId id);

 Q_SIGNALS:
  /// Anything but growth: which runs there are, their state, or which is current.
  void changed();
  void grew();
  /// Anyone may emit this, to have the robot's place in the current run marked.
  void markRequested();

 private:
  void gather();
  void updateCursor();

  Jobs& jobs_;
  std::vector<RunEntry> live_;
  std::vector<RunEntry> entries_;
  RunId current_;
  int live_count_ = 0;
  Cursor cursor_;
  ItemLoader<LoadedLog> loader_;
};

}  // namespace cairn
