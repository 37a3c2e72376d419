#include "core/common/sensor_suite.h"

#include "core/common/json.h"
#include "core/common/resources.h"
#include "core/common/table.h"
#include "core/common/text.h"

namespace cairn {
namespace {

constexpr FileFormat kLayoutFormat{"cairn-rig", 1};
constexpr std::string_view kLayoutFolder = "layouts";

Sensor readSensor(const JsonReader& json) {
  Sensor sensor;
  sensor.mount.heading_rad = wrapped(radians(json["bearing_deg"].number(-360, 360)));
  if (const auto x = json.find("x_m")) sensor.mount.position.x_m = x->number(-10, 10);
  if (const auto y = json.find("y_m")) sensor.mount.position.y_m = y->number(-10, 10);
  const auto name = json.find("name");
  sensor.name = name ? name->text() : nameForBearing(sensor.mount.heading_rad);
  return sensor;
}

SensorSuite readSuite(const JsonReader& json) {
  SensorSuite suite{.cameras = readCameras(json)};
  Rig& rig = suite.ranges;
  if (const auto name = json.find("name")) rig.name = name->text();
  if (const auto reach = json.find("reach_m")) rig.reach_m = reach->number(0.001, 1000);
  if (const auto beam = json.find("beam_deg")) rig.beam_rad = radians(beam->number(0, 180));
  if (const auto approximate = json.find("approximate")) rig.approximate = approximate->flag();
  if (const auto simulated = json.find("simulated")) rig.simulated = simulated->flag();
  if (!suite.cameras.empty() && !json.find("sensors")) return suite;
  for (const JsonReader& sensor : json["sensors"].items()) rig.sensors.push_back(readSensor(sensor));
  if (rig.sensors.empty() || rig.sensors.size() > kMostSensors) {
    json["sensors"].fail(fmt::format("must list 1 to {} sensors", kMostSensors));
  }
  return suite;
}

double storedDegrees(double angle_rad) { return rounded(degrees(angle_rad), 10); }

cv::Size readImageSize(const JsonReader& json) {
  constexpr int kLongestSidePx = 40'000;
  return {json["width_px"].integer(0, kLongestSidePx), json["height_px"].integer(0, kLongestSidePx)};
}

JsonWriter withImageSize(cv::Size size) {
  return JsonWriter().set("width_px", size.width).set("height_px", size.height);
}

omni::Camera readOmniCamera(const JsonReader& json) {
  omni::Camera camera{readImageSize(json)};
  if (const auto mirror = json.find("mirror"))
    camera.mirror = orThrow(omni::Mirror::schema().changed({}, mirror->values()), mirror->where());
  return camera;
}

GazeLimits readHeads(const JsonReader& json) {
  const auto angle_rad = [&](std::string_view key) { return radians(json[key].number(-360, 360)); };
  const GazeLimits limits{angle_rad("min_pan_deg"), angle_rad("max_pan_deg"), angle_rad("min_tilt_deg"),
                          angle_rad("max_tilt_deg")};
  if (limits.min_pan_rad > limits.max_pan_rad || limits.min_tilt_rad > limits.max_tilt_rad)
    json.fail("a lower limit lies above its upper limit");
  return limits;
}

}  // namespace

Cameras Cameras::completedBy(const Cameras& others) const {
  // A mirror file does not say which size of picture it is for, but a route that was taught with it does.
  const bool knows_less = !omni || (others.omni && omni->image_size.empty() && omni->mirror == others.omni->mirror);
  return {knows_less ? others.omni : omni, stereo ? stereo : others.stereo, ahead ? ahead : others.ahead,
          heads ? heads : others.heads};
}

Cameras Cameras::sizedFor(cv::Size picture) const {
  Cameras sized = *this;
  if (sized.omni && sized.omni->image_size.empty()) sized.omni->image_size = picture;
  if (sized.ahead) sized.ahead->image_size = picture;
  return sized;
}

Cameras readCameras(const JsonReader& parent) {
  Cameras cameras;
  const auto json = parent.find("cameras");
  if (!json) return cameras;
  if (const auto omni = json->find("omni")) cameras.omni = readOmniCamera(*omni);
  if (const auto pair = json->find("stereo")) cameras.stereo = stereo::readRig(*pair);
  if (const auto ahead = json->find("ahead")) {
    const auto field = ahead->find("field_of_view_deg");
    cameras.ahead = ForwardCamera{readImageSize(*ahead), field ? radians(field->number(0, 179)) : 0};
  }
  if (const auto heads = json->find("heads")) cameras.heads = readHeads(*heads);
  return cameras;
}

void writeCameras(const Cameras& cameras, JsonWriter& parent) {
  if (cameras.empty()) return;
  JsonWriter json;
  if (cameras.omni) {
    JsonWriter omni = withImageSize(cameras.omni->image_size);
    if (cameras.omni->mirror) omni.set("mirror", JsonWriter(omni::Mirror::schema().valuesOf(*cameras.omni->mirror)));
    json.set("omni", omni);
  }
  if (cameras.stereo) {
    JsonWriter pair;
    stereo::writeRig(*cameras.stereo, pair);
    json.set("stereo", pair);
  }
  if (const auto& ahead = cameras.ahead)
    json.set("ahead",
             withImageSize(ahead->image_size).set("field_of_view_deg", storedDegrees(ahead->field_of_view_rad)));
  if (const auto& heads = cameras.heads) {
    json.set("heads", JsonWriter()
                          .set("min_pan_deg", storedDegrees(heads->min_pan_rad))
                          .set("max_pan_deg", storedDegrees(heads->max_pan_rad))
                          .set("min_tilt_deg", storedDegrees(heads->min_tilt_rad))
                          .set("max_tilt_deg", storedDegrees(heads->max_tilt_rad)));
  }
  parent.set("cameras", json);
}

std::vector<std::string> builtInLayouts() { return resourceNames(kLayoutFolder); }

bool isBuiltInLayout(const std::string& name) { return !resourceText(kLayoutFolder, lowered(name)).empty(); }

Result<SensorSuite> loadSensors(const std::string& name_or_path) {
  return guarded([&] {
    if (isBuiltInLayout(name_or_path)) {
      return readSuite(
          JsonReader::parse(resourceText(kLayoutFolder, lowered(name_or_path)), name_or_path, kLayoutFormat));
    }
    if (!isPresent(name_or_path)) {
      throw Error("the layout '{}' is neither a file nor one of {}", name_or_path, joined(builtInLayouts()));
    }
    return readSuite(JsonReader::open(name_or_path, kLayoutFormat));
  });
}

Result<void> saveSensors(const SensorSuite& sensors, const Path& path) {
  return guarded([&] {
    const Rig& rig = sensors.ranges;
    JsonWriter json(kLayoutFormat);
    json.set("name", rig.name).set("approximate", rig.approximate).set("simulated", rig.simulated);
    json.set("beam_deg", storedDegrees(rig.beam_rad));
    if (std::isfinite(rig.reach_m)) json.set("reach_m", rig.reach_m);
    writeCameras(sensors.cameras, json);
    if (!rig.sensors.empty()) {
      json.setEach("sensors", rig.sensors, [](const Sensor& sensor) {
        return JsonWriter()
            .set("name", sensor.name)
            .set("x_m", sensor.mount.position.x_m)
            .set("y_m", sensor.mount.position.y_m)
            .set("bearing_deg", storedDegrees(sensor.mount.heading_rad));
      });
    }
    orThrow(json.save(path));
  });
}

Result<Rig> loadLayout(const std::string& name_or_path) {
  return guarded([&] {
    Rig rig = orThrow(loadSensors(name_or_path)).ranges;
    if (rig.sensors.empty()) throw Error("{}: this layout has cameras, but no range sensors", name_or_path);
    return rig;
  });
}

Result<void> saveLayout(const Rig& rig, const Path& path) { return saveSensors({rig}, path); }

Path sensorsFileIn(const Path& recording, bool has_ranges) {
  return recording / (has_ranges ? "ranges.rig.json" : "frames.rig.json");
}

Result<Cameras> camerasOfRecording(const Path& recording) {
  const Path file = sensorsFileIn(recording, isPresent(sensorsFileIn(recording, true)));
  if (!isPresent(file)) return {};
  return loadSensors(file.string()).map([](const SensorSuite& sensors) { return sensors.cameras; });
}

}  // namespace cairn
