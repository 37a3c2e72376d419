#include "core/route/settings.h"

namespace cairn::route {
namespace {

void declareTeaching(Schema<Settings>& schema) {
  schema.declare(
      &Settings::keep,
      {.name = "keep",
       .label = "Keep readings at",
       .stage = kTeaching,
       .choices = {"intervals", "landmarks"},
       .help = "Where the route keeps range readings: at regular intervals, or only at selected landmarks."});
  schema.declare(&Settings::scan_spacing_m, {.name = "scan-spacing",
                                             .label = "Scan spacing",
                                             .unit = "m",
                                             .min = 0.1,
                                             .max = 20,
                                             .stage = kTeaching,
                                             .used_when = {"keep", {"intervals"}},
                                             .help = "The travel from one kept scan to the next."});
  schema.declare(&Settings::landmark_threshold,
                 {.name = "landmark-threshold",
                  .label = "Landmark threshold",
                  .min = 0.2,
                  .max = 10,
                  .stage = kTeaching,
                  .help = "Multiplies the threshold of the range settings. Raising it gives fewer landmarks."});
  schema.declare(&Settings::view_spacing_m,
                 {.name = "view-spacing",
                  .label = "View spacing",
                  .unit = "m",
                  .min = 0.1,
                  .max = 2,
                  .stage = kTeaching,
                  .help = "The least travel from one kept panorama or stereo view to the next."});
}

void declareLocating(Schema<Settings>& schema) {
  schema.declare(&Settings::use_ranges, {.name = "use-ranges",
                                         .label = "Use ranges",
                                         .stage = kLocating,
                                         .help = "Take evidence from the laser or the sonars."});
  schema.declare(&Settings::use_panoramas, {.name = "use-panoramas",
                                            .label = "Use panoramas",
                                            .stage = kLocating,
                                            .help = "Take evidence from the panoramic camera."});
  schema.declare(&Settings::use_stereo, {.name = "use-stereo",
                                         .label = "Use stereo",
                                         .stage = kLocating,
                                         .help = "Take evidence from stereo landmarks."});
  schema.declare(&Settings::use_ahead, {.name = "use-ahead",
                                        .label = "Use the camera ahead",
                                        .stage = kLocating,
                                        .help = "Take evidence from an ordinary camera that looks ahead."});
  schema.declare(
      &Settings::caution,
      {.name = "caution",
       .label = "Caution",
       .min = 0.25,
       .max = 4,
       .stage = kLocating,
       .help = "Scales the evidence needed to say located. More is slower to answer and more seldom wrong."});
  schema.declare(&Settings::slip,
                 {.name = "slip",
                  .label = "Odometry slip",
                  .min = 0.25,
                  .max = 4,
                  .stage = kLocating,
                  .help = "Scales the expected error of odometry. Raise it for tracks or a slippery floor."});
  schema.declare(&Settings::route_width_m,
                 {.name = "route-width",
                  .label = "Greatest offset",
                  .unit = "m",
                  .min = 0.2,
                  .max = 3,
                  .stage = kLocating,
                  .help = "Farther than this from the taught path, the robot has left the route."});
}

void declareRepeating(Schema<Settings>& schema) {
  schema.declare(&Settings::pace, {.name = "pace",
                                   .label = "Pace",
                                   .min = 0.1,
                                   .max = 2,
                                   .stage = kRepeating,
                                   .help = "Scales the taught speeds. The robot's own limit still holds."});
  schema.declare(&Settings::untimed_speed_m_per_s,
                 {.name = "untimed-speed",
                  .label = "Untimed speed",
                  .unit = "m/s",
                  .min = 0.02,
                  .max = 1,
                  .stage = kRepeating,
                  .help = "The speed on a route that was taught from a log without times."});
  schema.declare(
      &Settings::blend_m,
      {.name = "blend",
       .label = "Blend",
       .unit = "m",
       .min = 0.05,
       .max = 2,
       .stage = kRepeating,
       .help = "The travel over which the speed and steering of one stretch give way to those of the next."});
  schema.declare(&Settings::search_m, {.name = "search",
                                       .label = "Search distance",
                                       .unit = "m",
                                       .min = 0,
                                       .max = 10,
                                       .stage = kRepeating,
                                       .help = "How far the robot may creep along its likeliest place before it is "
                                               "located. With 0 it only starts if located."});
}

}  // namespace

const Schema<Settings>& Settings::schema() {
  static const Schema<Settings> kSchema = [] {
    Schema<Settings> schema;
    schema.stages = {"Teaching", "Locating", "Repeating"};
    declareTeaching(schema);
    declareLocating(schema);
    declareRepeating(schema);
    return schema;
  }();
  return kSchema;
}

const Tuning& tuning() {
  static const Tuning kTuning = tuningOf("route", Settings{.keep = Keep::kLandmarks});
  return kTuning;
}

}  // namespace cairn::route
