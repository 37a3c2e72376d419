#include "app/project/route/rover.h"

#include <bit>

#include "app/experiments/stereo/simulation.h"
#include "core/sim/sonar.h"

namespace cairn::route {
namespace {

// Deviations of the odometry's faults: two that hold for a whole drive, and a random walk of its heading.
constexpr double kScaleError = 0.02;
constexpr double kVeerRadPerM = radians(0.6);
constexpr double kHeadingNoiseRadPerRootM = radians(0.6);
constexpr double kRoverMPerS2 = 1;

constexpr size_t kRecordsPerPicture = 5;
constexpr double kCameraHeightM = 0.8;
constexpr double kPictureNoise = 3;
constexpr double kNearbyM = 3;
const omni::Camera kPanoramic{{240, 40}};

sim::StereoHeadSpec stereoPair() { return {.size = {256, 160}, .focal_px = 200, .height_m = kCameraHeightM}; }

Rig rigOf(const Outfit& outfit) {
  Rig rig = orThrow(loadLayout("pioneer"));
  if (outfit.laser) {
    rig = {.name = "Laser", .reach_m = 12};
    for (int bearing_deg = -135; bearing_deg <= 135; ++bearing_deg) {
      rig.sensors.push_back({nameForBearing(radians(bearing_deg)), {{}, radians(bearing_deg)}});
    }
  }
  rig.simulated = true;
  return rig;
}

}  // namespace

stereo::Rig Rover::stereoRig() { return stereo::fixedRigOf(stereoPair()); }

Rover::Rover(Site site, const Outfit& outfit, const Pose& start, uint64_t seed, Album album)
    : site_(std::move(site)),
      album_(std::move(album)),
      random_(seed),
      truth_(start),
      scale_(1 + random_.normal(kScaleError)),
      veer_rad_per_m_(random_.normal(kVeerRadPerM)),
      drive_{RangeLog(rigOf(outfit))} {
  if (outfit.panorama) {
    camera_.emplace(kPanoramic, kCameraHeightM);
    skylines_.emplace(kPanoramic);
  }
  if (outfit.stereo) beacons_.emplace(stereoRig());
  sense();
}

void Rover::step(const Velocity& velocity) {
  const double change = kRoverMPerS2 * kPeriodS;
  speed_m_per_s_ = std::clamp(velocity.forward_m_per_s, speed_m_per_s_ - change, speed_m_per_s_ + change);
  const double step_m = std::abs(speed_m_per_s_) * kPeriodS;
  const double slip_rad = veer_rad_per_m_ * step_m + random_.normal(kHeadingNoiseRadPerRootM * std::sqrt(step_m));
  odometry_ = movedOn(odometry_, {speed_m_per_s_, velocity.turn_rad_per_s}, kPeriodS);
  truth_ = movedOn(truth_, {scale_ * speed_m_per_s_, scale_ * velocity.turn_rad_per_s + slip_rad / kPeriodS}, kPeriodS);
  sense();
}

void Rover::driveByHand(double from_m, double to_m, const Progress& progress) {
  constexpr double kLookAheadM = 0.9;
  constexpr double kCruiseMPerS = 0.4;
  for (double aim_m = from_m; aim_m < to_m + kLookAheadM;) {
    const Point aim = truth_.toInner(site_.poseAt(aim_m).position);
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
  const Rig& rig = drive_.log.rig();
  if (nearby_.walls.empty() || length(truth_.position - nearby_.start.position) > kNearbyM) {
    nearby_ = {.start = truth_};
    sim::World one{.walls = {{}}};
    for (const sim::Wall& wall : site_.world.walls) {
      one.walls[0] = wall;
      if (one.clearanceM(truth_.position) < rig.reach_m + kNearbyM + kBody.front_m) nearby_.walls.push_back(wall);
    }
  }
  const size_t record = drive_.log.size();
  const sim::SonarFaults faults = rig.beam_rad > 0 ? sim::SonarFaults() : sim::SonarFaults{.cross_talk_chance = 0};
  drive_.log.append(sim::ping(nearby_, rig, truth_, faults, random_), odometry_,
                    static_cast<double>(record) * kPeriodS);
  truths_.push_back(truth_);
  least_gap_m_ = std::min(least_gap_m_, nearby_.clearanceM(truth_.position) - kBody.half_width_m);
  if (record % kRecordsPerPicture != 0) return;
  if (Views views = look(); !views.empty()) drive_.views[record] = std::move(views);
}

Views Rover::look() {
  Views views;
  // Not drawn from random_, so that cameras leave the drive as it would be without them.
  const auto seed = std::bit_cast<uint64_t>(truth_.position.x_m) + drive_.log.size();
  const cv::Mat panorama = camera_ ? camera_->shoot(site_.scene, truth_, kPictureNoise, seed) : cv::Mat();
  const sim::EyePictures pair =
      beacons_ ? sim::renderFixedPair(site_.scene, truth_, stereoPair(), seed).pictures : sim::EyePictures();
  if (album_) {
    album_(drive_.log.size() - 1, panorama, {pair[0], pair[1]});
    return views;
  }
  if (skylines_) views.skyline = orThrow(skylines_->skylineOf(panorama));
  if (beacons_) views.beacons = beacons_->beaconsOf({pair[0], pair[1]}).value_or(std::vector<Beacon>());
  return views;
}

}  // namespace cairn::route
