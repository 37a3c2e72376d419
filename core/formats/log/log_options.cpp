#include "core/formats/log/log_options.h"

#include <tuple>

#include "core/common/json.h"
#include "core/common/rig.h"
#include "core/common/text.h"

namespace cairn {
namespace {

constexpr FileFormat kMappingFormat{"cairn-mapping", 1};

Path besideOrAsGiven(const Path& neighbour, const Path& name) {
  const Path beside = neighbour.parent_path() / name;
  return isPresent(beside) ? beside : name;
}

}  // namespace

Rig LaserMount::carrying(Rig rig) const {
  for (Sensor& sensor : rig.sensors) {
    const bool named_for_bearing = sensor.name == nameForBearing(sensor.mount.heading_rad);
    const Pose& own = sensor.mount;
    sensor.mount = pose.toOuter(upside_down ? Pose{{own.position.x_m, -own.position.y_m}, -own.heading_rad} : own);
    if (named_for_bearing) sensor.name = nameForBearing(sensor.mount.heading_rad);
  }
  return rig;
}

std::optional<LaserMount> LogOptions::laserMount() const {
  constexpr double kFarthestMountM = 10;
  std::vector<std::string> words = splitAt(lowered(laser_mount), ",");
  if (words.empty()) return std::nullopt;
  const bool upside_down = words.back() == "upside-down" || words.back() == "clockwise";
  if (upside_down) words.pop_back();
  if (words.empty()) return LaserMount{{}, true};
  std::vector<double> numbers;
  for (const std::string& word : words) numbers.push_back(toNumber(word).value_or(std::nan("")));
  if (numbers.size() != 3 || std::isnan(numbers[2]) || !(length({numbers[0], numbers[1]}) <= kFarthestMountM)) {
    throw Error(
        "the laser's mounting {} must be its x and y in metres, within {} m, and its bearing in degrees, as "
        "in 0.2,0,180 or 0.2,0,0,upside-down",
        excerpt(laser_mount), kFarthestMountM);
  }
  return LaserMount{{{numbers[0], numbers[1]}, wrapped(radians(numbers[2]))}, upside_down};
}

Scale LogOptions::rangeScale() const {
  return scaleOf(toText(schema().valuesOf(*this).at("unit")), Quantity::kLength).value_or(Scale());
}

Path LogOptions::poseFileFor(const Path& log) const { return besideOrAsGiven(log, pose_file); }

Values LogOptions::changes() const {
  Values values = schema().valuesOf(*this);
  std::erase_if(values, [](const auto& entry) { return entry.second == schema().find(entry.first)->default_value; });
  return values;
}

Result<LogOptions> LogOptions::resolved() const {
  return guarded([&] {
    LogOptions saved;
    if (!mapping.empty()) {
      saved = orThrow(schema().changed({}, JsonReader::open(mapping, kMappingFormat)["options"].values()), mapping);
      if (!saved.layout.empty() && !isBuiltInLayout(saved.layout))
        saved.layout = besideOrAsGiven(mapping, saved.layout);
      if (replacesOdometry()) saved.step_m = saved.speed_m_per_s = 0;
    }
    LogOptions whole = orThrow(schema().changed(saved, changes()));
    whole.mapping.clear();
    std::ignore = whole.laserMount();
    return whole;
  });
}

Result<void> LogOptions::saveAsMapping(const Path& path) const {
  return resolved().and_then([&](const LogOptions& whole) {
    return JsonWriter(kMappingFormat).set("options", JsonWriter(whole.changes())).save(path);
  });
}

const Schema<LogOptions>& LogOptions::schema() {
  static const auto kSchema = [] {
    Schema<LogOptions> schema;
    schema.stages = {"Reading a log"};
    schema.declare(&LogOptions::layout,
                   {.name = "layout",
                    .label = "Sensor layout",
                    .help = "Where the sensors point: a layout file, or one of " + joined(builtInLayouts()) + "."});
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
    schema.declare(
        &LogOptions::columns,
        {.name = "columns",
         .label = "Columns",
         .help = "What the columns of a table hold, in place of its header, as in time_ms,range_mm*8,skip."});
    schema.declare(&LogOptions::unit, {.name = "unit",
                                       .label = "Unit of ranges",
                                       .choices = {"auto", "m", "cm", "mm", "in"},
                                       .help = "For ranges that state none; auto takes metres, and refuses "
                                               "readings that are plainly something else."});
    schema.declare(&LogOptions::laser_mount,
                   {.name = "laser-mount",
                    .label = "Laser mounting",
                    .help = "Where the laser sits, in place of what the log says: x and y in metres and its bearing in "
                            "degrees, as in 0.2,0,180. Add ,upside-down if its angles run clockwise."});
    schema.declare(&LogOptions::pose_file,
                   {.name = "pose-file",
                    .label = "Pose file",
                    .help = "A second table with the odometry, which is joined to the ranges by time."});
    schema.declare(&LogOptions::pose_columns,
                   {.name = "pose-columns",
                    .label = "Pose columns",
                    .help = "What the columns of the pose file hold, as in time_ms,x_mm,y_mm,heading[0.1 deg]."});
    schema.declare(
        &LogOptions::stream,
        {.name = "stream",
         .label = "CARMEN lines",
         .choices = {"auto", "flaser", "robotlaser1", "rawlaser1", "sonar", "rlaser", "robotlaser2", "rawlaser2"},
         .help = "Which lines of a CARMEN log to read; auto takes the first of these kinds that it has."});
    schema.declare(&LogOptions::poses,
                   {.name = "poses",
                    .label = "CARMEN poses",
                    .choices = {"odometry", "corrected"},
                    .help = "Corrected takes TRUEPOS lines, or else the laser's pose, which SLAM programs rewrite."});
    schema.declare(&LogOptions::records,
                   {.name = "records",
                    .label = "Records",
                    .help = "Only a part of the log, as A:B: from record A, counted from 0, up to but without B. "
                            "Either may be left out."});
    schema.declare(&LogOptions::mapping,
                   {.name = "mapping",
                    .label = "Mapping file",
                    .help = "A file of these options, as the window saves it; options given beside it outrank it."});
    return schema;
  }();
  return kSchema;
}

}  // namespace cairn
