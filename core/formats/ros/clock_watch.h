#pragma once

#include "core/formats/ros/whereabouts.h"

namespace cairn::ros {

/// Puts a sensor's stamps on the odometry's clock. The two may be stamped by different computers. That shows when
/// messages that arrive together are steadily stamped farther apart than any usual delay.
///
/// The offset is taken from the first messages, and again after either clock is set. Messages that fall behind later
/// are really late, and their stamps are believed.
class ClockWatch {
 public:
  ClockWatch() = default;
  /// `longest_delay_s` is how much later than odometry such a sensor's messages may arrive.
  explicit ClockWatch(double longest_delay_s) : longest_delay_s_(longest_delay_s) {}

  /// For each message as it arrives.
  double onOdometryClock(const Timing& timing, const Whereabouts& whereabouts);

  /// Says what was repaired, if anything was.
  [[nodiscard]] std::optional<std::string> note(const std::string& topic) const;

 private:
  void restart(int way);
  void sample(double offset_s, double odometry_interval_s);

  double longest_delay_s_ = 0.5;
  std::optional<Timing> last_;
  size_t odometry_steps_ = 0;
  std::vector<double> samples_s_;
  /// Of the sensor's clock against the odometry's.
  double offset_s_ = 0;
  double least_offset_s_ = -std::numeric_limits<double>::infinity();
  double most_offset_s_ = std::numeric_limits<double>::infinity();
  double repaired_s_ = 0;
  size_t repairs_ = 0;
};

}  // namespace cairn::ros
