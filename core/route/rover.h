#pragma once

#include "core/common/drive.h"
#include "core/common/progress.h"
#include "core/omni/camera/simulated_camera.h"
#include "core/route/locator.h"
#include "core/route/sight.h"
#include "core/sim/site.h"
#include "core/sim/vehicle.h"

namespace cairn::route {

using sim::Site;

/// What a simulated robot carries.
struct Outfit {
  bool laser = false;
  bool panorama = false;
  bool stereo = false;
  bool ahead = false;
};

/// Drives a sim::Vehicle with sonars or a laser, and perhaps cameras, through a site, and keeps the drive.
class Rover {
 public:
  static constexpr double kPeriodS = 0.1;
  static constexpr Body kBody = Body::round(0.25);

  /// Takes the pictures of a record in place of the drive's views.
  using Album = std::function<void(size_t record, const cv::Mat& panorama, const stereo::PicturePair& pair)>;

  Rover(Site site, const Outfit& outfit, const Pose& start, uint64_t seed, Album album = {});

  static stereo::StereoRig stereoRig();

  /// Drives for one period, and takes a record.
  void step(const Velocity& velocity);
  /// As a person would, from one distance along the site's way to another: round the corners, and slower there.
  void driveByHand(double from_m, double to_m, const Progress& progress = {});
  /// Lifts the robot and sets it down, which its odometry does not notice.
  void place(const Pose& truth) { vehicle_.place(truth); }
  [[nodiscard]] sim::Vehicle& vehicle() { return vehicle_; }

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
  bool looks_ahead_;
  sim::Vehicle vehicle_;
  Drive drive_;
  std::vector<Pose> truths_;
  double least_gap_m_ = std::numeric_limits<double>::infinity();

  std::optional<omni::SimulatedCamera> camera_;
  std::optional<SkylineMaker> skylines_;
  std::optional<BeaconFinder> beacons_;
};

/// The distance between where a fix puts the robot and where it is. `taught_truths` has a pose for each taught record.
double errorOfM(const Fix& fix, const Pose& truth, const Chain& chain, const std::vector<Pose>& taught_truths);

}  // namespace cairn::route
