#include "core/common/rig.h"

#include <algorithm>

#include "core/common/json.h"
#include "core/common/resources.h"
#include "core/common/statistics.h"
#include "core/common/table.h"
#include "core/common/text.h"

namespace cairn {
namespace {

constexpr FileFormat kFormat{"cairn-rig", 1};
constexpr std::string_view kFolder = "layouts";

Sensor readSensor(const JsonReader& json) {
  Sensor sensor;
  sensor.mount.heading_rad = wrapped(radians(json["bearing_deg"].number(-360, 360)));
  if (const auto x = json.find("x_m")) sensor.mount.position.x_m = x->number(-10, 10);
  if (const auto y = json.find("y_m")) sensor.mount.position.y_m = y->number(-10, 10);
  const auto name = json.find("name");
  sensor.name = name ? name->text() : nameForBearing(sensor.mount.heading_rad);
  return sensor;
}

Rig readRig(const JsonReader& json) {
  Rig rig;
  if (const auto name = json.find("name")) rig.name = name->text();
  if (const auto reach = json.find("reach_m")) rig.reach_m = reach->number(0.001, 1000);
  if (const auto beam = json.find("beam_deg")) rig.beam_rad = radians(beam->number(0, 180));
  if (const auto approximate = json.find("approximate")) rig.approximate = approximate->flag();
  if (const auto simulated = json.find("simulated")) rig.simulated = simulated->flag();
  for (const JsonReader& sensor : json["sensors"].items()) rig.sensors.push_back(readSensor(sensor));
  if (rig.sensors.empty() || rig.sensors.size() > kMostSensors) {
    json["sensors"].fail(fmt::format("must list 1 to {} sensors", kMostSensors));
  }
  return rig;
}

}  // namespace

bool Rig::isLaser() const {
  constexpr size_t kFewestBeams = 32;
  if (sensors.size() < kFewestBeams) return false;
  std::vector<double> bearings;
  for (const Sensor& sensor : sensors) bearings.push_back(sensor.mount.heading_rad);
  std::ranges::sort(bearings);
  std::vector<double> gaps;
  for (size_t i = 1; i < bearings.size(); ++i) gaps.push_back(bearings[i] - bearings[i - 1]);
  const double usual_gap = quantile(gaps, 0.5);
  return usual_gap > 0 && usual_gap < radians(3.1);
}

std::string nameForBearing(double bearing_rad) {
  return fmt::format("range_{}deg", rounded(degrees(bearing_rad), 4) + 0.0);
}

std::vector<std::string> builtInLayouts() { return resourceNames(kFolder); }

bool isBuiltInLayout(const std::string& name) { return !resourceText(kFolder, lowered(name)).empty(); }

Result<Rig> loadLayout(const std::string& name_or_path) {
  return guarded([&] {
    if (isBuiltInLayout(name_or_path)) {
      return readRig(JsonReader::parse(resourceText(kFolder, lowered(name_or_path)), name_or_path, kFormat));
    }
    if (!isPresent(name_or_path)) {
      throw Error("the layout '{}' is neither a file nor one of {}", name_or_path, joined(builtInLayouts()));
    }
    return readRig(JsonReader::open(name_or_path, kFormat));
  });
}

Result<void> saveLayout(const Rig& rig, const Path& path) {
  JsonWriter json(kFormat);
  json.set("name", rig.name).set("approximate", rig.approximate).set("simulated", rig.simulated);
  json.set("beam_deg", rounded(degrees(rig.beam_rad), 10));
  if (std::isfinite(rig.reach_m)) json.set("reach_m", rig.reach_m);
  json.setEach("sensors", rig.sensors, [](const Sensor& sensor) {
    return JsonWriter()
        .set("name", sensor.name)
        .set("x_m", sensor.mount.position.x_m)
        .set("y_m", sensor.mount.position.y_m)
        .set("bearing_deg", rounded(degrees(sensor.mount.heading_rad), 10));
  });
  return json.save(path);
}

}  // namespace cairn
