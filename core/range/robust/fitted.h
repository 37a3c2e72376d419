#pragma once

// The robust preset's fitted constants. They were fitted together, for the consistency of repeated passes through real
// logs (Intel, Freiburg 079, Wean Hall, SCITOS) and simulated ones in six real plans. Lengths are in horizons.
namespace cairn::range {

/// For the edges that a ring of sonars sees.
struct RingFit {
  /// A level is the median over this much travel.
  double level = 0.5;
  double blur = 0.27;
  double softening = 0.66;
  double half_step = 0.4;
  double half_distance = 1.03;
  /// An edge this near counts half: it is more often a passer-by or a false echo than a wall.
  double too_near = 0.3;
  /// A wide beam places a fall less sharply than a laser. That weakens it already, so only this root of `falls`
  /// applies.
  double falls_power = 0.26;
  double sideways_power = 2.9;
  /// How far from its axis a sonar loses an object, and first hears one.
  double rear_rim_rad = 0.11;
  double front_rim_rad = 0.24;
  /// A wide beam meets the far jamb early, and so makes a door look narrower than it is.
  double fall_delay = 0.4;
  /// A sensor whose readings stray from their neighbours by this share, on average, counts half.
  double half_flicker = 0.07;
  /// And with this much, its level lies halfway from the median to the lower quartile.
  double leaning_flicker = 0.024;
  double flicker_memory = 3.2;
  double wall_chord = 0.4;
  double wall_memory = 1.1;
  /// Until walls say otherwise, they run the way the robot goes.
  double heading_vote = 0.36;
  /// A range that changes faster than this share of the travel has met an edge.
  double steepest_wall = 0.65;
  double gain = 1.85;
};

/// For the edges in a laser's outlines.
struct OutlineFit {
  /// The levels on either side of an edge are means over this much of the outline.
  double before = 0.3;
  double after = 0.5;
  double blur = 0.125;
  double softening = 0.2;
  double half_step = 0.32;
  double half_distance = 12;
  /// Towards either end of an outline, its say fades over this length.
  double fade = 0.7;
  /// The scans of this much travel are averaged.
  double memory = 2.8;
  /// A place that was seen over less travel than this, as just after a corner, is doubted.
  double doubt = 0.1;
  /// Legs of chairs and people are narrower than this.
  double thinnest = 0.2;
  /// Unequal weights keep doors that face each other askew from tying.
  double right_weight = 1.14;
  double gain = 0.625;
};

/// For picking maxima from the error curve.
struct MaximaFit {
  /// The bound is `factor` x (the running mean + `offset`), and never below `least`, which is above a bare wall's
  /// noise.
  double factor = 0;
  double offset = 0;
  double least = 0;
  /// The running mean starts at the error of a usual building.
  double usual_error = 0;
  /// The logarithm of the bound's fall from a landmark to the end of the separation.
  double recovery = 0;
  /// A maximum must clear the bound by this share of the valley before it. That drops ripples on a plateau of clutter.
  double valley_share = 0;
  double valley = 0;
  /// It must top all errors this far back, and `shadow` of those before, a share that fades over `shadow_fade`.
  double back = 0;
  double shadow = 0;
  double shadow_fade = 0;
  /// And this share of the errors that come after its own flank.
  double ahead_share = 0;
};

inline constexpr RingFit kRingFit;
inline constexpr OutlineFit kOutlineFit;
inline constexpr MaximaFit kRingMaximaFit{.factor = 0.283,
                                          .offset = 0.172,
                                          .least = 0.044,
                                          .usual_error = 0.16,
                                          .recovery = 0.88,
                                          .valley_share = 0.535,
                                          .valley = 1.4,
                                          .back = 0.5,
                                          .shadow = 0.53,
                                          .shadow_fade = 0.36,
                                          .ahead_share = 1};
inline constexpr MaximaFit kOutlineMaximaFit{.factor = 0.47,
                                             .offset = 0.048,
                                             .least = 0.036,
                                             .usual_error = 0.27,
                                             .recovery = 0.8,
                                             .valley_share = 0.39,
                                             .valley = 1.1,
                                             .back = 0.7,
                                             .shadow = 1.05,
                                             .shadow_fade = 0.95,
                                             .ahead_share = 0.72};

}  // namespace cairn::range
