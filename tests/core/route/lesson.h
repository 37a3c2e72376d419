#pragma once

#include "core/route/follow.h"
#include "core/route/rover.h"
#include "core/route/teach.h"

namespace cairn::route {

/// A simulated site that has been driven once and taught.
struct Lesson {
  Lesson(Site taught_site, double length_m, const Outfit& carried = {}, const Settings& settings = {})
      : site(std::move(taught_site)), outfit(carried), teacher(site, outfit, site.poseAt(0), 1) {
    teacher.driveByHand(0, length_m);
    route = orThrow(teach(teacher.drive(), settings));
  }

  [[nodiscard]] AtlasPointer atlas() const { return Atlas::of(std::make_shared<const Route>(route)); }

  /// Set down a little aside and askew.
  [[nodiscard]] Rover roverAt(const Site& where, double along_m, uint64_t seed = 2) const {
    return {where, outfit, where.poseAt(along_m).toOuter(Pose{{0, 0.15}, radians(-6)}), seed};
  }
  [[nodiscard]] Rover driven(const Site& where, double from_m, double to_m, uint64_t seed = 2) const {
    Rover rover = roverAt(where, from_m, seed);
    rover.driveByHand(from_m + 0.5, to_m);
    return rover;
  }

  /// Of each located record.
  [[nodiscard]] std::vector<double> errorsM(const Journey& journey, const Rover& rover) const {
    std::vector<double> errors_m;
    for (size_t i = 0; i < journey.fixes.size(); ++i) {
      const Fix& fix = journey.fixes[i];
      if (fix.isLocated())
        errors_m.push_back(errorOfM(fix, rover.truths()[i], journey.atlas->chain(), teacher.truths()));
    }
    return errors_m;
  }

  Site site;
  Outfit outfit;
  Rover teacher;
  Route route;
};

}  // namespace cairn::route
