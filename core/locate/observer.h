#pragma once

#include <deque>
#include <optional>

#include "core/locate/evidence.h"
#include "core/locate/odometry.h"

namespace cairn::locate {

/// The steady errors of a robot's odometry.
struct Calibration {
  /// The true travel is longer by this share.
  double stretch = 0;
  double veer_rad_per_m = 0;

  [[nodiscard]] Pose mended(const Pose& step) const;
};

/// What the sensors said after one short step of travel.
struct Observation {
  size_t record = 0;
  /// As logged, but free of jumps.
  Pose odometry;
  /// The same, but with those steps turned round that the ranges suggest had the wrong sign.
  Pose suggested_odometry;
  /// Travel, with turning counted in.
  double progress_m = 0;
  /// Odometry leapt on the way here, and did not see what happened meanwhile.
  bool follows_jump = false;
  std::array<std::unique_ptr<Evidence>, kChannelCount> evidence;
  /// The travel that each sensor's reading stands for: how far it was taken from the nearest recent one.
  std::array<double, kChannelCount> worth_m{};
};

using ObservationPointer = std::shared_ptr<const Observation>;

/// Turns the records of one drive into observations.
class Observer {
 public:
  /// On a `straight` map turns are ignored.
  Observer(SensorModels sensors, const Rig& rig, bool straight);

  /// Null unless the robot has moved since a sensor that has something to say was last heard.
  ObservationPointer observe(const RangeLog& log, size_t record, const Views* views, const Calibration& calibration);
  /// What the sensors say at the same record, although that is nothing new. Null if they say nothing.
  ObservationPointer lookAgain(const RangeLog& log, size_t record, const Views* views);
  /// As SensorModel::gain, of a sensor that it has.
  [[nodiscard]] double gainOf(Channel channel) const { return sensors_[channel]->gain(); }
  /// The readings so far were taken somewhere else.
  void forget();

  [[nodiscard]] bool has(Channel channel) const { return sensors_[channel] != nullptr; }
  [[nodiscard]] const Pose& odometry() const { return odometry_; }
  /// Since the last observation.
  [[nodiscard]] Pose motion() const { return observed_odometry_.toInner(odometry_); }

 private:
  [[nodiscard]] double worthM(size_t channel) const;

  SensorModels sensors_;
  StepReader steps_;
  bool straight_;
  Pose odometry_;
  Pose suggested_odometry_;
  Pose mended_odometry_;
  Pose observed_odometry_;
  double progress_m_ = 0;
  bool jumped_ = false;
  /// The odometry at each sensor's latest readings, oldest first.
  std::array<std::deque<Pose>, kChannelCount> heard_at_;
};

}  // namespace cairn::locate
