#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cairn {

enum class Quantity { kLength, kAngle, kTime };

/// A column's title, taken apart: "Heading [rad]", "heading_rad" and "heading (rad)" are the same.
struct Heading {
  std::string text;
  /// In lower case, without the unit, with underscores between its words.
  std::string stem;
  /// In lower case; empty if none is stated.
  std::string unit;

  static Heading parse(std::string_view text);
  /// Two that disagree, as in "x_m [mm]", make an unknown unit, which is refused where it matters.
  void addUnit(const std::string& stated);
};

inline constexpr size_t kMostColumns = 40'000;
/// Of a column that the user has said to leave out.
inline constexpr std::string_view kSkippedStem = "skip";
/// Of field.header.stamp, as `rostopic echo -p` writes it.
inline constexpr std::string_view kRosStampStem = "ros_stamp";
/// Of header.stamp.secs and header.stamp.nsecs, as other ROS tools write them.
inline constexpr std::string_view kStampSecondsStem = "stamp_seconds";
inline constexpr std::string_view kStampNanosecondsStem = "stamp_nanoseconds";

/// From a list such as `time_ms,range_mm*8,skip`, where a star repeats a heading. Throws Error.
std::vector<Heading> parseHeadings(std::string_view list);
/// The shortest such list.
std::string listHeadings(const std::vector<std::string>& texts);

/// A value in some unit, times `factor` and over `divisor`, is in metres, radians or seconds. Dividing by 1000
/// gives the number nearest to the decimal that was meant; multiplying by 0.001 may not.
struct Scale {
  double factor = 1;
  double divisor = 1;

  [[nodiscard]] double of(double value) const { return divisor == 1 ? value * factor : value * factor / divisor; }
};

/// Of any quantity, in lower case.
bool isUnit(std::string_view spelling);
/// A unit may be a multiple, as in "0.1 deg".
std::optional<Scale> scaleOf(std::string_view unit, Quantity quantity);

}  // namespace cairn
