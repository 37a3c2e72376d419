#include "devices/safety/sensor_check.h"

#include <QSettings>
#include <numeric>
#include <utility>

#include "core/formats/text/qt_text.h"

namespace cairn::devices {
namespace {

// In shares of the reach: how near a cover is, and by how much it is nearer than anything that another sensor sees.
constexpr double kCoveredShare = 0.3;
constexpr double kLeadShare = 0.1;
// So that a hand on its way past a sensor does not count.
constexpr double kSteadyS = 0.6;

QSettings checks() { return QSettings("Cairn", "sensor-checks"); }

SensorOrder plainOrder(size_t sensors) {
  SensorOrder order(sensors);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

std::string placeOf(const Pose& mount) {
  const double bearing_deg = std::abs(degrees(mount.heading_rad));
  const char* side = mount.position.y_m > 0 ? "left" : "right";
  const char* end = mount.position.x_m > 0 ? "front" : "rear";
  if (bearing_deg < 30 || bearing_deg > 150)
    return fmt::format("at the {}, {:.0f} cm {} of the middle", end, 100 * std::abs(mount.position.y_m), side);
  if (bearing_deg > 60 && bearing_deg < 120) return fmt::format("on the {} side, toward the {}", side, end);
  return fmt::format("on the {} {} corner", end, side);
}

}  // namespace

SensorOrder keptSensorOrder(const std::string& robot, size_t sensors) {
  SensorOrder order;
  for (const QString& place : checks().value(toQt(robot)).toStringList()) order.push_back(place.toULong());
  return std::ranges::is_permutation(order, plainOrder(sensors)) ? order : SensorOrder();
}

void keepSensorOrder(const std::string& robot, const SensorOrder& order) {
  QStringList places;
  for (const size_t place : order) places << QString::number(place);
  QSettings settings = checks();
  settings.setValue(toQt(robot), places);
  settings.sync();
  if (settings.status() != QSettings::NoError) throw Error("{}: cannot be written", settings.fileName().toStdString());
}

SensorCheck::SensorCheck(Rig rig, SensorOrder present)
    : rig_(std::move(rig)), present_(present.empty() ? plainOrder(rig_.sensors.size()) : std::move(present)) {}

void SensorCheck::take(const Readings& readings, double now_s) {
  if (isDone() || readings.ranges_m.size() != rig_.sensors.size()) return;
  const auto share = [&](size_t i) { return std::fmin(1.0, readings.ranges_m[i] / rig_.reach_m); };
  SensorOrder nearest = plainOrder(rig_.sensors.size());
  std::ranges::sort(nearest, {}, share);
  if (share(nearest[0]) > kCoveredShare && wait_ == Wait::kForClearing) wait_ = Wait::kForCover;
  const bool stands_out =
      share(nearest[0]) <= kCoveredShare && (nearest.size() < 2 || share(nearest[1]) - share(nearest[0]) >= kLeadShare);
  const auto covered = stands_out && wait_ != Wait::kForClearing ? std::optional(nearest[0]) : std::nullopt;
  if (std::exchange(covered_, covered) != covered) covered_s_ = now_s;
  if (!covered || now_s - covered_s_ < kSteadyS) return;
  const bool is_new = std::ranges::count(found_, *covered) == 0;
  if (is_new) found_.push_back(*covered);
  wait_ = is_new ? Wait::kForClearing : Wait::kForAnother;
}

std::string SensorCheck::instruction() const {
  if (isDone()) return "Every sensor is checked.";
  if (wait_ == Wait::kForClearing) return "Keep your hands and all else away from the sensors.";
  return fmt::format("{}Sensor {} of {}: hold a finger close to the sensor {}.",
                     wait_ == Wait::kForAnother ? "That one is checked already. " : "", sensor() + 1,
                     rig_.sensors.size(), placeOf(rig_.sensors[sensor()].mount));
}

SensorOrder SensorCheck::order() const {
  SensorOrder order;
  for (const size_t place : found_) order.push_back(present_[place]);
  return order;
}

}  // namespace cairn::devices
