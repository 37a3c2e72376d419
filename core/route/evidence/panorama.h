#pragma once

#include "core/omni/morph/ring.h"
#include "core/route/route.h"

namespace cairn::route {

/// The appearance must have a skyline's size.
Skyline skylineOf(const omni::Ring& appearance);

/// Fills in each skyline's nearness from how its sectors shift in its neighbours.
void measureNearness(Route& route);

}  // namespace cairn::route
