#pragma once

#include <array>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "core/common/gaze.h"
#include "core/common/random.h"
#include "core/sim/scene.h"

// Places relative to a head are measured from midway between its cameras: x forward, y left, z up.
namespace cairn::sim {

/// The left one first.
using EyePictures = std::array<cv::Mat, 2>;

/// Two pan-tilt cameras on a Koala.
struct StereoHeadSpec {
  /// How a camera differs from what its head reports, which only a calibration can find.
  struct Flaws {
    double pan_rad = 0;
    double tilt_rad = 0;
    double roll_rad = 0;
  };

  cv::Size size{768, 576};
  double focal_px = 820;
  double baseline_m = 0.2;
  double height_m = 0.45;
  std::array<Flaws, 2> flaws = {
      {{radians(1.2), radians(-0.4), radians(0.3)}, {radians(-0.7), radians(0.3), radians(-0.2)}}};
  /// A pixel r focal lengths from the middle looks along r (1 + distortion r^2).
  double distortion = 0.05;
  double step_rad = radians(0.0514);
  /// The deviation of a head's true angle after each turn.
  double repeatability_rad = radians(0.01);
  /// In grey levels.
  double noise = 2;

  /// The same head with fewer pixels.
  [[nodiscard]] StereoHeadSpec scaled(double factor) const;
};

/// A rectified pair from flawless cameras that look straight ahead, and the true disparities of the left picture.
struct FixedPair {
  EyePictures pictures;
  cv::Mat disparities;
};

FixedPair renderFixedPair(const Scene& scene, const Pose& robot, const StereoHeadSpec& spec, uint64_t seed = 1);

/// A chessboard with a white rim. It faces the head, but for `turn_rad` about the vertical.
struct HeldBoard {
  Vector3 centre_m;
  double turn_rad = 0;
  /// The inner corners.
  int columns = 9;
  int rows = 6;
  double square_m = 0.05;
};

/// The head of a robot that stands still. Its cameras turn about their optical centres, so all that each can see is
/// rendered once; copies share that.
class StereoHead : public PanTiltHead {
 public:
  StereoHead(const Scene& scene, const Pose& robot, const StereoHeadSpec& spec = {}, uint64_t seed = 1,
             const Progress& progress = {});

  [[nodiscard]] GazeLimits limits() const override { return {}; }
  [[nodiscard]] Result<Gaze> turnTo(const Gaze& wanted, const Progress& progress) override;

  EyePictures takePictures();
  /// The board is drawn in front of everything.
  void hold(std::optional<HeldBoard> board) { board_ = board; }

  /// The distance from the head to what a left pixel shows while the head reports `gaze`.
  [[nodiscard]] double trueDistanceM(const Gaze& gaze, cv::Point2d left_pixel) const;

 private:
  struct Surroundings;

  StereoHeadSpec spec_;
  Random random_;
  std::shared_ptr<const Surroundings> surroundings_;
  /// For each camera, its true pan and tilt without the flaws.
  std::array<cv::Vec2d, 2> angles_rad_;
  std::optional<HeldBoard> board_;
};

}  // namespace cairn::sim
