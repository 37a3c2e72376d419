#pragma once

#include "core/route/route.h"

namespace cairn::route {

/// The content of a route file: a JSON head, a zero byte, then the sensors and the nodes in binary.
std::string encode(const Route& route);
/// `origin` names the content in messages.
[[nodiscard]] Result<Route> decode(std::string_view content, const std::string& origin);

[[nodiscard]] Result<void> saveRoute(const Route& route, const Path& path);
[[nodiscard]] Result<Route> loadRoute(const Path& path);
bool isRouteFile(const Path& path);

}  // namespace cairn::route
