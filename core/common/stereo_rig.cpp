#include "core/common/stereo_rig.h"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>

#include "core/common/json.h"

namespace cairn::stereo {
namespace {

bool isFocalLength(double length_px) { return length_px > 1 && length_px < 1e6; }
bool isOffset(double offset_px) { return std::abs(offset_px) < 1e4; }

template <int kRows, int kColumns>
std::vector<double> entriesOf(const cv::Matx<double, kRows, kColumns>& matrix) {
  return {matrix.val, matrix.val + kRows * kColumns};
}

JsonWriter writeLens(const Lens& lens) {
  return JsonWriter()
      .set("camera_matrix", entriesOf(lens.camera))
      .set("fisheye", lens.fisheye)
      .set("distortion", lens.distortion)
      .set("rectification", entriesOf(lens.rotation));
}

Lens readLens(const JsonReader& json) {
  const JsonReader distortion = json["distortion"];
  return {cv::Matx33d(json["camera_matrix"].numbers(9).data()), distortion.numbers(distortion.items().size()),
          json["fisheye"].flag(), cv::Matx33d(json["rectification"].numbers(9).data())};
}

cv::Size readSize(const JsonReader& json) { return {json["width_px"].integer(), json["height_px"].integer()}; }

}  // namespace

void checkRotation(const cv::Matx33d& matrix, std::string_view subject) {
  const bool is_rotation = cv::norm(matrix * matrix.t() - cv::Matx33d::eye()) < 0.01 && cv::determinant(matrix) > 0;
  if (!is_rotation) throw Error("{} is no rotation", subject);
}

void checkLens(const Lens& lens, std::string_view side) {
  if (!isFocalLength(lens.camera(0, 0)) || !isFocalLength(lens.camera(1, 1)) ||
      std::abs(lens.camera(2, 2) - 1) > 1e-6 || lens.camera(2, 0) != 0 || lens.camera(2, 1) != 0) {
    throw Error("the {} camera matrix is not of the form fx 0 cx, 0 fy cy, 0 0 1", side);
  }
  constexpr std::array<size_t, 6> kCounts = {0, 4, 5, 8, 12, 14};
  if (lens.fisheye ? lens.distortion.size() != 4 : std::ranges::count(kCounts, lens.distortion.size()) == 0) {
    throw Error("the {} camera has {} distortion coefficients, and needs {}", side, lens.distortion.size(),
                lens.fisheye ? "4" : "4, 5, 8, 12 or 14");
  }
  checkRotation(lens.rotation, fmt::format("the {} camera's rectification", side));
}

void checkSideBySide(double right_m, double down_m) {
  if (std::abs(down_m) > std::abs(right_m))
    throw Error("the cameras are one above the other, and must be side by side");
  if (right_m < 0)
    throw Error("the cameras are swapped: the calibration puts the right one to the left of the left one");
  if (!(right_m > 0)) throw Error("the baseline is zero: the cameras were not calibrated as a pair");
}

void StereoRig::check() const {
  if (!isFocalLength(focal_px) || !isFocalLength(focal_y_px)) {
    throw Error("the focal length is {} px, and must be from 1 to 1,000,000 px", focal_px);
  }
  checkSideBySide(baseline, 0);
  if (!isOffset(offset_px) || !isOffset(farthest_px)) throw Error("the principal points lie {} px apart", offset_px);
  if (!raw) return;
  checkLens(raw->left, "left");
  checkLens(raw->right, "right");
}

void StereoRig::checkUnit() const {
  if (unit_m) return;
  throw Error(
      "the calibration gives the baseline as {:.4g} without a unit. Give the length of its unit (such as mm, or 25mm "
      "for chessboard squares), or the baseline itself",
      baseline);
}

bool StereoRig::needsRectifying(cv::Size picture) const {
  if (raw && raw->size == picture) return true;
  if (size == picture) return false;
  if (const cv::Size stated = raw && !raw->size.empty() ? raw->size : size; !stated.empty()) {
    const std::string also =
        size.empty() || size == stated ? "" : fmt::format(", or {} x {} once rectified", size.width, size.height);
    throw Error("the calibration is for another size: it is for {} x {}{}, and the pictures are {} x {}", stated.width,
                stated.height, also, picture.width, picture.height);
  }
  // Without a stated size, the principal point still tells: it lies near the middle.
  const std::optional<Spot> middle = raw ? Spot{raw->left.camera(0, 2), raw->left.camera(1, 2)} : centre;
  if (middle &&
      std::max(std::abs(middle->x / picture.width - 0.5), std::abs(middle->y / picture.height - 0.5)) > 0.12) {
    throw Error(
        "the calibration is for another size: its principal point is ({:.0f}, {:.0f}), and the pictures are {} x {}",
        middle->x, middle->y, picture.width, picture.height);
  }
  return raw.has_value();
}

StereoRig readRig(const JsonReader& json) {
  StereoRig rig{.size = readSize(json),
                .focal_px = json["focal_px"].number(),
                .focal_y_px = json["focal_y_px"].number(),
                .offset_px = json["offset_px"].number(),
                .farthest_px = json["farthest_px"].number(),
                .baseline = json["baseline_m"].number(),
                .unit_m = 1};
  if (const auto simulated = json.find("simulated")) rig.simulated = simulated->flag();
  if (const auto centre = json.find("centre_px")) rig.centre = Spot{centre->numbers(2)[0], centre->numbers(2)[1]};
  if (const auto raw = json.find("raw"))
    rig.raw = RawCameras{readSize(*raw), readLens((*raw)["left"]), readLens((*raw)["right"])};
  orThrow(guarded([&] { rig.check(); }), json.where());
  return rig;
}

void writeRig(const StereoRig& rig, JsonWriter& json) {
  rig.checkUnit();
  json.set("width_px", rig.size.width).set("height_px", rig.size.height).set("baseline_m", *rig.baselineM());
  json.set("focal_px", rig.focal_px)
      .set("focal_y_px", rig.focal_y_px)
      .set("offset_px", rig.offset_px)
      .set("farthest_px", rig.farthest_px);
  if (rig.simulated) json.set("simulated", true);
  if (rig.centre) json.set("centre_px", std::vector{rig.centre->x, rig.centre->y});
  if (rig.raw) {
    json.set("raw", JsonWriter()
                        .set("width_px", rig.raw->size.width)
                        .set("height_px", rig.raw->size.height)
                        .set("left", writeLens(rig.raw->left))
                        .set("right", writeLens(rig.raw->right)));
  }
}

}  // namespace cairn::stereo
