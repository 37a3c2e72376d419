#pragma once

#include "core/common/sensor_suite.h"
#include "devices/camera/camera_settings.h"

namespace cairn::devices {

/// What the user has said about a robot's cameras: in their settings, or else in its layout, which may be empty.
[[nodiscard]] Result<Cameras> statedCameras(const CameraSettings& settings, const std::string& layout);

}  // namespace cairn::devices
