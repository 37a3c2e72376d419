#pragma once

#include "core/common/schema.h"

namespace cairn {

/// What a range log may leave unsaid.
struct LogOptions {
  enum class Stream { kAuto, kFlaser, kRobotLaser, kRawLaser, kSonar, kRlaser };
  enum class Poses { kOdometry, kCorrected };

  std::string layout;
  std::string topics;
  double step_m = 0;
  double speed_m_per_s = 0;
  Stream stream = Stream::kAuto;
  Poses poses = Poses::kOdometry;

  [[nodiscard]] bool replacesOdometry() const { return step_m > 0 || speed_m_per_s > 0; }

  static const Schema<LogOptions>& schema();
  bool operator==(const LogOptions&) const = default;
};

}  // namespace cairn
