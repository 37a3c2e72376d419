#include "core/stereo/settings.h"

namespace cairn::stereo {
namespace {

void declareFeatures(Schema<Settings>& schema) {
  schema.declare(&Settings::shrink, {.name = "shrink",
                                     .label = "Shrinking",
                                     .stage = kFeatures,
                                     .choices = {"tent", "block"},
                                     .help = "A cell is a tent-weighted mean of 8 x 8 pixels, which hardly depends on "
                                             "how the cells fall, or the plain mean of 4 x 4."});
  schema.declare(&Settings::brightness, {.name = "brightness",
                                         .label = "Brightness",
                                         .stage = kFeatures,
                                         .choices = {"logarithmic", "linear"},
                                         .help = "The brightness channel is the logarithm of the level over its mean, "
                                                 "which resists changes of light, or that ratio itself."});
}

void declareSaliency(Schema<Settings>& schema) {
  const auto weight = [&](double Settings::*member, const std::string& name, const std::string& label,
                          const std::string& maps) {
    schema.declare(member, {.name = name + "-weight",
                            .label = label,
                            .min = 0,
                            .max = 4,
                            .stage = kSaliency,
                            .help = "Scales the weights of " + maps + "."});
  };
  weight(&Settings::colour_weight, "colour", "Colours", "the red, green and blue maps");
  weight(&Settings::brightness_weight, "brightness", "Brightness", "the brightness maps");
  weight(&Settings::small_circle_weight, "small-circle", "Small circles", "the small circle maps");
  weight(&Settings::large_circle_weight, "large-circle", "Large circles", "the large circle maps");
  weight(&Settings::vertical_weight, "vertical", "Vertical edges", "the vertical edge maps");
  weight(&Settings::horizontal_weight, "horizontal", "Horizontal edges",
         "the horizontal edge maps, which carry no disparity");
  weight(&Settings::diagonal_weight, "diagonal", "Diagonal edges", "the rising and falling edge maps");
  weight(&Settings::negative_weight, "negative", "Negative parts", "the maps that hold a response's negative part");
  schema.declare(&Settings::cornerness, {.name = "cornerness",
                                         .label = "Cornerness",
                                         .min = 0,
                                         .max = 1,
                                         .stage = kSaliency,
                                         .help = "From 0 for the paper's weighted sum to 1 for the meeting of edges "
                                                 "alone. A peak of the sum slides along a straight edge."});
  schema.declare(
      &Settings::map_coupling,
      {.name = "map-coupling",
       .label = "Couple the maps",
       .stage = kSaliency,
       .help =
           "A feature counts only as far as the other eye shows it too, in the same row and on the possible side."});
  schema.declare(&Settings::disparity_share,
                 {.name = "disparity",
                  .label = "Largest disparity",
                  .unit = "of width",
                  .min = 0.02,
                  .max = 0.6,
                  .stage = kSaliency,
                  .help = "How far a match is sought along the row. Raise it for near objects or a wide baseline."});
}

void declareSelection(Schema<Settings>& schema) {
  schema.declare(&Settings::selection, {.name = "selection",
                                        .label = "Selection",
                                        .stage = kSelection,
                                        .choices = {"maxima", "fields"},
                                        .help = "Maxima ranks the peaks of the saliency by how well they match. Fields "
                                                "lets the paper's neural fields compete."});
  schema.declare(&Settings::count, {.name = "count",
                                    .label = "Landmarks",
                                    .min = 1,
                                    .max = 500,
                                    .stage = kSelection,
                                    .help = "The most landmarks to report for a pair."});
  schema.declare(&Settings::spacing_share, {.name = "spacing",
                                            .label = "Spacing",
                                            .unit = "of size",
                                            .min = 0.01,
                                            .max = 0.3,
                                            .stage = kSelection,
                                            .help = "The least distance between landmarks and the radius of the "
                                                    "inhibition of return, as a share of sqrt(width x height)."});
  schema.declare(&Settings::spread, {.name = "spread",
                                     .label = "Spread",
                                     .min = 0,
                                     .max = 0.95,
                                     .stage = kSelection,
                                     .used_when = {"selection", {"maxima"}},
                                     .help = "How much a landmark weakens the candidates of its region. Higher covers "
                                             "the picture more evenly, with weaker landmarks."});
}

void declareFields(Schema<Settings>& schema) {
  const auto declare = [&](auto member, Parameter parameter) {
    parameter.stage = kFields;
    schema.declare(member, std::move(parameter));
  };
  declare(&Settings::resting_level, {.name = "resting-level",
                                     .label = "Resting level",
                                     .min = -1,
                                     .max = 0,
                                     .help = "The activity of a field without any input (h)."});
  declare(&Settings::steepness, {.name = "steepness",
                                 .label = "Steepness",
                                 .min = 2,
                                 .max = 30,
                                 .help = "The slope of the step from activity to output (c)."});
  declare(&Settings::excitation, {.name = "excitation",
                                  .label = "Excitation",
                                  .min = 0,
                                  .max = 6,
                                  .help = "The total weight with which a cell excites its neighbours (k)."});
  declare(&Settings::excitation_cells, {.name = "excitation-width",
                                        .label = "Excitation width",
                                        .unit = "cells",
                                        .min = 0.5,
                                        .max = 2,
                                        .help = "The standard deviation of the excitation."});
  declare(&Settings::inhibition, {.name = "inhibition",
                                  .label = "Inhibition",
                                  .min = 0,
                                  .max = 0.3,
                                  .help = "The weight with which each cell inhibits all others (H0)."});
  declare(&Settings::most_inhibition, {.name = "most-inhibition",
                                       .label = "Most inhibition",
                                       .min = 0,
                                       .max = 10,
                                       .help = "The total inhibition is capped at this."});
  declare(&Settings::time_step, {.name = "time-step",
                                 .label = "Time step",
                                 .min = 0.02,
                                 .max = 1,
                                 .help = "One iteration as a share of the fields' time constant."});
  declare(&Settings::field_coupling,
          {.name = "field-coupling",
           .label = "Couple the fields",
           .min = 0,
           .max = 2,
           .help = "The most that one field's activity adds to the other's input; 0 is off."});
  declare(&Settings::coupling_share, {.name = "coupling-width",
                                      .label = "Coupling width",
                                      .unit = "of width",
                                      .min = 0.01,
                                      .max = 0.3,
                                      .help = "The standard deviation of the one-sided Gaussian between the fields."});
  declare(&Settings::threshold, {.name = "threshold",
                                 .label = "Threshold",
                                 .min = 0.5,
                                 .max = 0.99,
                                 .help = "The output that makes a cell a winner."});
  declare(&Settings::hold_steps, {.name = "hold",
                                  .label = "Hold for",
                                  .unit = "steps",
                                  .min = 1,
                                  .max = 20,
                                  .help = "A field must stay above the threshold this long."});
  declare(&Settings::most_steps, {.name = "most-steps",
                                  .label = "Give up after",
                                  .unit = "steps",
                                  .min = 5,
                                  .max = 500,
                                  .help = "A competition without a pair of winners ends after this many iterations."});
  declare(&Settings::bias, {.name = "bias",
                            .label = "Bias",
                            .min = 0,
                            .max = 10,
                            .help = "Once there is a target, the weight of its strongest map grows by this factor of "
                                    "itself, and the right field competes again; 0 is off."});
  declare(&Settings::attention,
          {.name = "attention",
           .label = "Search the row",
           .help = "A search along the right eye's row finds a winner's partner, in place of the right field."});
  declare(&Settings::likeness,
          {.name = "likeness",
           .label = "Least likeness",
           .min = 0,
           .max = 0.99,
           .used_when = {"attention", {"true"}},
           .help = "The search accepts a place only if its features are this much like the winner's."});
  declare(&Settings::return_fixations, {.name = "return",
                                        .label = "Inhibition lasts",
                                        .unit = "fixations",
                                        .min = 1,
                                        .max = 1000,
                                        .help = "The inhibition of return fades to 1/e in this many fixations."});
}

void declareMatching(Schema<Settings>& schema) {
  schema.declare(
      &Settings::refine,
      {.name = "refine",
       .label = "Refine",
       .stage = kMatching,
       .used_when = {"selection", {"fields"}},
       .help = "Matches each winner of the fields at full size, with every check. Maxima are always matched so."});
  schema.declare(&Settings::correlation,
                 {.name = "correlation",
                  .label = "Least correlation",
                  .min = 0,
                  .max = 0.99,
                  .stage = kMatching,
                  .help = "A match at full size needs this normalised correlation of the horizontal gradients."});
  schema.declare(&Settings::uniqueness,
                 {.name = "ambiguity",
                  .label = "Most ambiguity",
                  .min = 0.05,
                  .max = 1,
                  .stage = kMatching,
                  .help = "A match's shortfall from perfect may be this share of its best rival's; 1 accepts a tie."});
  schema.declare(
      &Settings::calibration_error_px,
      {.name = "calibration-error",
       .label = "Calibration error",
       .unit = "px",
       .min = 0,
       .max = 3,
       .stage = kMatching,
       .help = "How far the rig's calibration may shift a disparity in the middle of the picture. It is part "
               "of every sigma, and makes near landmarks rank higher."});
  schema.declare(&Settings::check_pair, {.name = "check-pair",
                                         .label = "Check the pair",
                                         .stage = kMatching,
                                         .help = "Refuses a pair that is swapped, unrectified or unrelated."});
}

void declareScanning(Schema<Settings>& schema) {
  schema.declare(&Settings::scan_pan_deg,
                 {.name = "scan-pan",
                  .label = "Pan range",
                  .unit = "deg",
                  .min = 10,
                  .max = 160,
                  .stage = kScanning,
                  .help = "A scan covers this much from side to side, as far as the heads reach."});
  schema.declare(&Settings::scan_tilt_deg, {.name = "scan-tilt",
                                            .label = "Tilt range",
                                            .unit = "deg",
                                            .min = 5,
                                            .max = 90,
                                            .stage = kScanning,
                                            .help = "A scan covers this much up and down, as far as the heads reach."});
  schema.declare(&Settings::nearest_m, {.name = "nearest",
                                        .label = "Nearest target",
                                        .unit = "m",
                                        .min = 0.2,
                                        .max = 5,
                                        .stage = kScanning,
                                        .help = "A scan seeks matches from this distance outwards."});
  schema.declare(&Settings::centred_px,
                 {.name = "centred",
                  .label = "Centred within",
                  .unit = "px",
                  .min = 4,
                  .max = 100,
                  .stage = kScanning,
                  .help = "A target this near the middle of both pictures is declared a landmark."});
  schema.declare(&Settings::targets_per_view, {.name = "targets",
                                               .label = "Targets a view",
                                               .min = 1,
                                               .max = 20,
                                               .stage = kScanning,
                                               .help = "How many targets the heads turn to in each view of a scan."});
}

}  // namespace

Settings Settings::paper() {
  return {.shrink = Shrink::kBlock,
          .brightness = Brightness::kLinear,
          .colour_weight = 1,
          .cornerness = 0,
          .map_coupling = true,
          .disparity_share = 0.25,
          .selection = Selection::kFields,
          .attention = false,
          .refine = false};
}

const Schema<Settings>& Settings::schema() {
  static const auto kSchema = [] {
    Schema<Settings> schema;
    schema.stages = {"Feature maps", "Saliency", "Selection", "Neural fields", "Matching", "Scanning"};
    declareFeatures(schema);
    declareSaliency(schema);
    declareSelection(schema);
    declareFields(schema);
    declareMatching(schema);
    declareScanning(schema);
    return schema;
  }();
  return kSchema;
}

}  // namespace cairn::stereo
