#pragma once

#include "core/locate/estimate.h"
#include "core/locate/hypothesis.h"
#include "core/locate/settings.h"

namespace cairn::locate {

/// A hypothesis, and the logarithm of its weight in the belief.
struct Mode {
  Hypothesis hypothesis;
  double log_weight = 0;
  /// Of the last observation.
  double log_ratio = 0;
  /// The sum of the ratios, each fading with the travel since.
  double recent_log_ratio = 0;
};

/// The log ratio a metre that look-alikes reach: the mean of the few best places but one.
double lookalikeRate(std::vector<double> rates_per_m);

/// In log odds against being elsewhere. The defaults suit sensors that tell most places apart at a glance.
struct Priors {
  /// Of a place that the search turns up, if the robot started there, and if it came there on the way.
  double at_start = -3;
  double on_arrival = -5;
  /// A fix is made above the first, and lost below the second.
  double to_locate = 3.5;
  double to_stay = 1;
  /// The most that a fix is spared, a metre, of what it would lose by readings that agree with it but say little.
  double spared_per_m = 0;
};

/// Where the robot may be: a mixture of Gaussians, and a weight for its being at none of them. A hidden Markov model
/// lets the robot be carried off, or come onto the map, at any step.
class Belief {
 public:
  /// The log odds of a fix never grow past this, since the robot may have been carried off in the last metre.
  static constexpr double kMostLogOdds = 14;

  Belief(const Map& map, const Settings& settings, const Priors& priors = {})
      : map_(&map), settings_(settings), priors_(priors) {}

  /// `hinted` is where the robot is said to be at this observation, each with the logarithm of its share as merit.
  void advance(const ObservationPointer& observation, std::span<const Candidate> hinted = {});
  /// Looks again without having moved, which is no new evidence for a place but can be against it.
  /// Returns whether the robot seems to have been carried off, and the belief has started afresh.
  bool recheck(const Observation& look);
  /// The likeliest mode goes on in the frame of another node.
  void carryTo(size_t node) { modes_.front().hypothesis.carryTo(node); }
  /// Forgets all but the calibration.
  void restart();

  [[nodiscard]] Status status() const { return status_; }
  /// Likeliest first.
  [[nodiscard]] const std::vector<Mode>& modes() const { return modes_; }
  [[nodiscard]] double probabilityOf(const Mode& mode) const { return std::exp(mode.log_weight - logTotal()); }
  /// For the likeliest place, against all others and against none. There must be a mode.
  [[nodiscard]] double logOdds() const;
  /// The spread of the modes that share the likeliest one's place, about it.
  [[nodiscard]] cv::Matx33d scatter() const;
  /// What the weight of being elsewhere gains a metre.
  [[nodiscard]] double elsewhereRatePerM() const { return elsewhere_rate_per_m_; }
  /// The best that is known.
  [[nodiscard]] const Calibration& calibration() const { return calibration_; }

 private:
  struct Memory {
    ObservationPointer observation;
    /// The logarithm of the weight with which a hypothesis may begin here.
    double log_entry = 0;
  };
  /// A candidate followed back to the observation at which it is best taken to have begun.
  struct Origin {
    Mode mode;
    size_t memory = 0;
    /// At the newest observation.
    Hypothesis now;
  };

  [[nodiscard]] double logTotal() const;
  [[nodiscard]] bool isSearchDue() const;
  [[nodiscard]] bool deservesFix() const;
  [[nodiscard]] bool bearsOutHint() const;
  void search();
  [[nodiscard]] std::optional<Origin> traceBack(const Candidate& candidate, std::vector<Hypothesis>& tried) const;
  [[nodiscard]] Mode traceForward(Origin origin) const;
  void carry(Mode& mode, const Observation& from, const Memory& to) const;
  void rateLookalikes(const std::vector<Origin>& origins);
  void prune();
  void spareFix(const Observation& observation);

  const Map* map_;
  Settings settings_;
  Priors priors_;
  Status status_ = Status::kSearching;
  std::deque<Memory> memories_;
  std::vector<Mode> modes_;
  double log_elsewhere_ = 0;
  double elsewhere_rate_per_m_ = 0;
  /// The travel that Mode::recent_log_ratio stands for.
  double recent_worth_m_ = 0;
  Calibration calibration_;
  std::optional<double> searched_at_m_;
  int failed_rechecks_ = 0;
};

/// Whether two hypotheses are one answer. Two passes of a route over the same ground are, as far as drift lets that be
/// seen.
bool isSamePlace(const Map& map, const Hypothesis& a, const Hypothesis& b);

}  // namespace cairn::locate
