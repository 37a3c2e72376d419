#include "devices/runtime/gamepad_steering.h"

#include "core/formats/text/qt_text.h"

namespace cairn::devices {

GamepadSteering::GamepadSteering(std::unique_ptr<PadSource> source, std::function<LiveRobot*()> controlled)
    : source_(std::move(source)), controlled_(std::move(controlled)) {
  constexpr std::chrono::milliseconds kPollPeriod(20);
  timer_.callOnTimeout(this, &GamepadSteering::poll);
  timer_.start(kPollPeriod);
}

// Only changes are passed on, so that a pad at rest leaves the keys and the pilots alone.
void GamepadSteering::steer(const Velocity& shares) {
  if (shares_.isZero() && !shares.isZero()) Q_EMIT aboutToMove();
  if (std::exchange(shares_, shares) != shares && robot_ != nullptr) robot_->steerByHand(shares, Source::kGamepad);
}

void GamepadSteering::poll() {
  const PadState before = std::exchange(pad_, source_->poll());
  if (LiveRobot* robot = controlled_(); robot != robot_) {
    steer({});
    dead_man_.interrupt();
    robot_ = robot;
  }
  if (robot_ == nullptr || !robot_->state().armed) dead_man_.interrupt();
  steer(dead_man_.steer(pad_));

  // Whoever walks behind the robot has just lost their stop button.
  const bool is_gone = before.instance >= 0 && before.instance != pad_.instance;
  const bool has_run_down = pad_.is_battery_empty && !before.is_battery_empty;
  if (pad_.pressed_stop || is_gone || has_run_down) {
    if (robot_ != nullptr) robot_->stop();
    Q_EMIT stopped(pad_.pressed_stop);
  }

  if (is_gone) Q_EMIT noticed("the gamepad is gone");
  if (hasPad() && before.instance != pad_.instance)
    Q_EMIT noticed(toQt(fmt::format("{} is connected: {}", pad_.name, kButtons)));
  if (has_run_down) Q_EMIT noticed("the gamepad's battery is empty, so it drives nothing");
  if (pad_.pressed_mark) Q_EMIT markPressed();
}

}  // namespace cairn::devices
