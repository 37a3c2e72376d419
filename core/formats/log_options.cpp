#include "core/formats/log_options.h"

#include "core/common/rig.h"
#include "core/common/text.h"

namespace cairn {

const Schema<LogOptions>& LogOptions::schema() {
  static const auto kSchema = [] {
    Schema<LogOptions> schema;
    schema.stages = {"Reading a log"};
    schema.declare(&LogOptions::layout, {.name = "layout",
                                         .label = "Sensor layout",
                                         .help = "Where the sensors of a table point: a layout file, or one of " +
                                                 joined(builtInLayouts()) + "."});
    schema.declare(&LogOptions::topics, {.name = "topics",
                                         .label = "Topics",
                                         .help = "The topics of a bag to read, with commas between them; needed only "
                                                 "where it offers several of a kind."});
    schema.declare(&LogOptions::step_m,
                   {.name = "step",
                    .label = "Step",
                    .unit = "m",
                    .max = 4,
                    .help = "The travel from one record to the next, in place of odometry; 0 uses the log's own."});
    schema.declare(&LogOptions::speed_m_per_s,
                   {.name = "speed",
                    .label = "Speed",
                    .unit = "m/s",
                    .max = 10,
                    .help = "A steady speed, in place of odometry, for a log with times; 0 uses the log's own."});
    schema.declare(&LogOptions::stream,
                   {.name = "stream",
                    .label = "CARMEN lines",
                    .choices = {"auto", "flaser", "robotlaser1", "rawlaser1", "sonar", "rlaser"},
                    .help = "Which lines of a CARMEN log to read; auto takes the first of these kinds that it has."});
    schema.declare(&LogOptions::poses,
                   {.name = "poses",
                    .label = "CARMEN poses",
                    .choices = {"odometry", "corrected"},
                    .help = "Corrected takes TRUEPOS lines, or else the laser's pose, which SLAM programs rewrite."});
    return schema;
  }();
  return kSchema;
}

}  // namespace cairn
