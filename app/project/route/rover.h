#pragma once

#include "app/project/route/site.h"
#include "core/common/drive.h"
#include "core/common/progress.h"
#include "core/common/random.h"
#include "core/omni/camera/simulated_camera.h"
#include "core/route/route.h"
#include "core/route/sight.h"

namespace cairn::route {

/// What a simulated robot carries.
struct Outfit {
  bool laser = false;
  bool panorama = false;
  bool stereo = false;
};

/// A simulated Pioneer with sonars or a laser. Its odometry starts at zero and drifts.
class Rover {
 public:
  static constexpr double kPeriodS = 0.1;
  static constexpr Body kBody = Body::round(0.25);

  /// Takes the pictures of a record in place of the drive's views.
  using Album = std::function<void(size_t record, const cv::Mat& panorama, const stereo::PicturePair& pair)>;

  Rover(Site site, const Outfit& outfit, const Pose& start, uint64_t seed, Album album = {});

  static stereo::Rig stereoRig();

  /// Drives for one period, and takes a record.
  void step(const Velocity& velocity);
  /// As a person would, from one distance along the site's way to another: round the corners, and slower there.
  void driveByHand(double from_m, double to_m, const Progress& progress = {});
  /// Lifts the robot and sets it down, which its odometry does not notice.
  void place(const Pose& truth) { truth_ = truth; }

  [[nodiscard]] const Drive& drive() const { return drive_; }
  /// For each record, in the site's frame.
  [[nodiscard]] const std::vector<Pose>& truths() const { return truths_; }
  /// Between the body and the nearest wall or box, over the whole drive.
  [[nodiscard]] double leastGapM() const { return least_gap_m_; }

 private:
  void sense();
  [[nodiscard]] Views look();

  Site site_;
  Album album_;
  Random random_;
  Pose truth_;
  Pose odometry_;
  double speed_m_per_s_ = 0;
  double scale_;
  double veer_rad_per_m_;
  Drive drive_;
  std::vector<Pose> truths_;
  double least_gap_m_ = std::numeric_limits<double>::infinity();

  /// The walls within reach of a place, so that a long site costs no more than a short one.
  sim::World nearby_;
  std::optional<omni::SimulatedCamera> camera_;
  std::optional<SkylineMaker> skylines_;
  std::optional<BeaconFinder> beacons_;
};

}  // namespace cairn::route
