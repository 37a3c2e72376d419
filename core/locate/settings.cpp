#include "core/locate/settings.h"

namespace cairn::locate {

const Schema<Settings>& Settings::schema() {
  static const Schema<Settings> kSchema = [] {
    Schema<Settings> schema;
    schema.stages = {"Locating"};
    schema.declare(
        &Settings::caution,
        {.name = "caution",
         .label = "Caution",
         .min = 0.25,
         .max = 4,
         .help = "Scales the evidence needed to say located. More is slower to answer and more seldom wrong."});
    schema.declare(&Settings::slip,
                   {.name = "slip",
                    .label = "Odometry slip",
                    .min = 0.25,
                    .max = 4,
                    .help = "Scales the expected error of odometry. Raise it for tracks or a slippery floor."});
    return schema;
  }();
  return kSchema;
}

}  // namespace cairn::locate
