#include "core/plan/settings.h"

namespace cairn::plan {

const Schema<Settings>& Settings::schema() {
  enum Stage { kClustering, kScoring, kDrawing };
  static const auto kSchema = [] {
    Schema<Settings> schema;
    schema.stages = {"Clusters", "Score", "Drawing a plan"};
    schema.declare(&Settings::along_m,
                   {.name = "along",
                    .label = "Along the way",
                    .unit = "m",
                    .min = 0.02,
                    .max = 3,
                    .stage = kClustering,
                    .help = "A landmark joins a cluster if it lies at most this far before or after its centre."});
    schema.declare(&Settings::across_m,
                   {.name = "across",
                    .label = "To the side",
                    .unit = "m",
                    .min = 0.02,
                    .max = 5,
                    .stage = kClustering,
                    .help = "A pass counts for a cluster if it goes by at most this far to the side."});
    schema.declare(&Settings::fewest_sightings, {.name = "sightings",
                                                 .label = "Seen at least",
                                                 .unit = "times",
                                                 .min = 1,
                                                 .max = 20,
                                                 .stage = kClustering,
                                                 .help = "Clusters with fewer landmarks are left out."});
    schema.declare(&Settings::match_m, {.name = "match",
                                        .label = "Match within",
                                        .unit = "m",
                                        .min = 0.02,
                                        .max = 5,
                                        .stage = kScoring,
                                        .help = "A picked landmark finds a mark if it lies within this much travel of "
                                                "where the run comes nearest to it."});
    schema.declare(&Settings::sight_m, {.name = "sight",
                                        .label = "In sight within",
                                        .unit = "m",
                                        .min = 0.05,
                                        .max = 10,
                                        .stage = kScoring,
                                        .help = "A run should find a mark each time that it comes this near."});
    schema.declare(&Settings::cell_m, {.name = "cell",
                                       .label = "Cell",
                                       .unit = "m",
                                       .min = 0.005,
                                       .max = 0.5,
                                       .stage = kDrawing,
                                       .help = "The size of a pixel in a plan that is drawn from a run."});
    schema.declare(&Settings::grid_reach_m, {.name = "grid-reach",
                                             .label = "Longest reading",
                                             .unit = "m",
                                             .min = 0.1,
                                             .max = 80,
                                             .stage = kDrawing,
                                             .help = "Longer readings are left out of a drawn plan."});
    schema.declare(&Settings::logged_poses,
                   {.name = "logged-poses",
                    .label = "Keep the logged poses",
                    .stage = kDrawing,
                    .help = "Draws from the poses as they are, for a log that is already corrected or pinned."});
    return schema;
  }();
  return kSchema;
}

const Tuning& tuning() {
  static const Tuning kTuning{"plan", &Settings::schema(), {{"robust", Settings::schema().valuesOf({})}}};
  return kTuning;
}

}  // namespace cairn::plan
