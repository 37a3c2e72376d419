#pragma once

#include "core/formats/stereo/calibration_fields.h"
#include "core/formats/stereo/calibration_file.h"

// How each program's calibration fields become a rig. All of these throw Error.
namespace cairn::stereo {

StereoRig openCvRig(const CalibrationFields& fields, const CalibrationUse& use);
/// The two cameras' fields lie under "left/" and "right/".
StereoRig rosRig(const CalibrationFields& fields, const CalibrationUse& use);
StereoRig kalibrRig(const CalibrationFields& fields);
/// The two cameras' sensor.yaml lie under "cam0/" and "cam1/".
StereoRig eurocRig(const CalibrationFields& fields);
StereoRig kittiRig(const CalibrationFields& fields, KittiCameras cameras);
StereoRig middleburyRig(const CalibrationFields& fields);
StereoRig orbSlamRig(const CalibrationFields& fields, const CalibrationUse& use);
StereoRig depthAiRig(const CalibrationFields& fields, cv::Size picture);
StereoRig zedRig(const CalibrationFields& fields, cv::Size picture);

}  // namespace cairn::stereo
