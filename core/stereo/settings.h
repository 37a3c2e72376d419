#pragma once

#include "core/common/schema.h"

namespace cairn::stereo {

enum Stage { kFeatures, kSaliency, kSelection, kFields, kMatching, kScanning };

enum class Shrink { kTent, kBlock };
enum class Brightness { kLogarithmic, kLinear };
enum class Selection { kMaxima, kFields };

/// The defaults are the robust preset. settings.cpp explains each member and gives its range.
struct Settings {
  Shrink shrink = Shrink::kTent;
  Brightness brightness = Brightness::kLogarithmic;

  double colour_weight = 0.7;
  double brightness_weight = 1;
  double small_circle_weight = 1;
  double large_circle_weight = 1;
  double vertical_weight = 1;
  double horizontal_weight = 0.25;
  double diagonal_weight = 1;
  double negative_weight = 1;
  double cornerness = 0.95;
  bool map_coupling = false;
  double disparity_share = 0.35;

  Selection selection = Selection::kMaxima;
  int count = 20;
  double spacing_share = 0.05;
  double spread = 0.35;

  double resting_level = -0.3;
  double steepness = 10;
  double excitation = 2;
  double excitation_cells = 1;
  double inhibition = 0.06;
  double most_inhibition = 3;
  double time_step = 0.3;
  double field_coupling = 0.5;
  double coupling_share = 0.1;
  double threshold = 0.9;
  int hold_steps = 3;
  int most_steps = 60;
  double bias = 2;
  bool attention = true;
  double likeness = 0.85;
  double return_fixations = 100;

  bool refine = true;
  double correlation = 0.6;
  double uniqueness = 0.8;
  double calibration_error_px = 0.4;
  bool check_pair = true;

  double scan_pan_deg = 150;
  double scan_tilt_deg = 45;
  double nearest_m = 0.8;
  double centred_px = 12;
  int targets_per_view = 4;

  static Settings paper();
  static const Schema<Settings>& schema();
  bool operator==(const Settings&) const = default;
};

}  // namespace cairn::stereo
