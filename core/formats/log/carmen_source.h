#pragma once

#include <map>

#include "core/formats/log/file_source.h"

namespace cairn {

/// The laser or sonar lines of a CARMEN log, in file order.
class CarmenSource final : public FileSource {
 public:
  static bool recognises(std::span<const std::string_view> first_lines);

  CarmenSource(LineReader& lines, const LogOptions& options);
  bool readOn() override;

 private:
  class Words;

  void readParameter(Words& words);
  void beginLaser(const Pose& mount, double first_rad, double step_rad, double reach_m);
  Stamp readOldLaser(Words& words, bool rear);
  Stamp readLaser(Words& words, bool with_poses);
  Stamp readSonar(Words& words);
  void readRanges(Words& words);
  void readTime(Words& words, Stamp& stamp);
  [[nodiscard]] std::optional<double> parameter(const std::string& name) const;
  [[nodiscard]] Pose laserMount(bool rear) const;
  [[nodiscard]] Pose chosenPose(const Pose& laser, const Pose& odometry, const Pose& laser_mount) const;

  LogOptions::Stream stream_;
  Scale scale_;
  std::string keyword_;
  std::map<std::string, double> parameters_;
  Pose logged_mount_;
  std::optional<Pose> odometry_;
  std::optional<Pose> true_pose_;
  size_t closing_words_ = 0;
};

}  // namespace cairn
