#include "core/omni/settings.h"

namespace cairn::omni {
namespace {

Parameter::Condition whenMethodIs(std::vector<std::string> methods) { return {"method", std::move(methods)}; }
Parameter::Condition inSubspaces() { return whenMethodIs({"orf", "pca"}); }

void declareAppearance(Schema<Settings>& schema) {
  schema.declare(&Settings::width_px,
                 {.name = "width",
                  .label = "Width",
                  .unit = "px",
                  .min = 24,
                  .max = 720,
                  .stage = kImage,
                  .help = "Panoramas are brought to this width. Their height follows from the field of view."});
  schema.declare(&Settings::auto_size,
                 {.name = "auto-size",
                  .label = "Automatic size",
                  .stage = kImage,
                  .help = "Use the smallest width that locates held-out taught images about as well as the best one."});
  schema.declare(&Settings::method,
                 {.name = "method",
                  .label = "Method",
                  .stage = kAppearance,
                  .choices = {"morph", "orf", "pca"},
                  .help = "Morph makes the views between taught ones and works at any heading. ORF and PCA are the "
                          "paper's linear projections, which need the taught heading."});
  schema.declare(
      &Settings::blur_deg,
      {.name = "blur",
       .label = "Blur",
       .unit = "deg",
       .min = 0,
       .max = 12,
       .stage = kAppearance,
       .used_when = whenMethodIs({"morph"}),
       .help = "Finer detail is ignored. Raise it if taught images lie far apart for the size of the room."});
  schema.declare(&Settings::surround_deg,
                 {.name = "surround",
                  .label = "Surround",
                  .unit = "deg",
                  .min = 5,
                  .max = 45,
                  .stage = kAppearance,
                  .used_when = whenMethodIs({"morph"}),
                  .help = "Brightness and contrast are evened out over this angle, which removes changes of light."});
  schema.declare(&Settings::features,
                 {.name = "features",
                  .label = "Features",
                  .stage = kAppearance,
                  .used_when = inSubspaces(),
                  .help = "One or more of intensity, colour, regions, edges, histogram, pca and orf, joined by +."});
}

void declareSectors(Schema<Settings>& schema) {
  schema.declare(&Settings::sectors,
                 {.name = "sectors",
                  .label = "Sectors",
                  .min = 1,
                  .max = 6,
                  .stage = kSectors,
                  .used_when = inSubspaces(),
                  .help = "Each is normalised alone, and each pair is a pseudo-segment. Dropping one needs three."});
  schema.declare(&Settings::sector_deg,
                 {.name = "sector-angle",
                  .label = "Sector angle",
                  .unit = "deg",
                  .min = 20,
                  .max = 360,
                  .stage = kSectors,
                  .used_when = inSubspaces(),
                  .help = "The angle that a sector covers. It is narrowed if they do not all fit."});
  schema.declare(&Settings::gap_deg, {.name = "gap",
                                      .label = "Blocking gap",
                                      .unit = "deg",
                                      .min = 0,
                                      .max = 30,
                                      .stage = kSectors,
                                      .used_when = inSubspaces(),
                                      .help = "Left out between sectors, so that a small object spoils only one."});
  schema.declare(
      &Settings::blocked_ratio,
      {.name = "blocked",
       .label = "Blocked above",
       .unit = "x",
       .min = 1.1,
       .max = 100,
       .stage = kSectors,
       .used_when = inSubspaces(),
       .help = "A sector is dropped if it differs from the taught images this many times as much as any other."});
}

void declareLearning(Schema<Settings>& schema) {
  schema.declare(&Settings::solver,
                 {.name = "solver",
                  .label = "Solver",
                  .stage = kLearning,
                  .used_when = whenMethodIs({"orf"}),
                  .choices = {"closed-form", "rule"},
                  .help = "The paper's learning rule converges to the closed form, which is much faster."});
  schema.declare(&Settings::rate, {.name = "rate",
                                   .label = "Learning rate",
                                   .min = 0.001,
                                   .max = 1.5,
                                   .stage = kLearning,
                                   .used_when = {"solver", {"rule"}},
                                   .help = "In units of one over the largest squared length of an input."});
  schema.declare(&Settings::epochs, {.name = "epochs",
                                     .label = "Epochs",
                                     .min = 1,
                                     .max = 100'000,
                                     .stage = kLearning,
                                     .used_when = {"solver", {"rule"}},
                                     .help = "How often the rule passes over the taught images."});
  schema.declare(
      &Settings::vectors,
      {.name = "vectors",
       .label = "ORF vectors",
       .min = 1,
       .max = 8,
       .stage = kLearning,
       .used_when = whenMethodIs({"orf"}),
       .help = "For each coordinate. Each further one learns from what the earlier ones leave of the input."});
  schema.declare(
      &Settings::ridge,
      {.name = "ridge",
       .label = "Ridge",
       .min = 0,
       .max = 1,
       .stage = kLearning,
       .used_when = whenMethodIs({"orf"}),
       .help = "Keeps the closed form from fitting noise, as a share of the inputs' variance. The paper has none."});
  schema.declare(&Settings::eigenvectors, {.name = "eigenvectors",
                                           .label = "Eigenvectors",
                                           .min = 1,
                                           .max = 64,
                                           .stage = kLearning,
                                           .used_when = inSubspaces(),
                                           .help = "The dimensions of each eigenspace."});
}

void declareSituations(Schema<Settings>& schema) {
  schema.declare(&Settings::grouping,
                 {.name = "situations",
                  .label = "Situations",
                  .stage = kSituations,
                  .choices = {"overlap", "size", "one"},
                  .help = "Cut a route where its images become ambiguous, group by position alone, or keep all as one. "
                          "A situation column in the image set overrides this."});
  schema.declare(&Settings::situation_size, {.name = "situation-size",
                                             .label = "Largest situation",
                                             .unit = "images",
                                             .min = 3,
                                             .max = 500,
                                             .stage = kSituations,
                                             .used_when = {"situations", {"overlap", "size"}},
                                             .help = "No situation holds more taught images than this."});
  schema.declare(
      &Settings::recognition,
      {.name = "recognition",
       .label = "Recognition",
       .stage = kSituations,
       .used_when = inSubspaces(),
       .choices = {"manifold", "variance", "residual"},
       .help = "The situation with the nearest manifold in the global eigenspace, the one whose pseudo-segments "
               "agree best, or the one whose own eigenspace explains the image best."});
  schema.declare(
      &Settings::softness,
      {.name = "softness",
       .label = "Soft switching",
       .min = 0,
       .max = 1,
       .stage = kSituations,
       .used_when = inSubspaces(),
       .help =
           "Adjoining situations that fit within about this share of the best are blended in; 0 switches crisply."});
  schema.declare(&Settings::candidates,
                 {.name = "candidates",
                  .label = "Candidates",
                  .min = 1,
                  .max = 200,
                  .stage = kLocating,
                  .used_when = whenMethodIs({"morph"}),
                  .help = "How many taught images are compared in full after a quick look at all of them."});
  schema.declare(&Settings::tolerance,
                 {.name = "tolerance",
                  .label = "Tolerance",
                  .min = 0.2,
                  .max = 5,
                  .stage = kLocating,
                  .help = "Scales how unlike the taught views an image may be before its place counts as unknown."});
}

}  // namespace

const Schema<Settings>& Settings::schema() {
  static const auto kSchema = [] {
    Schema<Settings> schema;
    schema.stages = {"Image", "Appearance", "Sectors", "Learning", "Situations", "Locating"};
    declareAppearance(schema);
    declareSectors(schema);
    declareLearning(schema);
    declareSituations(schema);
    return schema;
  }();
  return kSchema;
}

Settings Settings::paper() {
  return {.method = Method::kOrf,
          .features = "regions",
          .grouping = Grouping::kOne,
          .recognition = Recognition::kVariance,
          .softness = 0};
}

const Tuning& tuning() {
  static const Tuning kTuning = tuningOf("omni", Settings::paper());
  return kTuning;
}

}  // namespace cairn::omni
