#pragma once

#include "core/common/schema.h"

namespace cairn::devices {

/// How the pan-tilt heads are wired. With only the first two axes, both cameras sit on one head.
struct HeadSettings {
  enum class Kind { kPtu, kMaestro };

  Kind head = Kind::kPtu;
  std::string port;
  std::string right_port;
  int baud = 9600;
  double min_pan_deg = -75;
  double max_pan_deg = 75;
  double min_tilt_deg = -22.5;
  double max_tilt_deg = 22.5;
  bool invert_pan = false;
  bool invert_tilt = false;
  bool invert_right_pan = false;
  bool invert_right_tilt = false;
  double pan_zero_deg = 0;
  double tilt_zero_deg = 0;
  double right_pan_zero_deg = 0;
  double right_tilt_zero_deg = 0;
  std::string channels = "0,1,2,3";
  double pan_us_per_deg = 10;
  double tilt_us_per_deg = 10;
  double shortest_pulse_us = 992;
  double longest_pulse_us = 2000;

  static const Schema<HeadSettings>& schema();
};

}  // namespace cairn::devices
