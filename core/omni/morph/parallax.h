#pragma once

#include "core/locate/gaussian.h"
#include "core/omni/morph/appearance.h"

// How the sectors of a view shift as the camera moves. Poses are in the frame of the view.
namespace cairn::omni {

/// For equal sectors from the left edge on: one over the distance to what each shows, or NaN if that is not known.
using Nearness = std::vector<double>;

/// Between the middles of the sectors, with the mean of the others for those that are not known.
double nearnessAt(const Nearness& nearness, double bearing_rad);

struct Neighbour {
  const Ring* view;
  Pose pose;
};

/// From how far each sector has shifted in the neighbours, by at most `widest_shift_rad`.
Nearness nearnessOf(const Ring& view, std::span<const Neighbour> neighbours, int sectors, double widest_shift_rad);

/// What the view would be from another pose.
Ring seenFrom(const Ring& view, const Nearness& nearness, const Pose& pose);

/// Moves the solver by how far each sector of `seen` is shifted against `expected`, the view from the solver's pose.
/// `noise_rad` is the error of the shift of a sector that matches well.
void alignByShifts(const Ring& seen, const Ring& expected, const Difference& difference, const Nearness& nearness,
                   double noise_rad, locate::PoseSolver& solver);

}  // namespace cairn::omni
