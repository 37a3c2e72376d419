#pragma once

#include "core/common/gaze.h"
#include "devices/camera/eyes.h"
#include "devices/emulation/twin.h"
#include "devices/head/head_settings.h"

namespace cairn::devices {

/// A twin that is being served, with the cameras and heads of its kind.
class SimulatedRobot {
 public:
  /// Throws Error.
  explicit SimulatedRobot(const TwinOptions& options);

  [[nodiscard]] const std::string& port() const { return port_; }
  [[nodiscard]] EmulatorServer& server() { return twin_.server(); }
  /// Empty without a lidar.
  [[nodiscard]] std::string lidarPort() { return twin_.hasLidar() ? twin_.lidarServer().port() : ""; }
  [[nodiscard]] Chassis& chassis() { return twin_.chassis(); }
  [[nodiscard]] CameraSettings cameraSettings() const;
  /// Nothing for a robot without heads.
  [[nodiscard]] std::optional<HeadSettings> headSettings() const;

  /// They look where `gaze` says, and must not outlive this.
  std::vector<std::unique_ptr<Eye>> openEyes(const CameraSettings& settings, const std::function<Gaze()>& gaze);

 private:
  const RobotTraits& traits_;
  Twin twin_;
  std::string port_;
  std::vector<std::unique_ptr<Emulator>> heads_;
  std::vector<std::unique_ptr<EmulatorServer>> head_servers_;
};

}  // namespace cairn::devices
