#pragma once

#include "core/route/locator.h"

namespace cairn::route {

/// Every answer of one drive. A copy is a cheap snapshot.
struct Journey {
  AtlasPointer atlas;
  RangeLog log;
  /// One for each record taken so far.
  Column<Fix> fixes;
  Column<Guess> hypotheses;
  std::vector<Change> changes;
};

/// Locates a drive that may still be growing.
class Follower {
 public:
  Follower(const AtlasPointer& atlas, const Rig& rig, const Settings& settings = {});

  /// Takes the records that are new.
  void catchUp(const Drive& drive, const Progress& progress = {});

  /// As Locator::hint.
  void hint(double route_m) { locator_.hint(route_m); }

  [[nodiscard]] const Locator& locator() const { return locator_; }
  [[nodiscard]] Journey journey() const;

 private:
  Locator locator_;
  Journey journey_;
};

/// Fails if the route and the drive have no sensor in common.
[[nodiscard]] Result<Journey> follow(const AtlasPointer& atlas, const Drive& drive, const Settings& settings = {},
                                     const Progress& progress = {});
[[nodiscard]] Result<Journey> follow(const RoutePointer& route, const Drive& drive, const Settings& settings = {},
                                     const Progress& progress = {});

/// One row a record. The place is empty unless the robot is located.
Table fixTable(const Journey& journey);
Table beliefTable(const Journey& journey);

}  // namespace cairn::route
