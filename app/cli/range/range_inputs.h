#pragma once

#include "app/cli/command.h"
#include "core/range/evaluate/passes.h"

// What the range commands read from a call.
namespace cairn::cli {

std::vector<range::Run> loadRuns(const Call& call, const std::vector<std::string>& files);
std::optional<double> wantedDensity(const Call& call);
/// The Kalman bound means little until it is fitted, so training does that unless the user has set it.
std::optional<double> densityToTrainFor(const Call& call, const range::Settings& settings);
/// Trains a model on the runs if the settings need one and none is given.
range::Method methodFor(const Call& call, const std::vector<range::Run>& runs);
/// Tells the user what they rest on. Throws Error if there are none.
range::Passes passesFor(const std::vector<range::Run>& runs, const range::Settings& settings);

inline const Option kModelOption{"model", "MODEL", "A trained model, with the settings that it remembers."};

}  // namespace cairn::cli
