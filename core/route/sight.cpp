#include "core/route/sight.h"

#include <opencv2/imgproc.hpp>

#include "core/omni/morph/appearance.h"
#include "core/route/evidence/panorama.h"

namespace cairn::route {
namespace {

constexpr int kSkylineColumns = Skyline::kColumns;
constexpr int kSkylineRows = Skyline::kRows;
// Floor and ceiling lie nearer than the wall behind them, and would shift differently.
constexpr double kHalfBandRad = radians(20);
constexpr double kFaintestContrast = 0.02;
constexpr double kMiddleGrey = 96;
constexpr double kBlackLevel = 8;
constexpr double kBlurDeg = 1.6;
constexpr int kBeaconsPerView = 40;
constexpr double kLookWidthM = 0.3;
constexpr double kFarthestBeaconM = 30;

cv::Range horizonRows(const omni::Band& band, int rows) {
  const double rows_per_rad = rows / (band.top_rad - band.bottom_rad);
  const int count = std::clamp(static_cast<int>(2 * kHalfBandRad * rows_per_rad), 1, rows);
  const int first = std::clamp(static_cast<int>((band.top_rad - kHalfBandRad) * rows_per_rad), 0, rows - count);
  return {first, first + count};
}

/// The patch is as wide in the world at any distance, and its brightness and contrast are taken out.
std::array<int8_t, Beacon::kLookSize> lookOf(const cv::Mat& picture, stereo::Spot pixel, double width_px) {
  const int size = 4 * std::clamp(static_cast<int>(std::lround(width_px / 4)), 2, 64);
  cv::Mat patch;
  cv::getRectSubPix(picture, {size, size}, cv::Point2d(pixel.x, pixel.y), patch, CV_32F);
  cv::resize(patch, patch, {4, 4}, 0, 0, cv::INTER_AREA);
  if (patch.channels() == 1) cv::cvtColor(patch, patch, cv::COLOR_GRAY2RGB);
  cv::Mat values = patch.reshape(1, 1);
  values -= cv::mean(values);
  std::array<int8_t, Beacon::kLookSize> look{};
  values.convertTo(cv::Mat(1, Beacon::kLookSize, CV_8S, look.data()), CV_8S,
                   Beacon::kLookNorm / (cv::norm(values) + 1e-3));
  return look;
}

}  // namespace

bool facesAhead(const Gaze& gaze) {
  return std::max({std::abs(gaze.left_pan_rad), std::abs(gaze.right_pan_rad), std::abs(gaze.tilt_rad)}) <= radians(0.2);
}

SkylineMaker::SkylineMaker(const omni::Camera& camera)
    : unwrapper_(orThrow(omni::Unwrapper::of(camera, kSkylineColumns))) {}

Result<Skyline> SkylineMaker::skylineOf(const cv::Mat& image) const {
  return unwrapper_.unwrap(image).map([&](const cv::Mat& panorama) {
    cv::Mat strip;
    cv::resize(panorama.rowRange(horizonRows(unwrapper_.band(), panorama.rows)), strip, {kSkylineColumns, kSkylineRows},
               0, 0, cv::INTER_AREA);
    if (strip.channels() == 3) cv::cvtColor(strip, strip, cv::COLOR_RGB2GRAY);
    // What is the same all round, as the line of the floor, tells no place from another.
    for (int row = 0; row < strip.rows; ++row) {
      const cv::Mat line = strip.row(row);
      line.convertTo(line, -1, kMiddleGrey / (cv::mean(line)[0] + kBlackLevel),
                     kMiddleGrey * kBlackLevel / (cv::mean(line)[0] + kBlackLevel));
    }
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(strip, mean, deviation);
    const bool is_blank = deviation[0] < kFaintestContrast * mean[0];
    return route::skylineOf(is_blank ? omni::Ring(kSkylineColumns, kSkylineRows)
                                     : omni::appearanceOf(strip, {.blur_deg = kBlurDeg}));
  });
}

BeaconFinder::BeaconFinder(const stereo::StereoRig& rig) : rig_(rig), pipeline_({.count = kBeaconsPerView}, rig) {
  rig.checkUnit();
}

Result<std::vector<Beacon>> BeaconFinder::beaconsOf(const stereo::PicturePair& pictures) {
  return pipeline_.process(pictures).map([&](std::span<const stereo::LocatedLandmark> sightings) {
    std::vector<Beacon> beacons;
    for (const stereo::LocatedLandmark& sighting : sightings) {
      if (!sighting.position || !(sighting.position->distance_m < kFarthestBeaconM)) continue;
      const stereo::Position& seen = *sighting.position;
      const Point left_camera{0, rig_.baselineM().value_or(0) / 2};
      beacons.push_back({left_camera + seen.distance_m * std::cos(seen.elevation_rad) * unitVector(seen.azimuth_rad),
                         seen.distance_m * std::sin(seen.elevation_rad), std::fmin(seen.sigma_m, kFarthestBeaconM),
                         lookOf(pictures.left, sighting.pixel, kLookWidthM * rig_.focal_px / seen.depth_m)});
    }
    return beacons;
  });
}

}  // namespace cairn::route
