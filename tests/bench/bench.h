#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <vector>

#include "core/common/files.h"

namespace cairn::bench {

using Body = std::function<void(benchmark::State&)>;

/// A constant of this type adds a row to the closing table.
struct Case {
  /// A case without a peer.
  Case(const std::string& name, Body ours);
  Case(const std::string& name, Body ours, const std::string& peer_name, Body peer);
};

/// For a case that is costly to prepare, or is not the same the second time. An Error that it throws fails it.
void addRunOnce(const std::string& name, Body body);

/// A folder for inputs, which is removed at the end.
Path scratchFolder();

/// For a peer in Python: runs a script of tests/bench that prints the seconds its work took, and reports those.
void timeScript(benchmark::State& state, const std::string& script, const std::vector<std::string>& arguments);

/// Memory of this process that is really in use.
double residentMegabytes();

}  // namespace cairn::bench
