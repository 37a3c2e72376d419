#pragma once

#include "core/locate/belief.h"

namespace cairn::locate {

class PlanMap;

/// Says where on a map the robot of one drive is, record by record. No answer depends on a later record.
class Localiser {
 public:
  /// The sensor models may refer to the map, which is kept alive.
  Localiser(std::shared_ptr<const Map> map, SensorModels sensors, const Rig& rig, const Settings& settings = {});
  Localiser(const std::shared_ptr<const PlanMap>& plan, const Rig& rig, const Settings& settings = {});

  /// Takes the log's next record, with what the cameras showed there.
  const Estimate& takeNext(const RangeLog& log, const Views* views = nullptr);
  /// Leaves out the records before this one, and whatever motion they hold.
  void skipTo(size_t record) { records_ = record; }
  [[nodiscard]] size_t recordsTaken() const { return records_; }

  /// The robot is said to be about here at the next record. That replaces all that was believed, but it is only a hint:
  /// readings that contradict it overrule it. A `sigma_rad` of pi says nothing about the heading.
  void hint(const Pose& pose, double sigma_m, double sigma_rad = radians(8), size_t node = 0);

  /// For a robot that crosses the seam of a loop: goes on in the frame of this node. There must be a guess.
  void carryTo(size_t node) { belief_.carryTo(node); }

  [[nodiscard]] const Estimate& estimate() const { return estimate_; }
  /// The pose of the estimate, in full. There must be a guess.
  [[nodiscard]] const PoseGaussian& gaussian() const { return gaussian_; }
  [[nodiscard]] const Belief& belief() const { return belief_; }
  /// Of the last record; null if the sensors had nothing new to say there.
  [[nodiscard]] const ObservationPointer& observation() const { return observation_; }
  [[nodiscard]] bool uses(Channel channel) const { return observer_.has(channel); }
  /// As logged, but free of jumps.
  [[nodiscard]] const Pose& odometry() const { return observer_.odometry(); }
  /// The travel since any sensor last gave evidence.
  [[nodiscard]] double blindM() const { return length(observer_.motion().position); }

 private:
  struct Hint {
    size_t node = 0;
    Pose pose;
    double sigma_m = 0;
    double sigma_rad = 0;
    /// At the record that it is about.
    std::optional<Pose> odometry;
  };

  void advance();
  void recheck(const RangeLog& log, const Views* views);
  void updateEstimate();

  std::shared_ptr<const Map> map_;
  Observer observer_;
  Belief belief_;
  std::optional<Hint> hint_;
  ObservationPointer observation_;
  Estimate estimate_;
  PoseGaussian gaussian_;
  size_t records_ = 0;
  size_t looked_at_record_ = 0;
  Pose looked_at_odometry_;
};

}  // namespace cairn::locate
