#include "core/route/rover.h"

#include <bit>

#include "core/route/forward/forward_view.h"
#include "core/stereo/simulated_rig.h"

namespace cairn::route {
namespace {

// Wheels that nobody has calibrated.
constexpr sim::Drift kRoverDrift = sim::Drift().times(2);
constexpr double kRoverMPerS2 = 1;
constexpr double kWideGapM = 2;

constexpr size_t kRecordsPerPicture = 5;
constexpr double kCameraHeightM = 0.8;
constexpr double kPictureNoise = 3;
const omni::Camera kPanoramic{{240, 40}};

sim::StereoHeadSpec stereoPair() { return {.size = {256, 160}, .focal_px = 200, .height_m = kCameraHeightM}; }

sim::Vehicle vehicleOf(sim::World world, const Outfit& outfit, const Pose& start, uint64_t seed) {
  world.start = start;
  return {std::move(world),
          outfit.laser ? sim::laserRig() : orThrow(loadLayout("pioneer")),
          {.seed = seed,
           .body = Rover::kBody,
           .drift = kRoverDrift,
           .acceleration_m_per_s2 = kRoverMPerS2,
           .faults = outfit.laser ? sim::SonarFaults{.cross_talk_chance = 0} : sim::SonarFaults()}};
}

}  // namespace

stereo::StereoRig Rover::stereoRig() { return stereo::fixedRigOf(stereoPair()); }

Rover::Rover(Site site, const Outfit& outfit, const Pose& start, uint64_t seed, Album album)
    : site_(std::move(site)),
      album_(std::move(album)),
      looks_ahead_(outfit.ahead),
      vehicle_(vehicleOf(site_.world, outfit, start, seed)),
      drive_{RangeLog(vehicle_.rig())} {
  if (outfit.panorama) {
    camera_.emplace(kPanoramic, kCameraHeightM);
    skylines_.emplace(kPanoramic);
  }
  if (outfit.stereo) beacons_.emplace(stereoRig());
  sense();
}

void Rover::step(const Velocity& velocity) {
  vehicle_.step(velocity, kPeriodS);
  sense();
}

void Rover::driveByHand(double from_m, double to_m, const Progress& progress) {
  constexpr double kLookAheadM = 0.9;
  constexpr double kCruiseMPerS = 0.4;
  for (double aim_m = from_m; aim_m < to_m + kLookAheadM;) {
    const Point aim = vehicle_.truth().toInner(site_.poseAt(aim_m).position);
    if (length(aim) < kLookAheadM) {
      aim_m += 0.01;
      continue;
    }
    const double curvature_rad_per_m = 2 * aim.y_m / dot(aim, aim);
    const double speed_m_per_s = kCruiseMPerS / (1 + 0.6 * std::abs(curvature_rad_per_m));
    step({speed_m_per_s, speed_m_per_s * curvature_rad_per_m});
    progress.report((aim_m - from_m) / (to_m + kLookAheadM - from_m));
  }
}

void Rover::sense() {
  const size_t record = drive_.log.size();
  drive_.log.append(vehicle_.sense(), vehicle_.odometry(), static_cast<double>(record) * kPeriodS);
  truths_.push_back(vehicle_.truth());
  const bool touches = vehicle_.touch() != sim::Vehicle::Touch::kNone;
  least_gap_m_ = touches ? 0 : vehicle_.surroundings().gapM(vehicle_.truth(), kBody, std::min(least_gap_m_, kWideGapM));
  if (record % kRecordsPerPicture != 0) return;
  if (Views views = look(); !views.empty()) drive_.views[record] = std::move(views);
}

Views Rover::look() {
  const Pose& truth = vehicle_.truth();
  Views views;
  // Not drawn from the vehicle's numbers, so that cameras leave the drive as it would be without them.
  const auto seed = std::bit_cast<uint64_t>(truth.position.x_m) + drive_.log.size();
  const cv::Mat panorama = camera_ ? camera_->shoot(site_.scene, truth, kPictureNoise, seed) : cv::Mat();
  const sim::EyePictures pair = beacons_ || looks_ahead_
                                    ? sim::renderFixedPair(site_.scene, truth, stereoPair(), seed).pictures
                                    : sim::EyePictures();
  if (album_) {
    album_(drive_.log.size() - 1, panorama, {pair[0], pair[1]});
    return views;
  }
  if (skylines_) views.skyline = orThrow(skylines_->skylineOf(panorama));
  if (looks_ahead_) views.ahead = forwardViewOf(pair[0]);
  if (beacons_) views.beacons = beacons_->beaconsOf({pair[0], pair[1]}).value_or(std::vector<Beacon>());
  return views;
}

double errorOfM(const Fix& fix, const Pose& truth, const Chain& chain, const std::vector<Pose>& taught_truths) {
  const size_t node = chain.nodeAt(fix.place.route_m);
  const Pose believed = taught_truths[chain.route().nodes[node].record].toOuter(chain.pose(node).toInner(fix.pose));
  return length(believed.position - truth.position);
}

}  // namespace cairn::route
