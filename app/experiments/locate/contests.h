#pragma once

#include <optional>

#include "core/common/range_log.h"
#include "core/locate/plan_map.h"

// The data that the weights of range evidence are fitted on.
namespace cairn::locate {

/// A laser's drive through a building, with the truth.
struct Reference {
  RangeLog log;
  /// One for each record, in the frame of the plans.
  std::vector<Pose> poses;
  std::vector<plan::Grid> plans;
};

/// Records without a pose get the nearest one, moved on by odometry. At least one must have a pose.
std::vector<Pose> filledIn(const RangeLog& log, const std::vector<std::optional<Pose>>& poses);

/// The readings of a few metres, as they compare with one place. There are millions, so a feature takes one byte.
class Trace {
 public:
  void add(const Comparison& comparison, double worth_m);
  /// Calls `visit` with each comparison, and the metres that it stands for.
  void forEach(const std::function<void(const Comparison&, float)>& visit) const;

 private:
  struct Reading {
    size_t beams = 0;
    float beam_share = 0;
    float worth_m = 0;
  };

  std::vector<Reading> readings_;
  std::vector<std::array<int8_t, Features().size()>> beams_;
};

/// A few metres of driving, held against the true place and against the look-alikes that the search turned up.
struct Contest {
  bool is_laser = false;
  MapSource source = MapSource::kSurvey;
  /// The readings are simulated, or the plan was smeared here.
  bool is_simulated = false;
  double length_m = 0;
  /// None if the drive was off the route.
  std::optional<Trace> truth;
  std::vector<Trace> lookalikes;
};

/// `count` for each sensor on each plan, and twice as many on routes that are taught from other parts of the drive. The
/// sensors are the laser, the laser read as nine sonars, and sixteen simulated sonars. A few more are in a simulated
/// wing.
std::vector<Contest> contestsIn(const Reference& reference, size_t count, uint64_t seed, const Progress& progress);

}  // namespace cairn::locate
