#pragma once

#include "core/common/drive.h"
#include "core/formats/text/heading.h"

namespace cairn::devices::text {

/// Commands are numbered from 1 up to this, and round again, so that a number fits a board's int.
inline constexpr int kLastNumber = 30'000;

inline constexpr std::string_view kHeaderRequest = "?\n";
std::string driveCommand(const Velocity& velocity, int number);

/// The values of a line: with commas or spaces between them, and perhaps a label before each, as in `L:80 F:250`.
std::vector<std::string> cellsOf(std::string_view line);

/// Nothing unless the line names a sensor's bearing, or a pose, or `ack`.
std::optional<std::vector<Heading>> headerIn(std::string_view line);

struct Record {
  /// On the board's clock.
  std::optional<double> time_s;
  std::optional<Pose> odometry;
  std::optional<double> distance_m;
  /// Infinite for no echo.
  std::vector<float> ranges_m;
  std::optional<int> ack;
  std::optional<double> battery_v;
  bool bumper = false;
};

/// What each value of a line means.
class Columns {
 public:
  /// Without a layout, the sensors sit at the centre and point as their columns say. `range_scale` is for those that
  /// state no unit. Throws Error.
  Columns(const std::vector<Heading>& headings, const std::optional<Rig>& layout, Scale range_scale = {});

  /// It may have no sensors.
  [[nodiscard]] const Rig& rig() const { return rig_; }
  [[nodiscard]] bool hasAck() const { return ack_.has_value(); }
  [[nodiscard]] bool hasOdometry() const { return x_ && y_ && heading_; }

  /// Nothing unless the line is a whole record.
  [[nodiscard]] std::optional<Record> read(std::string_view line) const;

 private:
  struct Column {
    size_t index;
    Scale scale;
  };

  void orderRanges(const std::vector<Heading>& headings);

  size_t count_;
  Rig rig_;
  std::vector<Column> ranges_;
  std::optional<Column> time_, x_, y_, heading_, distance_, ack_, battery_, bumper_;
};

}  // namespace cairn::devices::text
