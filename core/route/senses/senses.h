#pragma once

#include "core/route/senses/local_map.h"

// Each sense keeps references to the chain and the maps that it is given.
namespace cairn::route {

/// A laser on a robot that knows its heading.
std::unique_ptr<Sense> laserSense(const RangeMaps& maps, const Rig& rig);
/// Sonars on a robot that knows its heading.
std::unique_ptr<Sense> ringSense(const RangeMaps& maps, const Rig& rig);
/// Any range sensors on a straight chain, compared beam by beam. Null if they share no bearing with the taught ones.
std::unique_ptr<Sense> profileSense(const Chain& chain, const Rig& rig);
/// Both need a chain with headings, and a route that was taught with that camera.
std::unique_ptr<Sense> panoramaSense(const Chain& chain);
std::unique_ptr<Sense> stereoSense(const Chain& chain);

}  // namespace cairn::route
