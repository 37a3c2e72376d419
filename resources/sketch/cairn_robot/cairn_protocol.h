// The robot's side of Cairn's text protocol. It knows no pins, so it runs on any board, and in Cairn's tests.
#pragma once

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

// Where the robot is, from the travel of its two wheels.
struct Odometry {
  float x_mm = 0;
  float y_mm = 0;
  float heading_rad = 0;

  void advance(float left_mm, float right_mm, float track_mm) {
    const float pi = 3.14159265F;
    const float turn_rad = (right_mm - left_mm) / track_mm;
    x_mm += (left_mm + right_mm) / 2 * cosf(heading_rad + turn_rad / 2);
    y_mm += (left_mm + right_mm) / 2 * sinf(heading_rad + turn_rad / 2);
    heading_rad += turn_rad;
    if (heading_rad > pi) heading_rad -= 2 * pi;
    if (heading_rad < -pi) heading_rad += 2 * pi;
  }
};

// `Port` is Serial, or anything else with its available(), read(), print() and println().
template <class Port>
class CairnLink {
 public:
  // The robot stops when no command has come for this long.
  static const uint32_t kWatchdogMs = 500;
  // Readings that are no range in millimetres.
  static const int kNoEcho = -1;
  static const int kUnknown = 0;

  // `range_columns` names the sensors, such as "range_90deg_mm,range_0deg_mm".
  CairnLink(Port& port, const char* range_columns) : port_(port), range_columns_(range_columns) {}

  void printHeader() {
    port_.print("time_ms,x_mm,y_mm,heading_deg,");
    port_.print(range_columns_);
    port_.println(",ack");
  }

  void printRecord(uint32_t now_ms, const Odometry& odometry, const int* ranges_mm, int count) {
    port_.print(now_ms);
    printNumber(odometry.x_mm, 0);
    printNumber(odometry.y_mm, 0);
    printNumber(odometry.heading_rad * kDegreesPerRadian, 2);
    for (int i = 0; i < count; ++i) {
      port_.print(ranges_mm[i] == kNoEcho ? ",inf" : ",");
      if (ranges_mm[i] > 0) port_.print(ranges_mm[i]);
    }
    port_.print(",");
    port_.println(ack_);
  }

  // Takes the commands that have come, and runs the watchdog. Call it from every round of loop().
  void poll(uint32_t now_ms) {
    while (port_.available() > 0) take(static_cast<char>(port_.read()), now_ms);
    if (now_ms - commanded_ms_ > kWatchdogMs) forward_m_per_s_ = turn_deg_per_s_ = 0;
  }

  // `side` is -1 for the left wheel and 1 for the right.
  float wheelSpeedMmPerS(float side, float track_mm) const {
    return 1000 * forward_m_per_s_ + side * turn_deg_per_s_ / kDegreesPerRadian * track_mm / 2;
  }

 private:
  static constexpr float kDegreesPerRadian = 57.29578F;
  static const uint8_t kLongestLine = 40;

  void printNumber(float value, int decimals) {
    port_.print(",");
    port_.print(value, decimals);
  }

  void take(char byte, uint32_t now_ms) {
    if (byte != '\n' && byte != '\r') {
      if (length_ < kLongestLine) line_[length_++] = byte;
      return;
    }
    line_[length_] = 0;
    if (length_ == 1 && line_[0] == '?') printHeader();
    if (length_ < kLongestLine && line_[0] == 'V') obey(now_ms);
    length_ = 0;
  }

  // A line that has lost a part, or has run into the next, is ignored.
  void obey(uint32_t now_ms) {
    float values[3];
    char* end = line_ + 1;
    for (float& value : values) {
      const char* start = end;
      value = static_cast<float>(strtod(start, &end));
      if (*start != ' ' || end == start || !isfinite(value)) return;
    }
    if (*end != 0 || fabsf(values[0]) > 2 || fabsf(values[1]) > 720 || fabsf(values[2]) > 1e7F) return;
    forward_m_per_s_ = values[0];
    turn_deg_per_s_ = values[1];
    ack_ = static_cast<long>(values[2]);
    commanded_ms_ = now_ms;
  }

  Port& port_;
  const char* range_columns_;
  char line_[kLongestLine + 1] = {};
  uint8_t length_ = 0;
  float forward_m_per_s_ = 0;
  float turn_deg_per_s_ = 0;
  long ack_ = 0;
  uint32_t commanded_ms_ = 0;
};
