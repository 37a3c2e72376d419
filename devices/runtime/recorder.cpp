#include "devices/runtime/recorder.h"

#include <QBuffer>

#include "core/common/parallel.h"
#include "core/formats/log/log_file.h"
#include "core/formats/picture.h"

namespace cairn::devices {
namespace {

constexpr std::chrono::milliseconds kBetweenWrites(250);
constexpr size_t kMostWaitingBytes = size_t{512} << 20;
// More than this takes so long to pack that a kill could lose over a second. It is written as it is.
constexpr size_t kMostPackedBytes = size_t{4} << 20;
constexpr size_t kBatchBytes = size_t{16} << 20;
constexpr std::chrono::seconds kLongestLastSave(3);
// For PNG, which loses nothing at any quality, this is the quickest packing that still packs.
constexpr int kQuickPng = 85;

size_t bytesOf(const LiveFrame& frame) {
  return frame.picture.total() * frame.picture.elemSize() + frame.right.total() * frame.right.elemSize();
}

std::string asPng(const cv::Mat& picture) {
  QBuffer packed;
  if (!toImage(picture).save(&packed, "PNG", kQuickPng)) throw Error("a picture cannot be packed");
  return packed.data().toStdString();
}

// Qt's writer converts each pixel twice, where a copy will do.
std::string asPpm(const cv::Mat& picture) {
  std::string bytes = fmt::format("P{}\n{} {}\n255\n", picture.channels() == 1 ? 5 : 6, picture.cols, picture.rows);
  bytes.reserve(bytes.size() + picture.total() * picture.elemSize());
  for (int row = 0; row < picture.rows; ++row)
    bytes.append(picture.ptr<char>(row), static_cast<size_t>(picture.cols) * picture.elemSize());
  return bytes;
}

Table::Row rowOf(const LiveFrame& frame, const std::string& file, const std::string& right_file) {
  const double none = std::nan("");
  const Pose pose = frame.odometry.value_or(Pose{{none, none}, none});
  const Gaze gaze = frame.gaze.value_or(Gaze{none, none, none});
  return {file,
          pose.position.x_m,
          pose.position.y_m,
          degrees(pose.heading_rad),
          frame.time_s,
          right_file,
          right_file.empty() ? none : frame.skew_s,
          degrees(gaze.left_pan_rad),
          degrees(gaze.right_pan_rad),
          degrees(gaze.tilt_rad)};
}

}  // namespace

Recorder::Recorder(Path folder, LogSource source)
    : folder_(std::move(folder)),
      source_(std::move(source)),
      ranges_(folder_ / "ranges.csv"),
      marks_(folder_ / "marks.csv"),
      samples_(folder_ / "samples.csv"),
      frames_(folder_ / "frames.csv"),
      images_(folder_ / "images.csv") {
  for (const char* name : {"ranges.csv", "marks.csv", "samples.csv", "frames.csv", "images.csv", "pictures"}) {
    if (isPresent(folder_ / name)) throw Error("{} already holds a recording; choose another folder", folder_.string());
  }
  orThrow(makeFolder(folder_));
  orThrow(JsonWriter(kFormat).save(folder_ / "recording.json"));
  ranges_thread_ = std::thread([this] { keepRanges(); });
  pictures_thread_ = std::thread([this] { keepPictures(); });
  last_save_.emplace(LastAction::Step::kSave, [this] {
    flushRanges();
    awaitPictures();
  });
}

Recorder::~Recorder() { [[maybe_unused]] const auto finished = finish(); }

Result<void> Recorder::finish() {
  {
    const std::scoped_lock lock(mutex_);
    finishing_ = true;
    wake_.notify_all();
  }
  for (std::thread* thread : {&ranges_thread_, &pictures_thread_}) {
    if (thread->joinable()) thread->join();
  }
  last_save_.reset();
  if (const std::string cause = failure(); !cause.empty()) return tl::unexpected(Error("{}", cause));
  return {};
}

void Recorder::describe(const JsonWriter& description) {
  const std::scoped_lock lock(mutex_);
  notes_.description = description;
}

void Recorder::addMark(size_t record, std::string name) {
  const std::scoped_lock lock(mutex_);
  notes_.marks.emplace_back(record, std::move(name));
}

void Recorder::addSample(size_t record) {
  const std::scoped_lock lock(mutex_);
  notes_.samples.push_back(record);
}

void Recorder::addFrame(Album album, LiveFrame frame) {
  std::unique_lock lock(mutex_);
  if (finishing_) return;
  waiting_bytes_ += bytesOf(frame);
  ++frames_added_;
  if (frame.cameras) notes_.cameras = frame.cameras->sizedFor(frame.picture.size()).completedBy(notes_.cameras);
  waiting_.emplace_back(album, std::move(frame));
  wake_.notify_all();
  if (waiting_bytes_ < kMostWaitingBytes) return;
  lock.unlock();
  fail("pictures come faster than they can be written; lower the camera's size or rate");
}

std::string Recorder::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

void Recorder::fail(const std::string& cause) {
  const std::scoped_lock lock(mutex_);
  if (failure_.empty()) failure_ = cause;
  finishing_ = true;
  wake_.notify_all();
}

void Recorder::keepRanges() {
  flushRanges();
  for (bool last = false; !last;) {
    {
      std::unique_lock lock(mutex_);
      last = wake_.wait_for(lock, kBetweenWrites, [&] { return finishing_; });
    }
    flushRanges();
  }
}

void Recorder::flushRanges() {
  const std::scoped_lock writing(ranges_mutex_);
  std::unique_lock lock(mutex_);
  const Notes notes = std::exchange(notes_, {});
  lock.unlock();
  if (const auto wrote = guarded([&] { writeRanges(source_(), notes); }); !wrote) fail(wrote.error().what());
}

void Recorder::writeRanges(const RangeLog& log, const Notes& notes) {
  if (notes.description) orThrow(notes.description->save(folder_ / "recording.json"));
  if (!written_.empty() && !log.isSameRun(written_))
    throw Error("the robot's sensors have changed, which begins a new run");
  const Cameras cameras = written_cameras_.completedBy(notes.cameras);
  if (cameras != written_cameras_) writeSensors(cameras);
  if (log.empty()) return;
  const Table table = toTable(log);
  if (const size_t written = std::exchange(written_, log).size(); written > 0) {
    ranges_.append(table, written);
  } else {
    orThrow(saveLog(log, folder_ / "ranges.csv"));
    if (!cameras.empty()) writeSensors(cameras);
  }

  std::vector<Table::Row> marks;
  for (const auto& [record, name] : notes.marks) {
    if (record >= log.size()) continue;
    const Point place = log.pose(record).position;
    marks.push_back({name, record, log.timesS()[record], place.x_m, place.y_m});
  }
  marks_.append(Table::of({"name", "record", "time_s", "x_m", "y_m"}, marks));
  std::vector<Table::Row> samples;
  for (const size_t record : notes.samples) {
    if (record < log.size()) samples.push_back(table.row(record));
  }
  if (!samples.empty() && !isPresent(folder_ / "samples.rig.json")) {
    orThrow(writeFile(folder_ / "samples.rig.json", orThrow(readFile(folder_ / "ranges.rig.json", kMostWaitingBytes))));
  }
  samples_.append(Table::of(table.columns, samples));
}

void Recorder::writeSensors(const Cameras& cameras) {
  const Path file = sensorsFileIn(folder_, !written_.empty());
  orThrow(saveSensors({written_.empty() ? Rig() : orThrow(loadLayout(file.string())), cameras}, file));
  written_cameras_ = cameras;
  std::error_code ignored;
  if (!written_.empty()) std::filesystem::remove(sensorsFileIn(folder_, false), ignored);
}

void Recorder::keepPictures() {
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [&] { return finishing_ || !waiting_.empty(); });
    if (waiting_.empty()) return;
    std::deque<std::pair<Album, LiveFrame>> frames;
    size_t batch_bytes = 0;
    for (; !waiting_.empty() && batch_bytes < kBatchBytes; waiting_.pop_front()) {
      batch_bytes += bytesOf(waiting_.front().second);
      frames.push_back(std::move(waiting_.front()));
    }
    waiting_bytes_ -= batch_bytes;
    lock.unlock();
    const auto wrote = guarded([&] { writePictures(frames, batch_bytes <= kMostPackedBytes); });
    if (!wrote) return fail(wrote.error().what());
    lock.lock();
    frames_written_ += frames.size();
    wake_.notify_all();
  }
}

void Recorder::awaitPictures() {
  std::unique_lock lock(mutex_);
  wake_.wait_for(lock, kLongestLastSave,
                 [this, added = frames_added_] { return frames_written_ >= added || !failure_.empty(); });
}

// A row is written only after its pictures, so a table never names a file that is missing.
void Recorder::writePictures(const std::deque<std::pair<Album, LiveFrame>>& frames, bool pack) {
  const std::string_view ending = pack ? "png" : "ppm";
  std::vector<std::pair<cv::Mat, std::string>> files;
  std::map<Album, std::vector<Table::Row>> rows;
  for (const auto& [album, frame] : frames) {
    const bool pair = !frame.right.empty();
    const std::string file = fmt::format("pictures/{}{:06}.{}", pair ? "left/" : "", ++picture_count_, ending);
    const std::string right_file = pair ? fmt::format("pictures/right/{:06}.{}", picture_count_, ending) : "";
    files.emplace_back(frame.picture, file);
    if (pair) files.emplace_back(frame.right, right_file);
    rows[album].push_back(rowOf(frame, file, right_file));
  }
  parallelFor(files.size(), {}, [&](size_t i, const Progress&) {
    const auto& [picture, file] = files[i];
    orThrow(makeFolder((folder_ / file).parent_path()));
    orThrow(writeFile(folder_ / file, pack ? asPng(picture) : asPpm(picture)));
  });
  const std::vector<std::string> columns = {"file",       "x_m",    "y_m",          "heading_deg",   "time_s",
                                            "right_file", "skew_s", "left_pan_deg", "right_pan_deg", "tilt_deg"};
  frames_.append(Table::of(columns, rows[Album::kFrames]));
  images_.append(Table::of(columns, rows[Album::kImages]));
}

}  // namespace cairn::devices
