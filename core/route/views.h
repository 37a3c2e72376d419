#pragma once

#include "core/locate/views.h"

namespace cairn::route {

using locate::Beacon;
using locate::Skyline;
using locate::Views;

}  // namespace cairn::route
