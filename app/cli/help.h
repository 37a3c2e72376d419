#pragma once

#include "app/cli/command.h"

namespace cairn::cli {

/// A command's own options, then those that come with its tuning and parameters.
std::vector<Option> optionsOf(const Command& command);

std::string usageOf(const Command& command);
std::string helpFor(const Command& command);
/// The commands whose names begin with `prefix`.
std::string overview(const std::vector<Command>& commands, std::string_view prefix = {});

/// Every command and parameter, as Markdown.
std::string referencePage(const std::vector<Command>& commands);

}  // namespace cairn::cli
