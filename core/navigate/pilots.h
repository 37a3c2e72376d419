#pragma once

#include <memory>

#include "core/common/drive.h"

namespace cairn {

std::unique_ptr<Pilot> makeStraightPilot(double speed_m_per_s, double duration_s);

/// Keeps the distance at which it first sees the wall on the right.
std::unique_ptr<Pilot> makeWallPilot();

/// Goes straight on in equal steps. Before each it stands for `pause_s`, and then asks for `action`.
std::unique_ptr<Pilot> makeSteppingPilot(double step_m, double pause_s, Steering::Action action);

}  // namespace cairn
