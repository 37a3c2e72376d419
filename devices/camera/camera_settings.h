#pragma once

#include "core/common/schema.h"

namespace cairn::devices {

struct CameraSettings {
  enum class View { kAuto, kAhead, kPanorama };

  static constexpr std::string_view kSimulator = "simulator";
  static constexpr std::string_view kRosPrefix = "ros:";

  std::string camera;
  std::string right_camera;
  bool side_by_side = false;
  int width_px = 0;
  int height_px = 0;
  double frames_per_s = 10;
  bool mjpg = false;
  double exposure_ms = 0;
  double field_of_view_deg = 60;
  View view = View::kAuto;
  std::string mirror;
  std::string calibration;

  static const Schema<CameraSettings>& schema();
};

}  // namespace cairn::devices
