#include "core/stereo/head/head_model.h"

#include <opencv2/core.hpp>

#include "core/common/json.h"

namespace cairn::stereo {
namespace {

constexpr FileFormat kHeadFormat{"cairn-stereo-head", 1};
constexpr double kAsGoodAsInfiniteM = 1e5;

double sideOf(Eye eye) { return eye == kLeft ? 0.5 : -0.5; }

std::optional<cv::Vec3d> closestApproach(const CameraPose& left, const CameraPose& right,
                                         const TargetCoordinates& seen) {
  const cv::Vec3d a = left.ray(seen.left);
  const cv::Vec3d b = right.ray(seen.right);
  const cv::Vec3d between = right.origin() - left.origin();
  const cv::Vec3d normal = a.cross(b);
  const double along_a = between.cross(b).dot(normal) / normal.dot(normal);
  const double along_b = between.cross(a).dot(normal) / normal.dot(normal);
  const bool converge = along_a > 0 && along_b > 0 && along_a < kAsGoodAsInfiniteM;
  if (!converge) return std::nullopt;
  return 0.5 * (left.origin() + along_a * a + right.origin() + along_b * b);
}

}  // namespace

Bearing Bearing::of(const cv::Vec3d& point_m) {
  return {std::atan2(point_m[1], point_m[0]), std::atan2(point_m[2], std::hypot(point_m[0], point_m[1])),
          cv::norm(point_m)};
}

cv::Vec3d Bearing::point() const {
  const double level_m = distance_m * std::cos(elevation_rad);
  return {level_m * std::cos(azimuth_rad), level_m * std::sin(azimuth_rad), distance_m * std::sin(elevation_rad)};
}

CameraPose::CameraPose(const HeadCamera& camera, cv::Size size, double left_m, double pan_rad, double tilt_rad)
    : camera_(camera), middle_{(size.width - 1) / 2.0, (size.height - 1) / 2.0}, origin_(0, left_m, 0) {
  pan_rad += camera.pan_zero_rad;
  const cv::Vec3d ahead = Bearing{pan_rad, tilt_rad + camera.tilt_zero_rad, 1}.point();
  const cv::Vec3d level(std::sin(pan_rad), -std::cos(pan_rad), 0);
  const cv::Vec3d right = std::cos(camera.roll_rad) * level + std::sin(camera.roll_rad) * ahead.cross(level);
  const cv::Vec3d down = ahead.cross(right);
  axes_ = {right[0], down[0], ahead[0], right[1], down[1], ahead[1], right[2], down[2], ahead[2]};
}

cv::Vec3d CameraPose::ray(Spot pixel) const {
  const double x = (pixel.x - middle_.x) / camera_.focal_px;
  const double y = (pixel.y - middle_.y) / camera_.focal_px;
  const double stretch = 1 + camera_.distortion * (x * x + y * y);
  return cv::normalize(axes_ * cv::Vec3d(stretch * x, stretch * y, 1));
}

Spot CameraPose::project(const cv::Vec3d& point_m) const {
  const cv::Vec3d seen = axes_.t() * (point_m - origin_);
  const double depth_m = std::max(seen[2], 1e-6);
  const Spot ideal{seen[0] / depth_m, seen[1] / depth_m};
  // Newton's method for the share s of the ideal radius r with s (1 + k s^2 r^2) = 1.
  const double bend = std::clamp(camera_.distortion * (ideal.x * ideal.x + ideal.y * ideal.y), -0.14, 1.0);
  double share = 1;
  for (int i = 0; i < 4; ++i) share -= (share * (1 + bend * share * share) - 1) / (1 + 3 * bend * share * share);
  return {middle_.x + camera_.focal_px * share * ideal.x, middle_.y + camera_.focal_px * share * ideal.y};
}

CameraPose HeadModel::pose(Eye eye, const Gaze& gaze) const {
  return {cameras[eye], size, sideOf(eye) * baseline_m, eye == kLeft ? gaze.left_pan_rad : gaze.right_pan_rad,
          gaze.tilt_rad};
}

Gaze HeadModel::gazeAt(const cv::Vec3d& point_m) const {
  const auto from = [&](Eye eye) { return Bearing::of(point_m - cv::Vec3d(0, sideOf(eye) * baseline_m, 0)); };
  return {from(kLeft).azimuth_rad - cameras[kLeft].pan_zero_rad,
          from(kRight).azimuth_rad - cameras[kRight].pan_zero_rad,
          (from(kLeft).elevation_rad - cameras[kLeft].tilt_zero_rad + from(kRight).elevation_rad -
           cameras[kRight].tilt_zero_rad) /
              2};
}

SearchLine HeadModel::searchLine(const Gaze& gaze, Spot left, double nearest_m) const {
  const CameraPose own = pose(kLeft, gaze);
  const auto seen_at = [&](double distance_m) {
    return pose(kRight, gaze).project(own.origin() + distance_m * own.ray(left));
  };
  const Spot far = seen_at(kAsGoodAsInfiniteM);
  const Spot near = seen_at(nearest_m);
  // Along the baseline there is no parallax, and beyond it the line runs backwards.
  const double length_px = std::clamp(far.x - near.x, 1.0, static_cast<double>(size.width));
  const double slope = std::clamp((near.y - far.y) / length_px, -2.0, 2.0);
  const double least_px = std::clamp(left.x - far.x, -1.0 * size.width, 1.0 * size.width);
  return {{least_px, least_px + length_px}, far.y - left.y - slope * least_px, slope};
}

std::optional<Bearing> HeadModel::triangulate(const TargetCoordinates& seen, double sigma_px) const {
  const auto point_m = closestApproach(pose(kLeft, seen.gaze), pose(kRight, seen.gaze), seen);
  if (!point_m) return std::nullopt;
  // The distance is the baseline across the line of sight over the angle between the rays, and shares that angle's
  // error.
  const cv::Vec3d a = pose(kLeft, seen.gaze).ray(seen.left);
  const double parallax_rad = std::asin(std::min(cv::norm(a.cross(pose(kRight, seen.gaze).ray(seen.right))), 1.0));
  const double sigma_rad = std::hypot(sigma_px / cameras[kRight].focal_px, std::numbers::sqrt2 * angle_sigma_rad);
  Bearing bearing = Bearing::of(*point_m);
  bearing.sigma_m = bearing.distance_m * sigma_rad / parallax_rad;
  return bearing;
}

Result<HeadModel> loadHeadModel(const Path& path) {
  return guarded([&] {
    const JsonReader json = JsonReader::open(path, kHeadFormat);
    const auto camera = [](const JsonReader& one) {
      const auto angle = [&](std::string_view key) { return radians(one[key].number(-90, 90)); };
      return HeadCamera{one["focal_px"].number(10, 1e5), one["distortion"].number(-1, 3), angle("pan_zero_deg"),
                        angle("tilt_zero_deg"), angle("roll_deg")};
    };
    return HeadModel{{json["width_px"].integer(kSmallestSidePx, kLargestSidePx),
                      json["height_px"].integer(kSmallestSidePx, kLargestSidePx)},
                     json["baseline_m"].number(0.001, 10),
                     {camera(json["left"]), camera(json["right"])},
                     radians(json["angle_sigma_deg"].number(0, 10)),
                     json["simulated"].flag()};
  });
}

Result<void> saveHeadModel(const HeadModel& model, const Path& path) {
  const auto camera = [](const HeadCamera& one) {
    return JsonWriter()
        .set("focal_px", one.focal_px)
        .set("distortion", one.distortion)
        .set("pan_zero_deg", degrees(one.pan_zero_rad))
        .set("tilt_zero_deg", degrees(one.tilt_zero_rad))
        .set("roll_deg", degrees(one.roll_rad));
  };
  return JsonWriter(kHeadFormat)
      .set("width_px", model.size.width)
      .set("height_px", model.size.height)
      .set("simulated", model.simulated)
      .set("baseline_m", model.baseline_m)
      .set("angle_sigma_deg", degrees(model.angle_sigma_rad))
      .set("left", camera(model.cameras[kLeft]))
      .set("right", camera(model.cameras[kRight]))
      .save(path);
}

}  // namespace cairn::stereo
