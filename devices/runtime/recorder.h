#pragma once

#include <deque>
#include <thread>

#include "core/common/frame_feed.h"
#include "core/common/json.h"
#include "core/common/range_log.h"
#include "core/common/sensor_suite.h"
#include "devices/runtime/growing_table.h"
#include "devices/safety/last_stop.h"

namespace cairn::devices {

/// Writes a live run to a folder of plain files, from threads of its own, so that neither a frozen window nor slow
/// pictures hold up the ranges. It drops nothing: if it cannot go on, it ends and says why.
/// May be used from any thread.
class Recorder {
 public:
  /// A file of pictures: every frame of the camera, or those that a procedure took.
  enum class Album { kFrames, kImages };
  /// Gives the newest snapshot of the run.
  using LogSource = std::function<RangeLog()>;

  static constexpr FileFormat kFormat{"cairn-recording", 1};

  /// Records the run from its first record on, so that it replays as it ran. A folder that holds a recording is
  /// refused. Throws Error.
  Recorder(Path folder, LogSource source);
  ~Recorder();

  [[nodiscard]] const Path& folder() const { return folder_; }
  void describe(const JsonWriter& description);
  void addMark(size_t record, std::string name);
  /// A record that was taken at a standstill, on purpose.
  void addSample(size_t record);
  void addFrame(Album album, LiveFrame frame);

  /// Why it has ended by itself; empty while it runs.
  [[nodiscard]] std::string failure() const;
  /// Writes all that is left.
  [[nodiscard]] Result<void> finish();

 private:
  struct Notes {
    std::optional<JsonWriter> description;
    std::vector<std::pair<size_t, std::string>> marks;
    std::vector<size_t> samples;
    Cameras cameras;
  };

  void fail(const std::string& cause);
  void keepRanges();
  void flushRanges();
  void writeRanges(const RangeLog& log, const Notes& notes);
  void writeSensors(const Cameras& cameras);
  void keepPictures();
  void awaitPictures();
  void writePictures(const std::deque<std::pair<Album, LiveFrame>>& frames, bool pack);

  const Path folder_;
  const LogSource source_;

  mutable std::mutex mutex_;
  std::condition_variable wake_;
  bool finishing_ = false;
  std::string failure_;
  Notes notes_;
  std::deque<std::pair<Album, LiveFrame>> waiting_;
  size_t waiting_bytes_ = 0;
  size_t frames_added_ = 0;
  size_t frames_written_ = 0;

  std::mutex ranges_mutex_;
  RangeLog written_;
  Cameras written_cameras_;
  GrowingTable ranges_;
  GrowingTable marks_;
  GrowingTable samples_;
  GrowingTable frames_;
  GrowingTable images_;
  size_t picture_count_ = 0;

  std::thread ranges_thread_;
  std::thread pictures_thread_;
  std::optional<LastAction> last_save_;
};

}  // namespace cairn::devices
