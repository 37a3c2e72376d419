#include "core/common/mirror.h"

namespace cairn::omni {
namespace {

enum MirrorStage { kRings, kOptics, kMounting };

void declareRings(Schema<Mirror>& schema) {
  const auto declare = [&](double Mirror::*member, const char* name, const char* label, const char* help) {
    schema.declare(member, {.name = name, .label = label, .unit = "px", .max = 20'000, .stage = kRings, .help = help});
  };
  declare(&Mirror::centre_x_px, "centre-x", "Centre x", "The column of the mirror's centre; 0 finds it.");
  declare(&Mirror::centre_y_px, "centre-y", "Centre y", "The row of the mirror's centre; 0 finds it.");
  declare(&Mirror::inner_px, "inner", "Inner radius", "The ring inside which the camera sees itself.");
  declare(&Mirror::outer_px, "outer", "Outer radius", "The mirror's rim; 0 finds both rings and the struts.");
  schema.declare(&Mirror::struts,
                 {.name = "struts",
                  .label = "Struts",
                  .stage = kRings,
                  .help = "Wedges to ignore, each as ANGLE:WIDTH in degrees, clockwise from the top of the image."});
}

void declareOptics(Schema<Mirror>& schema) {
  schema.declare(&Mirror::shape, {.name = "shape",
                                  .label = "Shape",
                                  .stage = kOptics,
                                  .choices = {"polar", "conical", "hyperbolic", "calibrated"},
                                  .help = "Polar spaces a panorama's rows evenly in radius, the others in elevation. "
                                          "Calibrated is OCamCalib's model."});
  schema.declare(&Mirror::rim_deg, {.name = "rim",
                                    .label = "Elevation at rim",
                                    .unit = "deg",
                                    .min = -30,
                                    .max = 60,
                                    .stage = kOptics,
                                    .used_when = {"shape", {"conical", "hyperbolic"}},
                                    .help = "How far above the horizon the outer ring looks."});
  schema.declare(&Mirror::cone_deg, {.name = "cone",
                                     .label = "Cone's slope",
                                     .unit = "deg",
                                     .min = 10,
                                     .max = 50,
                                     .stage = kOptics,
                                     .used_when = {"shape", {"conical"}},
                                     .help = "The angle between the cone's side and its base."});
  schema.declare(&Mirror::eccentricity,
                 {.name = "eccentricity",
                  .label = "Eccentricity",
                  .min = 1,
                  .max = 5,
                  .stage = kOptics,
                  .used_when = {"shape", {"hyperbolic"}},
                  .help = "Of the hyperbola: sqrt(a^2 + b^2) / a, with a along the axis. 1 is a parabolic mirror."});
  schema.declare(&Mirror::polynomial, {.name = "polynomial",
                                       .label = "Polynomial",
                                       .stage = kOptics,
                                       .used_when = {"shape", {"calibrated"}},
                                       .help = "The coefficients of OCamCalib's direct mapping, lowest power first."});
  schema.declare(&Mirror::affine, {.name = "affine",
                                   .label = "Affine terms",
                                   .stage = kOptics,
                                   .used_when = {"shape", {"calibrated"}},
                                   .help = "OCamCalib's c, d and e."});
}

void declareMounting(Schema<Mirror>& schema) {
  schema.declare(&Mirror::forward_deg, {.name = "forward",
                                        .label = "Forward",
                                        .unit = "deg",
                                        .min = -360,
                                        .max = 360,
                                        .stage = kMounting,
                                        .help = "Where the robot's front lies in the image, clockwise from the top."});
  schema.declare(&Mirror::flipped, {.name = "flipped",
                                    .label = "Flipped",
                                    .stage = kMounting,
                                    .help = "Turn this on if writing reads backwards in the panorama."});
  schema.declare(&Mirror::centre_up,
                 {.name = "centre-up",
                  .label = "Centre is up",
                  .stage = kMounting,
                  .help = "The middle of the image shows the sky, as with a fisheye lens that looks up."});
}

}  // namespace

const Schema<Mirror>& Mirror::schema() {
  static const auto kSchema = [] {
    Schema<Mirror> schema;
    schema.stages = {"Mirror rings", "Mirror optics", "Mirror mounting"};
    declareRings(schema);
    declareOptics(schema);
    declareMounting(schema);
    return schema;
  }();
  return kSchema;
}

}  // namespace cairn::omni
