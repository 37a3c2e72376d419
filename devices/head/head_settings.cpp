#include "devices/head/head_settings.h"

namespace cairn::devices {

const Schema<HeadSettings>& HeadSettings::schema() {
  static const auto kSchema = [] {
    using S = HeadSettings;
    const Parameter::Condition ptu{"head", {"ptu"}};
    const Parameter::Condition maestro{"head", {"maestro"}};
    Schema<S> schema;
    schema.stages = {"Head", "Limits", "Axes"};
    schema.declare(&S::head, {.name = "head",
                              .label = "Controller",
                              .choices = {"ptu", "maestro"},
                              .help = "A FLIR PTU for each head, or one Pololu Maestro for all servos."});
    schema.declare(&S::port, {.name = "head-port",
                              .label = "Port",
                              .help = "The serial port of the only or the left PTU, or the Maestro's command port."});
    schema.declare(&S::right_port, {.name = "right-head-port",
                                    .label = "Right port",
                                    .used_when = ptu,
                                    .help = "The serial port of the right PTU; empty if both cameras sit on one."});
    schema.declare(&S::baud, {.name = "head-baud",
                              .label = "Baud rate",
                              .min = 600,
                              .max = 230'400,
                              .used_when = ptu,
                              .help = "As set in the PTU."});
    schema.declare(&S::channels,
                   {.name = "channels",
                    .label = "Channels",
                    .used_when = maestro,
                    .help = "The channels of pan and tilt, and then of the right head's if there is one."});

    const auto limit = [&](double S::*member, const char* name, const char* label) {
      schema.declare(member, {.name = name,
                              .label = label,
                              .unit = "deg",
                              .min = -180,
                              .max = 180,
                              .stage = 1,
                              .help = "The heads never turn past this. Left and up are positive."});
    };
    limit(&S::min_pan_deg, "min-pan", "Rightmost pan");
    limit(&S::max_pan_deg, "max-pan", "Leftmost pan");
    limit(&S::min_tilt_deg, "min-tilt", "Lowest tilt");
    limit(&S::max_tilt_deg, "max-tilt", "Highest tilt");
    const auto pulse = [&](double S::*member, const char* name, const char* label) {
      schema.declare(member, {.name = name,
                              .label = label,
                              .unit = "us",
                              .min = 300,
                              .max = 3000,
                              .stage = 1,
                              .used_when = maestro,
                              .help = "As set in the Maestro."});
    };
    pulse(&S::shortest_pulse_us, "shortest-pulse", "Shortest pulse");
    pulse(&S::longest_pulse_us, "longest-pulse", "Longest pulse");

    const auto axis = [&](bool S::*invert, double S::*zero, const std::string& name, const std::string& words) {
      schema.declare(invert, {.name = "invert-" + name,
                              .label = "Invert " + words,
                              .stage = 2,
                              .help = "For an axis that turns right or down when it should turn left or up."});
      schema.declare(zero, {.name = name + "-zero",
                            .label = "Zero of " + words,
                            .unit = "deg",
                            .min = -90,
                            .max = 90,
                            .stage = 2,
                            .help = "The axis's own angle when its camera looks straight ahead."});
    };
    axis(&S::invert_pan, &S::pan_zero_deg, "pan", "pan");
    axis(&S::invert_tilt, &S::tilt_zero_deg, "tilt", "tilt");
    axis(&S::invert_right_pan, &S::right_pan_zero_deg, "right-pan", "right pan");
    axis(&S::invert_right_tilt, &S::right_tilt_zero_deg, "right-tilt", "right tilt");
    const auto scale = [&](double S::*member, const char* name, const char* label) {
      schema.declare(member, {.name = name,
                              .label = label,
                              .unit = "us/deg",
                              .min = 1,
                              .max = 40,
                              .stage = 2,
                              .used_when = maestro,
                              .help = "The change of pulse that turns the servo by a degree."});
    };
    scale(&S::pan_us_per_deg, "pan-scale", "Pan scale");
    scale(&S::tilt_us_per_deg, "tilt-scale", "Tilt scale");
    return schema;
  }();
  return kSchema;
}

}  // namespace cairn::devices
