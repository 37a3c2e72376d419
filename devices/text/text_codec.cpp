#include "devices/text/text_codec.h"

#include <QRegularExpression>

#include "core/common/text.h"
#include "core/formats/log/pose_columns.h"
#include "core/formats/log/sensor_columns.h"
#include "core/formats/text/numbers.h"

namespace cairn::devices::text {
namespace {

constexpr double kSameBearingRad = radians(0.5);
// No board drives or counts this far, so such a number is damaged.
constexpr double kLargestValue = 1e12;

Scale scaleFor(const Heading& heading, Quantity quantity, Scale unstated = {}) {
  if (heading.unit.empty() && quantity != Quantity::kAngle) return unstated;
  const auto scale = scaleOf(heading.unit, quantity);
  if (!scale) {
    throw Error("the column {} needs a unit such as {}", excerpt(heading.text),
                quantity == Quantity::kAngle  ? "_deg"
                : quantity == Quantity::kTime ? "_ms"
                                              : "_mm");
  }
  return *scale;
}

}  // namespace

std::string driveCommand(const Velocity& velocity, int number) {
  return fmt::format("V {:.3f} {:.1f} {}\n", velocity.forward_m_per_s + 0.0, degrees(velocity.turn_rad_per_s) + 0.0,
                     number);
}

std::vector<std::string> cellsOf(std::string_view line) {
  static const QRegularExpression kLabel(R"([^\s,;:=]+\s*[:=]\s*)");
  static const QRegularExpression kSeparator(R"( *[,;\t] *| +)");
  const QString values = QString::fromLatin1(line.data(), std::ssize(line)).remove(kLabel).trimmed();
  std::vector<std::string> cells;
  for (const QString& cell : values.split(kSeparator)) cells.push_back(cell.toStdString());
  return cells;
}

std::optional<std::vector<Heading>> headerIn(std::string_view line) {
  std::vector<Heading> headings;
  for (const std::string& title : splitAt(line, ",")) headings.push_back(Heading::parse(title));
  const auto is_word = [](const Heading& heading) {
    return !toNumber(heading.text) && heading.text.find(':') == std::string::npos;
  };
  const auto tells = [](const Heading& heading) {
    return bearingIn(heading) || PoseColumns::knows(heading) || heading.stem == "ack";
  };
  if (!std::ranges::all_of(headings, is_word) || std::ranges::none_of(headings, tells)) return std::nullopt;
  return headings;
}

Columns::Columns(const std::vector<Heading>& headings, const std::optional<Rig>& layout, Scale range_scale)
    : count_(headings.size()), rig_(layout.value_or(Rig())) {
  for (size_t i = 0; i < headings.size(); ++i) {
    const Heading& heading = headings[i];
    const auto as = [&](Quantity quantity) { return Column{i, scaleFor(heading, quantity)}; };
    const auto part = PoseColumns::partIn(heading);
    if (part == PoseColumns::Part::kX) x_ = as(Quantity::kLength);
    if (part == PoseColumns::Part::kY) y_ = as(Quantity::kLength);
    if (part == PoseColumns::Part::kAngle) heading_ = as(Quantity::kAngle);
    if (isTimeHeading(heading)) time_ = as(Quantity::kTime);
    if (heading.stem == "distance") distance_ = as(Quantity::kLength);
    if (heading.stem == "ack") ack_ = Column{i};
    if (heading.stem == "battery_v") battery_ = Column{i};
    if (heading.stem == "bumper") bumper_ = Column{i};
    if (!looksLikeSensor(heading)) continue;
    const auto bearing_rad = bearingIn(heading);
    if (!layout && !bearing_rad) {
      throw Error("the column {} does not say where its sensor points; name it like range_90deg, or give a layout",
                  excerpt(heading.text));
    }
    if (!layout) rig_.sensors.push_back({heading.stem, {{}, *bearing_rad}});
    ranges_.push_back({i, scaleFor(heading, Quantity::kLength, range_scale)});
  }
  if (ranges_.size() != rig_.sensors.size())
    throw Error("the layout has {} sensors, but the board has {}", rig_.sensors.size(), ranges_.size());
  if (layout) orderRanges(headings);
}

// Columns that state their bearings go to the sensors that point that way, whatever their order.
void Columns::orderRanges(const std::vector<Heading>& headings) {
  for (size_t i = 0; i < ranges_.size(); ++i) {
    const Sensor& sensor = rig_.sensors[i];
    const auto fits = [&](const Column& column) {
      const double bearing_rad = bearingIn(headings[column.index]).value_or(sensor.mount.heading_rad);
      return std::abs(wrapped(bearing_rad - sensor.mount.heading_rad)) < kSameBearingRad;
    };
    const auto next = ranges_.begin() + static_cast<ptrdiff_t>(i);
    const auto found = std::find_if(next, ranges_.end(), fits);
    if (found == ranges_.end()) {
      throw Error("the layout has a sensor at {:g} degrees, and no column is named for it",
                  degrees(sensor.mount.heading_rad));
    }
    std::rotate(next, found, found + 1);
  }
}

std::optional<Record> Columns::read(std::string_view line) const {
  std::vector<std::string> cells = cellsOf(line);
  // Many sketches print a comma after each value, the last one too.
  if (cells.size() == count_ + 1 && cells.back().empty()) cells.pop_back();
  if (cells.size() != count_) return std::nullopt;
  bool is_whole = true;
  const auto number = [&](const Column& column) {
    const auto value = cells[column.index].empty() ? std::nan("") : parseNumber<double>(cells[column.index]);
    is_whole = is_whole && value;
    return column.scale.of(value.value_or(0));
  };
  const auto required = [&](const Column& column) {
    const double value = number(column);
    is_whole = is_whole && std::abs(value) < kLargestValue;
    return value;
  };
  Record record;
  for (const Column& column : ranges_) {
    const double range_m = number(column);
    // Zero is what pulseIn() gives when its time is up, and also when the sensor has come loose.
    record.ranges_m.push_back(range_m > 0 ? static_cast<float>(range_m) : kNoReading);
  }
  if (time_) record.time_s = required(*time_);
  if (hasOdometry()) record.odometry = Pose{{required(*x_), required(*y_)}, wrapped(required(*heading_))};
  if (distance_) record.distance_m = required(*distance_);
  if (ack_) record.ack = static_cast<int>(std::fmin(std::fmax(required(*ack_), 0), kLastNumber + 1));
  if (battery_ && std::isfinite(number(*battery_))) record.battery_v = number(*battery_);
  if (bumper_) record.bumper = required(*bumper_) != 0;
  return is_whole ? std::optional(record) : std::nullopt;
}

}  // namespace cairn::devices::text
