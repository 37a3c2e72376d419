#pragma once

#include <cmath>
#include <numbers>

// Metres, x forward, y left, angles counter-clockwise.
namespace cairn {

inline constexpr double kPi = std::numbers::pi;

constexpr double radians(double angle_deg) { return angle_deg * kPi / 180; }
constexpr double degrees(double angle_rad) { return angle_rad * 180 / kPi; }

/// The same direction within [-pi, pi].
inline double wrapped(double angle_rad) {
  return std::abs(angle_rad) <= kPi ? angle_rad : std::remainder(angle_rad, 2 * kPi);
}

struct Point {
  double x_m = 0;
  double y_m = 0;

  bool operator==(const Point&) const = default;
};

constexpr Point operator+(Point a, Point b) { return {a.x_m + b.x_m, a.y_m + b.y_m}; }
constexpr Point operator-(Point a, Point b) { return {a.x_m - b.x_m, a.y_m - b.y_m}; }
constexpr Point operator*(double factor, Point a) { return {factor * a.x_m, factor * a.y_m}; }
constexpr double dot(Point a, Point b) { return a.x_m * b.x_m + a.y_m * b.y_m; }
constexpr double cross(Point a, Point b) { return a.x_m * b.y_m - a.y_m * b.x_m; }
inline double length(Point a) { return std::sqrt(dot(a, a)); }
inline double directionOf(Point a) { return std::atan2(a.y_m, a.x_m); }
inline Point unitVector(double angle_rad) { return {std::cos(angle_rad), std::sin(angle_rad)}; }

inline Point rotated(Point a, double angle_rad) {
  const Point turn = unitVector(angle_rad);
  return {turn.x_m * a.x_m - turn.y_m * a.y_m, turn.y_m * a.x_m + turn.x_m * a.y_m};
}

/// A place and a heading, and so also the frame that they span.
struct Pose {
  Point position;
  double heading_rad = 0;

  [[nodiscard]] Point toOuter(Point inner) const { return position + rotated(inner, heading_rad); }
  [[nodiscard]] Point toInner(Point outer) const { return rotated(outer - position, -heading_rad); }
  [[nodiscard]] Pose toOuter(const Pose& inner) const {
    return {toOuter(inner.position), wrapped(heading_rad + inner.heading_rad)};
  }
  [[nodiscard]] Pose toInner(const Pose& outer) const {
    return {toInner(outer.position), wrapped(outer.heading_rad - heading_rad)};
  }

  bool operator==(const Pose&) const = default;
};

}  // namespace cairn
