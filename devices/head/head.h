#pragma once

#include <QThread>
#include <condition_variable>
#include <optional>

#include "core/common/gaze.h"
#include "devices/head/axes.h"
#include "devices/link/clock.h"
#include "devices/safety/last_stop.h"

namespace cairn::devices {

struct HeadState {
  bool connected = false;
  bool simulated = false;
  /// Why it is not connected any more, or never was.
  std::string failure;
  /// The user's limits, narrowed to what the axes can reach.
  GazeLimits limits;
  Gaze gaze;
  bool at_rest = true;
};

/// One or two pan-tilt heads, on a thread that owns their ports. May be used from any thread.
class Head final : public PanTiltHead {
 public:
  /// Starts to connect. Nothing moves until it is told to.
  explicit Head(HeadSettings settings);
  ~Head() override { close(); }

  /// Halts, and frees the ports.
  void close();

  [[nodiscard]] HeadState state() const;
  /// Whether it turns, or a scan may be about to turn it again.
  [[nodiscard]] bool isBusy() const;
  /// Starts to turn, within the limits. A newer target replaces this one, and one that cannot be sent soon is dropped.
  void aim(const Gaze& wanted);
  /// Also fails the turnTo() that is under way or about to begin, which ends a scan.
  void halt();
  /// From the first call on, turnTo() fails if these calls cease, as nobody could then stop it.
  void supervise();
  /// While it is not permitted, aim() does nothing and turnTo() fails. A robot's heads follow its arming.
  void permit(bool permitted);

  [[nodiscard]] GazeLimits limits() const override { return state().limits; }
  [[nodiscard]] Result<Gaze> turnTo(const Gaze& wanted, const Progress& progress) override;

 private:
  /// Both need the lock.
  [[nodiscard]] bool mayBeScanning() const;
  void setTarget(const Gaze& wanted);

  void serve();
  void control(const Axes& opened);

  const HeadSettings settings_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  HeadState state_;
  std::optional<Gaze> target_;
  /// When the target was last wanted.
  double aimed_s_ = kNever;
  /// When the last turnTo() arrived.
  double turned_s_ = kNever;
  uint64_t halts_asked_ = 0;
  uint64_t halts_done_ = 0;
  double halted_s_ = kNever;
  std::optional<double> supervised_s_;
  bool permitted_ = true;
  bool closing_ = false;
  std::unique_ptr<QThread> thread_;
  std::optional<LastAction> last_halt_;
  std::optional<LastAction> last_wait_;
};

}  // namespace cairn::devices
