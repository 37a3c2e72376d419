#pragma once

#include "core/locate/evidence.h"
#include "core/route/chain.h"

namespace cairn::route {

using locate::Difference;

/// A place that is no longer as it was taught.
struct Change {
  Difference::Kind kind = Difference::Kind::kAppeared;
  /// In the chain's frame.
  Point place;
  double route_m = 0;
  /// To the left of the path.
  double side_m = 0;
  /// From how many places the robot saw it.
  int sightings = 0;
};

/// Tells changes from noise and from passers-by: a change stays where it is while the robot drives past.
class ChangeWatch {
 public:
  explicit ChangeWatch(const Chain& chain) : chain_(&chain) {}

  /// What a located robot at `node` saw. `progress_m` grows from call to call.
  void note(std::span<const Difference> differences, size_t node, double progress_m);
  /// The robot was not where it was thought to be after this progress.
  void retract(double progress_m);
  /// In the order of the route.
  [[nodiscard]] std::vector<Change> changes() const;

 private:
  struct Suspect {
    Difference difference;
    size_t node = 0;
    int sightings = 0;
    double first_m = 0;
    double last_m = 0;

    [[nodiscard]] bool isProven() const;
  };

  const Chain* chain_;
  std::vector<Suspect> suspects_;
};

Table changeTable(const std::vector<Change>& changes);
std::string nameOf(Difference::Kind kind);

}  // namespace cairn::route
