#include "core/stereo/calibrate/rectifier.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

namespace cairn::stereo {
namespace {

/// For each rectified pixel, where it comes from.
cv::Mat sourcesOf(const Lens& lens, const cv::Matx33d& view, cv::Size size) {
  std::array<cv::Mat, 2> parts;
  if (lens.fisheye) {
    cv::fisheye::initUndistortRectifyMap(lens.camera, lens.distortion, lens.rotation, view, size, CV_32FC1, parts[0],
                                         parts[1]);
  } else {
    cv::initUndistortRectifyMap(lens.camera, lens.distortion, lens.rotation, view, size, CV_32FC1, parts[0], parts[1]);
  }
  cv::Mat sources;
  cv::merge(parts.data(), parts.size(), sources);
  return sources;
}

}  // namespace

Rectifier::Rectifier(StereoRig rig, cv::Size picture)
    : rig_(std::move(rig)),
      picture_(picture),
      raw_(rig_.needsRectifying(picture)),
      centre_(rig_.centre.value_or(Spot{(picture.width - 1) / 2.0, (picture.height - 1) / 2.0})) {
  if (!raw_) return;
  const cv::Size size = rig_.size.empty() ? picture : rig_.size;
  if (std::max(size.width, size.height) > kLargestSidePx) {
    throw Error("the calibration rectifies to {} x {}, and each side may be {} px at most", size.width, size.height,
                kLargestSidePx);
  }
  for (const Eye eye : kEyes) {
    const cv::Matx33d view(rig_.focal_px, 0, centre_.x + (eye == kLeft ? 0 : rig_.offset_px), 0, rig_.focal_y_px,
                           centre_.y, 0, 0, 1);
    const cv::Mat sources = sourcesOf(eye == kLeft ? rig_.raw->left : rig_.raw->right, view, size);
    cv::convertMaps(sources, cv::noArray(), warps_[eye].pixels, warps_[eye].fractions, CV_16SC2);
    if (eye == kLeft) left_sources_ = sources;
  }
}

const PicturePair& Rectifier::rectify(const PicturePair& pictures) {
  if (!raw_) return rectified_ = pictures;
  cv::remap(pictures.left, rectified_.left, warps_[kLeft].pixels, warps_[kLeft].fractions, cv::INTER_LINEAR,
            cv::BORDER_REPLICATE);
  cv::remap(pictures.right, rectified_.right, warps_[kRight].pixels, warps_[kRight].fractions, cv::INTER_LINEAR,
            cv::BORDER_REPLICATE);
  return rectified_;
}

Spot Rectifier::toOriginal(Spot rectified) const {
  if (!raw_) return rectified;
  const int x = std::clamp(static_cast<int>(rectified.x), 0, left_sources_.cols - 2);
  const int y = std::clamp(static_cast<int>(rectified.y), 0, left_sources_.rows - 2);
  const auto along_row = [&](int row) {
    const cv::Vec2d first = left_sources_.at<cv::Vec2f>(row, x);
    return first + (rectified.x - x) * (cv::Vec2d(left_sources_.at<cv::Vec2f>(row, x + 1)) - first);
  };
  const cv::Vec2d source = along_row(y) + (rectified.y - y) * (along_row(y + 1) - along_row(y));
  return {source[0], source[1]};
}

Position Rectifier::positionOf(const Landmark& landmark) const {
  const double parallax_px = landmark.match.disparity_px + rig_.offset_px;
  cv::Vec3d point((landmark.pixel.x - centre_.x) / rig_.focal_px, (landmark.pixel.y - centre_.y) / rig_.focal_y_px, 1);
  point *= rig_.focal_px * rig_.baselineM().value() / parallax_px;
  if (raw_) point = rig_.raw->left.rotation.t() * point;
  const double distance_m = cv::norm(point);
  return {point[2], distance_m, std::atan2(-point[0], point[2]), std::atan2(-point[1], std::hypot(point[0], point[2])),
          distance_m * landmark.match.sigma_px / parallax_px};
}

}  // namespace cairn::stereo
