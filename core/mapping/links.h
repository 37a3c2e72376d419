#pragma once

#include "core/mapping/graph.h"

namespace cairn::mapping {

/// Nodes this close along a run were already matched by the tracker.
inline constexpr double kTrackedTogetherM = 9;
/// Up to this uncertainty the scan matcher finds its way without a search.
inline constexpr double kLinkSigmaM = 0.2;

/// Matches what was seen around `to` against what was seen around `from`, starting at `guess`. Nothing if they do not
/// fit, or fit too far from the guess.
std::optional<Edge> matchNodes(const Graph& graph, size_t from, size_t to, const UncertainPose& guess);

/// Edges from a node to the earlier passes beside it whose place is known, and to which it has none yet.
std::vector<Edge> newLinksAt(const Graph& graph, size_t index);

}  // namespace cairn::mapping
