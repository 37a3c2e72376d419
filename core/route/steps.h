#pragma once

#include "core/locate/steps.h"

namespace cairn::route {

using locate::progressOf;
using locate::stepTo;

}  // namespace cairn::route
