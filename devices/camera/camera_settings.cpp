#include "devices/camera/camera_settings.h"

namespace cairn::devices {

const Schema<CameraSettings>& CameraSettings::schema() {
  static const auto kSchema = [] {
    using S = CameraSettings;
    Schema<S> schema;
    schema.stages = {"Camera"};
    schema.declare(
        &S::camera,
        {.name = "camera",
         .label = "Camera",
         .help = "The only or the left camera: a device such as /dev/video0, a video file, ros:/topic on a ROS "
                 "robot, or simulator on a twin."});
    schema.declare(&S::right_camera, {.name = "right-camera",
                                      .label = "Right camera",
                                      .help = "The second camera of a pair; empty if there is none."});
    schema.declare(&S::side_by_side, {.name = "side-by-side",
                                      .label = "Side by side",
                                      .help = "Each frame holds the left picture beside the right one."});
    schema.declare(
        &S::width_px,
        {.name = "width",
         .label = "Width",
         .unit = "px",
         .max = 8192,
         .help = "What to ask of a device. With one side 0 it keeps its shape; with both, it gives 640 x 480."});
    schema.declare(&S::height_px, {.name = "height",
                                   .label = "Height",
                                   .unit = "px",
                                   .max = 8192,
                                   .help = "What to ask of a device; see the width."});
    schema.declare(&S::frames_per_s, {.name = "rate",
                                      .label = "Rate",
                                      .unit = "1/s",
                                      .min = 1,
                                      .max = 120,
                                      .help = "What to ask of a device. A video file plays at its own rate."});
    schema.declare(&S::mjpg, {.name = "mjpg",
                              .label = "MJPG",
                              .help = "Ask for compressed frames, so that two cameras fit on one USB bus."});
    schema.declare(&S::exposure_ms,
                   {.name = "exposure",
                    .label = "Exposure",
                    .unit = "ms",
                    .max = 1000,
                    .help = "0 is automatic. The two cameras of a pair match better with a fixed one."});
    schema.declare(&S::field_of_view_deg,
                   {.name = "field-of-view",
                    .label = "Field of view",
                    .unit = "deg",
                    .min = 5,
                    .max = 150,
                    .help = "Across the picture. It turns a click into an angle for the heads."});
    schema.declare(&S::view,
                   {.name = "view",
                    .label = "View",
                    .choices = {"auto", "ahead", "panorama"},
                    .help = "Ahead is an ordinary camera that looks forward; panorama gives unwrapped pictures. "
                            "Auto goes by the layout, the mirror file or the route."});
    schema.declare(&S::mirror,
                   {.name = "mirror",
                    .label = "Mirror file",
                    .help = "Describes the camera's mirror. A route needs none: it keeps the one that it was "
                            "taught with."});
    schema.declare(&S::calibration,
                   {.name = "calibration",
                    .label = "Stereo calibration",
                    .help = "A calibration file of the pair. A route keeps the one that it was taught with."});
    return schema;
  }();
  return kSchema;
}

}  // namespace cairn::devices
