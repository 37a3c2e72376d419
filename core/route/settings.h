#pragma once

#include "core/common/schema.h"
#include "core/common/tuning.h"

namespace cairn::route {

enum Stage { kTeaching, kLocating, kRepeating };

enum class Keep { kIntervals, kLandmarks };

/// The defaults are the robust preset. settings.cpp explains each member and gives its range.
struct Settings {
  Keep keep = Keep::kIntervals;
  double scan_spacing_m = 0.1;
  double landmark_threshold = 1;
  double view_spacing_m = 0.4;

  bool use_ranges = true;
  bool use_panoramas = true;
  bool use_stereo = true;
  bool use_ahead = true;
  double caution = 1;
  double slip = 1;
  double route_width_m = 1.5;

  double pace = 1;
  double untimed_speed_m_per_s = 0.25;
  double blend_m = 0.3;
  double search_m = 0;

  static const Schema<Settings>& schema();
  bool operator==(const Settings&) const = default;
};

/// The paper preset keeps readings at selected landmarks only.
const Tuning& tuning();

}  // namespace cairn::route
