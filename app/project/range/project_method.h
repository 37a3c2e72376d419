#pragma once

#include "app/project/runs.h"
#include "core/range/analysis.h"

namespace cairn::range {

inline constexpr const char* kModelKind = "range-model";

/// The project's settings, with the last of its ticked models that serves them on this rig, if any does.
Method methodOf(const Project& project, const Rig& rig);

inline bool isSameMethod(const Method& a, const Method& b) {
  return a.settings == b.settings && a.model == b.model && a.watched_channel == b.watched_channel;
}

/// Adds the model, takes over its settings and unticks the other models for the same predictor and sensors.
void adoptModel(Project& project, const Model& model, const std::string& name);

/// Those with records whose sensors are the current run's. The current one counts only if it is ticked.
std::vector<RunEntry> tickedRunsOfCurrentRobot(const Runs& runs);
std::vector<Run> runsOf(const std::vector<RunEntry>& entries);

}  // namespace cairn::range
