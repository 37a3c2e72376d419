#pragma once

#include "app/project/project.h"
#include "core/common/json.h"

// The parts of a project file that a drawn plan adds. The readers throw Error.
namespace cairn {

JsonWriter writeTrack(const std::vector<plan::Start>& track);
std::vector<plan::Start> readTrack(const JsonReader& json);

JsonWriter writeDrawnPlan(const DrawnPlan& drawn);
DrawnPlan readDrawnPlan(const JsonReader& json);

}  // namespace cairn
