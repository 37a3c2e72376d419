#pragma once

#include <limits>
#include <memory>
#include <span>

#include "core/common/column.h"
#include "core/common/odometer.h"
#include "core/common/reading.h"
#include "core/common/rig.h"

namespace cairn {

/// The records of one run, from a file, a robot or the simulator. It only grows, and a copy is a cheap snapshot.
/// All records of a log are appended the same way: with poses, or with distances.
class RangeLog {
 public:
  RangeLog() : RangeLog(Rig()) {}
  explicit RangeLog(Rig rig) : rig_(std::make_shared<const Rig>(std::move(rig))) {}

  /// `ranges_m` holds one value for each sensor. What is at or past the rig's reach, infinity included, becomes
  /// kNoEcho. Anything else that is not above zero becomes kNoReading.
  void append(std::span<const float> ranges_m, const Pose& odometry, double time_s = kNoTime);
  void append(std::span<const float> ranges_m, double distance_m, double time_s = kNoTime);
  /// The odometry does not tell how the robot came to the next record, which so counts as a jump.
  void breakOdometry() { odometer_.breakOff(); }
  void reserve(size_t records);

  /// Records `first` up to but without `end`, as a run of its own.
  [[nodiscard]] RangeLog cut(size_t first, size_t end) const;
  /// The number that record 0 had before any cut.
  [[nodiscard]] size_t firstRecord() const { return first_record_; }

  [[nodiscard]] const Rig& rig() const { return *rig_; }
  [[nodiscard]] size_t size() const { return travel_m_.size(); }
  [[nodiscard]] bool empty() const { return travel_m_.empty(); }
  [[nodiscard]] bool hasPoses() const { return !poses_.empty(); }

  /// Each is a range, kNoEcho or kNoReading.
  [[nodiscard]] std::span<const float> rangesM(size_t record) const {
    return {ranges_m_.data() + record * rig_->sensors.size(), rig_->sensors.size()};
  }
  [[nodiscard]] const Column<double>& travelM() const { return travel_m_; }
  [[nodiscard]] const Column<Motion>& motions() const { return motions_; }
  /// Empty unless the first record has a time.
  [[nodiscard]] const Column<double>& timesS() const { return times_s_; }
  /// Empty unless it has poses.
  [[nodiscard]] const Column<Pose>& poses() const { return poses_; }
  /// A log without poses is taken to run straight along x.
  [[nodiscard]] Pose pose(size_t record) const {
    return hasPoses() ? poses_[record] : Pose{{distances_m_[record], 0}, 0};
  }
  [[nodiscard]] double lengthM() const { return empty() ? 0 : travel_m_.back() - travel_m_.front(); }

  /// The commonest value past the rig's reach in the first records: how the sensor says "no echo". NaN if none is.
  [[nodiscard]] float noEchoM() const { return no_echo_votes_ > 1 ? no_echo_m_ : kNoReading; }

  /// Whether both are snapshots of the same run, however far each has come.
  [[nodiscard]] bool isSameRun(const RangeLog& other) const { return rig_ == other.rig_; }

 private:
  void appendReadings(std::span<const float> ranges_m, Motion motion, double time_s);
  void voteOnNoEcho(std::span<const float> ranges_m);

  std::shared_ptr<const Rig> rig_;
  Odometer odometer_;
  Column<float> ranges_m_;
  Column<Pose> poses_;
  Column<double> distances_m_;
  Column<double> travel_m_;
  Column<Motion> motions_;
  Column<double> times_s_;
  size_t first_record_ = 0;
  float no_echo_m_ = kNoReading;
  size_t no_echo_votes_ = 0;
};

}  // namespace cairn
