#include "core/formats/stereo/calibration_file.h"

#include <opencv2/core.hpp>

#include "core/common/text.h"
#include "core/formats/stereo/calibration_dialects.h"
#include "core/formats/stereo/file_names.h"
#include "core/formats/text/line_reader.h"

namespace cairn::stereo {
namespace {

using Fields = CalibrationFields;

enum class Dialect {
  kNone,
  kCairn,
  kOpenCv,
  kRos,
  kOst,
  kKalibr,
  kKitti,
  kMiddlebury,
  kZed,
  kEuroc,
  kOrbSlam,
  kDepthAi
};

constexpr uintmax_t kLargestCalibrationBytes = 1'000'000;
// Beyond these, the calibration was made in another unit than its format's.
constexpr double kShortestBaselineM = 0.001;
constexpr double kLongestBaselineM = 3;

std::string calibrationText(const Path& path) {
  orThrow(checkReadable(path));
  std::error_code unknown;
  if (std::filesystem::file_size(path, unknown) > kLargestCalibrationBytes) {
    throw Error("{}: a calibration is a file of at most 1 MB", path.string());
  }
  const LineReader lines(path);
  std::string text;
  for (const std::string_view line : lines.preview()) text.append(line).push_back('\n');
  return text;
}

Dialect dialectOf(const std::string& text) {
  const auto holds = [&](std::string_view part) { return text.find(part) != std::string::npos; };
  if (holds(kRigFormatName)) return Dialect::kCairn;
  if (holds("Camera.fx") || holds("Camera1.fx")) return Dialect::kOrbSlam;
  if (holds("\"cameraData\"")) return Dialect::kDepthAi;
  if (holds("T_BS") && holds("intrinsics") && !holds("cam0:")) return Dialect::kEuroc;
  if (holds("opencv-matrix")) return Dialect::kOpenCv;
  if (holds("projection_matrix") && holds("camera_matrix")) return Dialect::kRos;
  if (holds("[image]") && holds("camera matrix")) return Dialect::kOst;
  if (holds("cam0") && holds("intrinsics")) return Dialect::kKalibr;
  if (holds("cam0") && holds("baseline")) return Dialect::kMiddlebury;
  if (holds("P_rect_0") || (holds("P0:") && holds("P1:"))) return Dialect::kKitti;
  if (holds("[LEFT_CAM_") && holds("[STEREO]")) return Dialect::kZed;
  return Dialect::kNone;
}

Fields rosFields(const Path& path, const std::string& text) {
  const std::optional<Path> right = withWordReplaced(path, "left", "right");
  const std::optional<Path> other = right ? right : withWordReplaced(path, "right", "left");
  if (!other || !isPresent(*other)) {
    throw Error("it describes one camera. The two files must lie side by side, with left and right in their names");
  }
  Fields fields;
  fields.add(Fields::fromYaml(text), right ? "left/" : "right/");
  fields.add(orThrow(guarded([&] { return Fields::fromYaml(calibrationText(*other)); }), other->filename().string()),
             right ? "right/" : "left/");
  return fields;
}

Fields openCvFields(const Path& path, const std::string& text) {
  Fields fields = Fields::fromOpenCvStorage(text);
  for (const auto& other :
       {withWordReplaced(path, "intrinsic", "extrinsic"), withWordReplaced(path, "extrinsic", "intrinsic")}) {
    if (other && isPresent(*other)) {
      fields.add(orThrow(guarded([&] { return Fields::fromOpenCvStorage(calibrationText(*other)); }),
                         other->filename().string()));
    }
  }
  return fields;
}

// Each camera has a folder of its own, which holds its sensor.yaml.
Fields eurocFields(const Path& path) {
  const Path folder = absolutePath(path).parent_path();
  Fields fields;
  for (const std::string camera : {"cam0", "cam1"}) {
    const Path file = folder.parent_path() / camera / path.filename();
    if ((folder.filename() != "cam0" && folder.filename() != "cam1") || !isPresent(file)) {
      throw Error("it describes one camera. The two files must lie in the neighbouring folders cam0 and cam1");
    }
    fields.add(orThrow(guarded([&] { return Fields::fromYaml(calibrationText(file)); }), camera), camera + "/");
  }
  return fields;
}

StereoRig foreignRig(const Path& path, const std::string& text, const CalibrationUse& use) {
  switch (dialectOf(text)) {
    case Dialect::kOpenCv:
      return openCvRig(openCvFields(path, text), use);
    case Dialect::kRos:
      return rosRig(rosFields(path, text), use);
    case Dialect::kOst:
      return rosRig(Fields::fromOst(text), use);
    case Dialect::kKalibr:
      return kalibrRig(Fields::fromYaml(text));
    case Dialect::kEuroc:
      return eurocRig(eurocFields(path));
    case Dialect::kKitti:
      return kittiRig(Fields::fromAssignments(text), use.kitti_cameras);
    case Dialect::kMiddlebury:
      return middleburyRig(Fields::fromAssignments(text));
    case Dialect::kOrbSlam:
      return orbSlamRig(Fields::fromYaml(text), use);
    case Dialect::kDepthAi:
      return depthAiRig(Fields::fromYaml(text), use.picture);
    case Dialect::kZed:
      return zedRig(Fields::fromAssignments(text), use.picture);
    default:
      throw Error(
          "it is no stereo calibration of Cairn, OpenCV, ROS, Kalibr, EuRoC, ORB-SLAM, DepthAI, ZED, KITTI or "
          "Middlebury");
  }
}

Dialect dialectOfFile(const Path& path) {
  return guarded([&] { return dialectOf(calibrationText(path)); }).value_or(Dialect::kNone);
}

/// One file of each calibration in a folder. ROS writes ost.txt beside its two YAML files, and those are taken.
std::vector<Path> calibrationsIn(const Path& folder) {
  std::vector<Path> found;
  bool has_yaml = false;
  for (const Path& file : filesIn(folder)) {
    const std::string ending = lowered(file.extension().string());
    if (std::ranges::count(std::array{".yaml", ".yml", ".xml", ".json", ".txt"}, ending) == 0) continue;
    const Dialect dialect = dialectOfFile(file);
    const auto first = dialect == Dialect::kRos ? withWordReplaced(file, "right", "left")
                                                : withWordReplaced(file, "intrinsic", "extrinsic");
    if (dialect != Dialect::kNone && !(first && isPresent(*first))) found.push_back(file);
    has_yaml = has_yaml || dialect == Dialect::kRos;
  }
  if (has_yaml) std::erase_if(found, [](const Path& file) { return dialectOfFile(file) == Dialect::kOst; });
  return found;
}

StereoRig readCalibration(const Path& path, const CalibrationUse& use) {
  if (isFolder(path)) {
    const std::vector<Path> files = calibrationsIn(path);
    if (files.size() != 1) throw Error("{}: it holds {} calibrations; name one file", path.string(), files.size());
    return readCalibration(files[0], use);
  }
  const std::string text = calibrationText(path);
  if (dialectOf(text) == Dialect::kCairn) return orThrow(loadRig(path));
  return orThrow(guarded([&] {
                   StereoRig rig = foreignRig(path, text, use);
                   rig.check();
                   return rig;
                 }),
                 path.string());
}

bool hasWildBaseline(const StereoRig& rig) {
  const double baseline_m = rig.baselineM().value_or(kLongestBaselineM);
  return baseline_m < kShortestBaselineM || baseline_m > kLongestBaselineM;
}

void checkBaseline(const StereoRig& rig, const Path& path) {
  if (!hasWildBaseline(rig) || dialectOfFile(path) == Dialect::kCairn) return;
  throw Error(
      "{}: a baseline of {:.4g} m cannot be right, so the calibration was made in another unit. Give that unit (--unit "
      "mm) or the baseline itself (--baseline)",
      path.empty() ? "camera_info" : path.string(), rig.baselineM().value_or(0));
}

}  // namespace

const Schema<RigOptions>& RigOptions::schema() {
  static const auto kSchema = [] {
    Schema<RigOptions> schema;
    schema.stages = {"Rig"};
    schema.declare(&RigOptions::focal_px,
                   {.name = "focal",
                    .label = "Focal length",
                    .unit = "px",
                    .min = 0,
                    .max = 100'000,
                    .help = "With a baseline, this stands in for a calibration of a rectified pair; 0 is unset."});
    schema.declare(
        &RigOptions::baseline,
        {.name = "baseline",
         .label = "Baseline",
         .help = "The distance between the cameras with its unit, such as 60mm. It overrides a calibration's."});
    schema.declare(&RigOptions::unit, {.name = "unit",
                                       .label = "Unit of the file",
                                       .help = "What 1 means in a calibration that does not say: mm, m, or the side of "
                                               "a chessboard square, such as 25mm."});
    schema.declare(&RigOptions::rectified,
                   {.name = "rectified",
                    .label = "Already rectified",
                    .help = "The pictures have been rectified with this calibration, as ROS's image_rect are."});
    schema.declare(&RigOptions::kitti_cameras,
                   {.name = "kitti-cameras",
                    .label = "KITTI cameras",
                    .choices = {"colour", "grey"},
                    .help = "Which pair of a KITTI calibration took the pictures: 2 and 3, or 0 and 1."});
    return schema;
  }();
  return kSchema;
}

bool isCalibration(const Path& path) {
  if (!isFolder(path)) return dialectOfFile(path) != Dialect::kNone;
  return guarded([&] { return !calibrationsIn(path).empty(); }).value_or(false);
}

Result<StereoRig> loadCalibration(const Path& path, KittiCameras kitti_cameras) {
  return guarded([&] {
    StereoRig rig = readCalibration(path, {.kitti_cameras = kitti_cameras});
    checkBaseline(rig, path);
    return rig;
  });
}

bool servesSeveralSizes(const Path& path) {
  const Dialect dialect = dialectOfFile(path);
  return dialect == Dialect::kZed || dialect == Dialect::kDepthAi;
}

std::optional<double> RigOptions::baselineM() const {
  return baseline.empty() ? std::nullopt : std::optional(orThrow(parseLengthM(baseline), "the baseline"));
}

Result<std::optional<StereoRig>> chooseRig(const Path& path, const RigOptions& options,
                                           const std::optional<StereoRig>& recorded, cv::Size picture) {
  return guarded([&]() -> std::optional<StereoRig> {
    const bool typed = options.focal_px > 0;
    const bool described = !path.empty() || (recorded && !typed);
    if (!described && !typed && options.baseline.empty()) return std::nullopt;
    if (!described && (!typed || options.baseline.empty()))
      throw Error("without a calibration, both the focal length and the baseline are needed");
    if (!path.empty() && typed) throw Error("give a calibration or a focal length, not both");

    StereoRig rig = typed          ? StereoRig{.focal_px = options.focal_px, .focal_y_px = options.focal_px}
                    : path.empty() ? *recorded
                                   : readCalibration(path, {options.kitti_cameras, picture, options.baselineM()});
    if (!options.unit.empty()) {
      if (rig.unit_m && !hasWildBaseline(rig))
        throw Error("the calibration states its own unit; to correct it, give the baseline");
      rig.unit_m = orThrow(parseLengthM(options.unit), "the unit");
    }
    if (const auto baseline_m = options.baselineM()) {
      rig.baseline = *baseline_m;
      rig.unit_m = 1;
    } else {
      checkBaseline(rig, path);
    }
    if (options.rectified) rig.raw.reset();
    rig.check();
    orThrow(guarded([&] { rig.checkUnit(); }), path.string());
    return rig;
  });
}

}  // namespace cairn::stereo
