#include "devices/runtime/stated_cameras.h"

#include "core/formats/omni/mirror_file.h"
#include "core/formats/stereo/calibration_file.h"

namespace cairn::devices {

Result<Cameras> statedCameras(const CameraSettings& settings, const std::string& layout) {
  return guarded([&] {
    Cameras cameras;
    if (!settings.mirror.empty()) cameras.omni = omni::Camera{.mirror = orThrow(omni::loadMirror(settings.mirror))};
    if (settings.view == CameraSettings::View::kPanorama) cameras.omni.emplace();
    if (settings.view == CameraSettings::View::kAhead)
      cameras.ahead = ForwardCamera{.field_of_view_rad = radians(settings.field_of_view_deg)};
    if (!settings.calibration.empty()) {
      cameras.stereo = orThrow(stereo::loadCalibration(settings.calibration));
      orThrow(guarded([&] { cameras.stereo->checkUnit(); }), settings.calibration);
    }
    return layout.empty() ? cameras : cameras.completedBy(orThrow(loadSensors(layout)).cameras);
  });
}

}  // namespace cairn::devices
