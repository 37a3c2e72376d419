#include "core/formats/route/drive_files.h"

#include "core/formats/log/log_file.h"
#include "core/formats/picture.h"
#include "core/formats/text/table_reader.h"
#include "core/locate/steps.h"
#include "core/omni/camera/adaptation.h"
#include "core/route/forward/forward_view.h"
#include "core/route/view_maker.h"

namespace cairn::route {
namespace {

// Pictures closer together than this tell nothing new, and are not read.
constexpr double kPictureSpacingM = 0.05;
constexpr double kFarthestFromRecordS = 0.5;

struct Shot {
  Path file;
  Path right_file;
  std::optional<size_t> record;
  double time_s = kNoTime;
  std::optional<Pose> odometry;
  std::optional<double> distance_m;
};

size_t recordIn(TableReader& table, size_t column) {
  const double record = table.required({column});
  if (record < 0 || record > 1e9 || record != std::floor(record))
    table.fail(column, "a record is a whole number from 0");
  return static_cast<size_t>(record);
}

std::vector<Shot> readShots(const Path& path) {
  LineReader lines(path);
  TableReader table(lines, [](const Heading& heading) { return heading.stem == "file"; });
  const auto file = table.find({"file"});
  if (!file) table.failInHeader("a table of pictures needs a column `file`");
  const auto right_file = table.find({"right_file"});
  const auto record = table.find({"record"});
  const auto time = table.find({"time"}, Quantity::kTime);
  const auto x = table.find({"x"}, Quantity::kLength);
  const auto y = table.find({"y"}, Quantity::kLength);
  const auto heading = table.find({"heading"}, Quantity::kAngle);
  const auto distance = table.find({"distance"}, Quantity::kLength);
  const std::array gaze = {table.find({"left_pan"}, Quantity::kAngle), table.find({"right_pan"}, Quantity::kAngle),
                           table.find({"tilt"}, Quantity::kAngle)};
  std::vector<Shot> shots;
  while (table.next()) {
    const auto angle_rad = [&](size_t i) { return gaze[i] ? std::fmax(std::abs(table.number(*gaze[i])), 0) : 0; };
    if (!facesAhead({angle_rad(0), angle_rad(1), angle_rad(2)})) continue;
    Shot& shot = shots.emplace_back(Shot{path.parent_path() / table.text(*file)});
    if (right_file && !table.text(*right_file).empty()) shot.right_file = path.parent_path() / table.text(*right_file);
    if (record) shot.record = recordIn(table, *record);
    if (distance) shot.distance_m = table.required(*distance);
    if (time) shot.time_s = table.number(*time);
    if (x && y && heading && !std::isnan(table.number(*x))) {
      shot.odometry = Pose{{table.required(*x), table.required(*y)}, table.required(*heading)};
    }
  }
  return shots;
}

bool listsPictures(const Path& path) {
  const auto has_files = [&] {
    LineReader lines(path);
    const TableReader table(lines, [](const Heading& heading) { return heading.stem == "file"; });
    const auto file = table.find({"file"});
    return file && !table.holdsNumbers(*file);
  };
  return guarded(has_files).value_or(false);
}

std::vector<RecordMark> readMarks(const Path& path) {
  LineReader lines(path);
  TableReader table(lines, [](const Heading& heading) { return heading.stem == "record"; });
  const auto name = table.find({"name"});
  const auto record = table.find({"record"});
  if (!name || !record) table.failInHeader("a table of marks needs the columns `name` and `record`");
  std::vector<RecordMark> marks;
  while (table.next()) marks.push_back({table.text(*name), recordIn(table, *record)});
  return marks;
}

/// Gives each shot its record, and leaves out those that have none or add nothing.
std::vector<Shot> placedIn(const RangeLog& log, const std::vector<Shot>& shots) {
  std::vector<Shot> placed;
  for (Shot shot : shots) {
    if (shot.record && *shot.record >= log.size()) throw Error("the log has no record {}", *shot.record);
    if (!shot.record) {
      if (log.timesS().empty() || std::isnan(shot.time_s)) {
        throw Error("each picture needs a `record`, or a `time_s` on the clock of the log");
      }
      shot.record = nearestIndex(log.timesS(), shot.time_s);
      if (std::abs(log.timesS()[*shot.record] - shot.time_s) > kFarthestFromRecordS) continue;
    }
    const auto pose_of = [&](const Shot& one) { return log.pose(one.record.value()); };
    if (placed.empty() || locate::progressOf(pose_of(placed.back()).toInner(pose_of(shot))) >= kPictureSpacingM)
      placed.push_back(shot);
  }
  if (placed.empty()) throw Error("no picture was taken during the log, with the cameras facing ahead");
  return placed;
}

Views& viewsAt(Drive& drive, const Shot& shot) {
  Views& views = drive.views[shot.record.value()];
  // Poses that are far from the log's own are in some other frame.
  const Pose offset = shot.odometry ? drive.log.pose(shot.record.value()).toInner(*shot.odometry) : Pose();
  if (locate::progressOf(offset) < 0.5) views.offset = offset;
  return views;
}

/// What the user says comes before what is known.
omni::Camera cameraFor(std::span<const omni::ImageFile> files, const omni::CameraHint& hint,
                       const std::optional<omni::Camera>& known) {
  if (!known || hint != omni::CameraHint()) return omni::cameraOf(files, hint);
  const cv::Mat first = orThrow(loadPicture(files.front().path));
  return orThrow(omni::adaptedTo(*known, {&first, 1}), files.front().name());
}

void addPanoramas(Drive& drive, const std::vector<Shot>& shots, const omni::CameraHint& hint, const Cameras& known,
                  const Progress& progress) {
  std::vector<omni::ImageFile> files;
  files.reserve(shots.size());
  for (const Shot& shot : shots) files.push_back({shot.file});
  const omni::Camera camera = cameraFor(files, hint, known.omni);
  const SkylineMaker maker(camera);
  std::vector<Result<Skyline>> skylines(files.size());
  omni::readImages(files, progress, [&](size_t i, const Result<cv::Mat>& image) {
    skylines[i] = guarded([&] {
      const cv::Mat picture = orThrow(image);
      if (picture.size() == camera.image_size) return orThrow(maker.skylineOf(picture), files[i].name());
      return orThrow(ViewMaker({.omni = camera}).viewsOf(picture), files[i].name()).skyline;
    });
  });
  for (const Result<Skyline>& skyline : skylines) orThrow(skyline);
  for (size_t i = 0; i < shots.size(); ++i) viewsAt(drive, shots[i]).skyline = *skylines[i];
  drive.cameras.omni = camera;
}

void addForwardViews(Drive& drive, const std::vector<Shot>& shots, const ForwardCamera& camera,
                     const Progress& progress) {
  std::vector<omni::ImageFile> files;
  files.reserve(shots.size());
  for (const Shot& shot : shots) files.push_back({shot.file});
  std::vector<Result<locate::ForwardView>> views(files.size());
  omni::readImages(files, progress,
                   [&](size_t i, const Result<cv::Mat>& image) { views[i] = image.map(forwardViewOf); });
  for (const auto& view : views) {
    if (!view) throw Error(view.error());
  }
  for (size_t i = 0; i < shots.size(); ++i) viewsAt(drive, shots[i]).ahead = std::move(*views[i]);
  drive.cameras.ahead = camera;
}

void addPairs(Drive& drive, const std::vector<Shot>& shots, const stereo::StereoRig& rig, const Progress& progress) {
  rig.checkUnit();
  ViewMaker maker({.stereo = rig});
  // A single pair may fail its checks, as before a blank wall.
  std::optional<Error> failure;
  bool found = false;
  for (size_t i = 0; i < shots.size(); ++i) {
    const auto views = maker.viewsOf(orThrow(loadPicture(shots[i].file)), orThrow(loadPicture(shots[i].right_file)));
    if (views) viewsAt(drive, shots[i]).beacons = views->beacons;
    if (!views) failure = Error("{}: {}", shots[i].file.string(), views.error().what());
    found = found || views.has_value();
    progress.report(static_cast<double>(i) / static_cast<double>(shots.size()));
  }
  if (!found && failure) throw Error(*failure);
  drive.cameras.stereo = rig;
}

void addPictures(Drive& drive, const Path& table, std::vector<Shot> shots, const DriveFiles& files,
                 const Progress& progress) {
  shots = orThrow(guarded([&] { return placedIn(drive.log, shots); }), table.string());
  Cameras known = orThrow(camerasOfRecording(table.parent_path())).completedBy(files.taught);
  if (shots.front().right_file.empty() && !files.gives_panoramas && (files.looks_ahead || known.ahead)) {
    const cv::Size size = orThrow(loadPicture(shots.front().file)).size();
    if (files.looks_ahead || looksAhead(known, size))
      return addForwardViews(drive, shots, {size, known.ahead.value_or(ForwardCamera()).field_of_view_rad}, progress);
  }
  if (!drive.log.hasPoses()) {
    throw Error(
        "{}: panoramas and pairs can only be used with a log that has headings; only the pictures of a camera that "
        "looks ahead need none",
        table.string());
  }
  if (shots.front().right_file.empty()) {
    omni::CameraHint hint = omni::CameraHint::besides(table);
    hint.gives_panoramas = files.gives_panoramas;
    return addPanoramas(drive, shots, hint, known, progress);
  }
  const Path beside = table.parent_path() / "calibration.json";
  if (files.rig || isPresent(beside)) known.stereo = files.rig ? *files.rig : orThrow(stereo::loadRig(beside));
  if (!known.stereo) throw Error("{}: stereo pairs need the cameras' calibration", table.string());
  addPairs(drive, shots, *known.stereo, progress);
}

LoadedDrive driveOfPictures(const DriveFiles& files, const Progress& progress) {
  std::vector<Shot> shots = readShots(files.log);
  LoadedDrive loaded;
  for (Shot& shot : shots) {
    const bool has_poses = shots.front().odometry.has_value();
    if (has_poses ? !shot.odometry : !shot.distance_m)
      throw Error("{}: without a range log, each picture needs x_m, y_m and heading_deg, or distance_m",
                  files.log.string());
    shot.record = loaded.drive.log.size();
    has_poses ? loaded.drive.log.append({}, *shot.odometry, shot.time_s)
              : loaded.drive.log.append({}, *shot.distance_m, shot.time_s);
  }
  if (shots.empty()) throw Error("{}: the table lists no pictures", files.log.string());
  addPictures(loaded.drive, files.log, shots, files, progress);
  return loaded;
}

}  // namespace

Result<LoadedDrive> loadDrive(const DriveFiles& files, const RangeLog& log, const Progress& progress) {
  return guarded([&] {
    LoadedDrive loaded{{log}};
    for (const Path& table : files.pictures) addPictures(loaded.drive, table, readShots(table), files, progress);
    const Path folder = files.log.filename() == "ranges.csv" ? files.log.parent_path() : files.log;
    if (isPresent(folder / "marks.csv")) loaded.marks = readMarks(folder / "marks.csv");
    for (const Path& table : {folder / "frames.csv", folder / "images.csv"}) {
      if (!files.pictures.empty() || !isPresent(table)) continue;
      // Nobody asked for these, and they may be of a plain camera.
      const auto added = guarded([&] { addPictures(loaded.drive, table, readShots(table), files, progress); });
      if (!added)
        loaded.notes.push_back(fmt::format("the recording's pictures are not used: {}", added.error().what()));
    }
    return loaded;
  });
}

Result<LoadedDrive> loadDrive(const DriveFiles& files, const Progress& progress) {
  return guarded([&] {
    if (files.log.has_extension() && listsPictures(files.log)) return driveOfPictures(files, progress);
    const LoadedLog log = orThrow(loadLog(files.log, files.options, progress.step(0, 2)));
    LoadedDrive loaded = orThrow(loadDrive(files, log.log, progress.step(1, 2)));
    loaded.notes.insert(loaded.notes.begin(), log.notes.begin(), log.notes.end());
    return loaded;
  });
}

}  // namespace cairn::route
