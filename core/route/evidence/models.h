#pragma once

#include "core/locate/evidence.h"
#include "core/route/chain.h"

// The sensors that are held against what single nodes of a route keep. Each model refers to the chain that it is given.
namespace cairn::route {

/// Any range sensors on a straight chain, compared beam by beam. Null if they share no bearing with the taught ones.
std::unique_ptr<locate::SensorModel> profileModel(const Chain& chain, const Rig& rig);
/// Both need a chain with headings, and a route that was taught with that camera.
std::unique_ptr<locate::SensorModel> panoramaModel(const Chain& chain);
std::unique_ptr<locate::SensorModel> stereoModel(const Chain& chain);
/// On any chain of a route that was taught with a camera that looks ahead.
std::unique_ptr<locate::SensorModel> forwardModel(const Chain& chain);

}  // namespace cairn::route
