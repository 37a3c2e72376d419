#pragma once

#include "core/formats/stereo/calibration_fields.h"
#include "core/formats/stereo/calibration_file.h"

// How each program's calibration fields become a rig. All of these throw Error.
namespace cairn::stereo {

Rig openCvRig(const CalibrationFields& fields, const CalibrationUse& use);
/// The two cameras' fields lie under "left/" and "right/".
Rig rosRig(const CalibrationFields& fields, const CalibrationUse& use);
Rig kalibrRig(const CalibrationFields& fields);
/// The two cameras' sensor.yaml lie under "cam0/" and "cam1/".
Rig eurocRig(const CalibrationFields& fields);
Rig kittiRig(const CalibrationFields& fields, KittiCameras cameras);
Rig middleburyRig(const CalibrationFields& fields);
Rig orbSlamRig(const CalibrationFields& fields, const CalibrationUse& use);
Rig depthAiRig(const CalibrationFields& fields, cv::Size picture);
Rig zedRig(const CalibrationFields& fields, cv::Size picture);

}  // namespace cairn::stereo
