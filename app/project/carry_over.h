#pragma once

#include "app/project/project.h"
#include "core/common/range_log.h"
#include "core/formats/plan/plan_file.h"

// Marks and pins name pixels and records, which mean something else once a data file has changed. The project
// therefore keeps a print of what they named. Each function here moves them to match the data, and renews the print.
namespace cairn {

struct CarriedOver {
  /// For the user; empty if the data is as it was.
  std::string note;
  /// Whether everything is known to be in its place.
  bool is_whole = true;
};

PlanPrint printOf(const plan::PlanPicture& picture, const Path& file);

/// A plan that Cairn itself gave another file is taken as it is.
CarriedOver carryOver(Project& project, PlanId plan, const PlanPrint& now);
/// Pins whose records are gone are dropped.
CarriedOver carryOver(Project& project, RunId run, const RangeLog& log);

/// Takes all that lies on a plan to another picture of it, which is turned and enlarged by so much.
void moveWork(PlanWork& work, const std::function<plan::Pixel(plan::Pixel)>& moved, double turn_rad, double zoom);

}  // namespace cairn
