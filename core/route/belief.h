#pragma once

#include <optional>

#include "core/route/settings.h"
#include "core/route/track.h"

namespace cairn::route {

enum class Status : uint8_t { kSearching, kLocated, kLost };

std::string nameOf(Status status);

/// Rival hypotheses of where the robot is, and the rule for trusting one of them.
class Belief {
 public:
  Belief(const Chain& chain, const Settings& settings) : chain_(&chain), settings_(settings) {}

  void advance(Moment moment);
  /// Looks again without having moved, which is no new evidence for a place but can be against it.
  /// Returns whether the robot seems to have been carried off, and the belief has started afresh.
  bool recheck(const Moment& moment);
  /// Forgets all.
  void restart();
  /// Whatever happened since the last moment, odometry did not see it.
  void loosen();

  [[nodiscard]] Status status() const { return status_; }
  /// Best first.
  [[nodiscard]] const std::vector<Track>& tracks() const { return tracks_; }
  /// For each track. What they leave to 1 is for the robot being somewhere else.
  [[nodiscard]] std::vector<double> probabilities() const;

 private:
  void watchLeader();
  void search();
  [[nodiscard]] std::optional<Track> trace(const Candidate& candidate, double score_to_beat) const;
  void prune();
  void decide();
  [[nodiscard]] double mostDoubt() const;
  void keepMoments(size_t count);
  [[nodiscard]] double bestSumOf(const Track& track, double Backing::*kind, double cost_of_being_carried) const;
  [[nodiscard]] double scoreOf(const Track& track) const;
  [[nodiscard]] double leadOfBest() const;
  [[nodiscard]] double marginOfBest() const;
  [[nodiscard]] bool isOnRoute(const Track& track) const;

  const Chain* chain_;
  Settings settings_;
  Status status_ = Status::kSearching;
  std::deque<Moment> moments_;
  std::vector<Track> tracks_;

  /// While located: how far support has fallen from its peak, and over how many moments.
  double doubt_ = 0;
  size_t doubtful_moments_ = 0;
  /// The same for support less half of what has been usual, which a lookalike place cannot keep up.
  double unease_ = 0;
  size_t uneasy_moments_ = 0;
  int failed_rechecks_ = 0;
  /// The search may have missed the true place, so it goes on for a while after the robot is located.
  double probation_ends_m_ = 0;
  /// Later than that once doubt has started it again.
  double search_ends_m_ = 0;

  /// A long route is searched a part at a time.
  double search_from_m_ = 0;
  double searched_m_ = 0;
  std::optional<double> last_search_m_;
};

}  // namespace cairn::route
