#include "devices/head/head.h"

#include <array>
#include <utility>

#include "devices/safety/guard.h"

namespace cairn::devices {
namespace {

constexpr std::chrono::milliseconds kHeadPeriod(30);
// Also gives a servo the time to catch up with its pulses.
constexpr double kRestS = 0.15;
constexpr double kHaltHoldsS = 2;
// A scan may think for this long between two turns.
constexpr double kLongestScanPauseS = 10;
constexpr double kTargetLifeS = 0.3;

/// Between a gaze and an axis's own degrees.
struct Mounting {
  double sign;
  double zero_deg;

  [[nodiscard]] double toAxisDeg(double angle_rad) const { return zero_deg + sign * degrees(angle_rad); }
  [[nodiscard]] double toGazeRad(double axis_deg) const { return sign * radians(axis_deg - zero_deg); }
};

Mounting mountingOf(const HeadSettings& settings, size_t axis) {
  const std::array inverted{settings.invert_pan, settings.invert_tilt, settings.invert_right_pan,
                            settings.invert_right_tilt};
  const std::array zeros_deg{settings.pan_zero_deg, settings.tilt_zero_deg, settings.right_pan_zero_deg,
                             settings.right_tilt_zero_deg};
  return {inverted.at(axis) ? -1.0 : 1.0, zeros_deg.at(axis)};
}

GazeLimits limitsOf(const HeadSettings& settings, const Axes& opened) {
  std::array least_rad{radians(settings.min_pan_deg), radians(settings.min_tilt_deg)};
  std::array most_rad{radians(settings.max_pan_deg), radians(settings.max_tilt_deg)};
  for (size_t axis = 0; axis < opened.axes.size(); ++axis) {
    const Axis::Range range = opened.axes[axis]->range();
    const Mounting mounting = mountingOf(settings, axis);
    const auto [low_rad, high_rad] =
        std::minmax({mounting.toGazeRad(range.least_deg), mounting.toGazeRad(range.most_deg)});
    least_rad[axis % 2] = std::max(least_rad[axis % 2], low_rad);
    most_rad[axis % 2] = std::min(most_rad[axis % 2], high_rad);
  }
  if (least_rad[0] > most_rad[0] || least_rad[1] > most_rad[1])
    throw Error("the limits leave the head no room to turn");
  return {least_rad[0], most_rad[0], least_rad[1], most_rad[1]};
}

void aimAxes(const HeadSettings& settings, const Axes& opened, const Gaze& gaze) {
  const double first_pan_rad =
      opened.axes.size() > 2 ? gaze.left_pan_rad : (gaze.left_pan_rad + gaze.right_pan_rad) / 2;
  const std::array angles_rad{first_pan_rad, gaze.tilt_rad, gaze.right_pan_rad, gaze.tilt_rad};
  for (size_t axis = 0; axis < opened.axes.size(); ++axis) {
    opened.axes[axis]->aim(mountingOf(settings, axis).toAxisDeg(angles_rad.at(axis)));
  }
}

Gaze readGaze(const HeadSettings& settings, const Axes& opened) {
  const auto angle_rad = [&](size_t axis) {
    return mountingOf(settings, axis).toGazeRad(opened.axes[axis]->angleDeg());
  };
  const double pan_rad = angle_rad(0);
  return {pan_rad, opened.axes.size() > 2 ? angle_rad(2) : pan_rad, angle_rad(1)};
}

// One unit's fault must not keep the other from halting.
void haltAxes(const Axes& opened) {
  for (const auto& axis : opened.axes) {
    [[maybe_unused]] const auto halted = guarded([&] { axis->halt(); });
  }
}

}  // namespace

Head::Head(HeadSettings settings) : settings_(std::move(settings)), thread_(QThread::create([this] { serve(); })) {
  thread_->setObjectName("head");
  thread_->start();
  last_halt_.emplace(LastAction::Step::kSendStop, [this] { halt(); });
  last_wait_.emplace(LastAction::Step::kAwaitStop, [this] {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::seconds(1), [&] { return halts_done_ == halts_asked_ || !state_.connected; });
  });
}

void Head::close() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
    changed_.notify_all();
  }
  thread_->wait();
}

HeadState Head::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

bool Head::mayBeScanning() const { return steadyS() - turned_s_ < kLongestScanPauseS; }

bool Head::isBusy() const {
  const std::scoped_lock lock(mutex_);
  return state_.connected && (!state_.at_rest || (mayBeScanning() && halted_s_ < turned_s_));
}

void Head::aim(const Gaze& wanted) {
  const std::scoped_lock lock(mutex_);
  setTarget(wanted);
}

void Head::setTarget(const Gaze& wanted) {
  if (!state_.connected || !std::isfinite(wanted.left_pan_rad + wanted.right_pan_rad + wanted.tilt_rad)) return;
  if (!permitted_ || isEnding()) return;
  target_ = state_.limits.clamped(wanted);
  aimed_s_ = steadyS();
  state_.at_rest = false;
  changed_.notify_all();
}

void Head::halt() {
  const std::scoped_lock lock(mutex_);
  target_.reset();
  ++halts_asked_;
  halted_s_ = steadyS();
  changed_.notify_all();
}

void Head::supervise() {
  const std::scoped_lock lock(mutex_);
  supervised_s_ = steadyS();
}

void Head::permit(bool permitted) {
  const std::scoped_lock lock(mutex_);
  // Arming is the user's word that an earlier halt is over. A scan that it ended between two turns stays ended.
  if (permitted && !permitted_ && !mayBeScanning()) halted_s_ = kNever;
  permitted_ = permitted;
}

Result<Gaze> Head::turnTo(const Gaze& wanted, const Progress& progress) {
  std::unique_lock lock(mutex_);
  const double since_s = std::min(steadyS() - kHaltHoldsS, mayBeScanning() ? turned_s_ : steadyS());
  turned_s_ = kNever;
  for (bool aimed = false;; lock.lock()) {
    if (!state_.failure.empty()) return tl::unexpected(Error("{}", state_.failure));
    if (halted_s_ > since_s || isEnding()) return tl::unexpected(Error("the heads were halted"));
    if (!permitted_) return tl::unexpected(Error("arm the robot first: its heads turn only while it is armed"));
    if (supervised_s_ && steadyS() - *supervised_s_ > Guard::kAbandonedS) {
      lock.unlock();
      halt();
      return tl::unexpected(Error("the heads were halted, as the window stopped responding"));
    }
    if (aimed && state_.at_rest) {
      turned_s_ = steadyS();
      return state_.gaze;
    }
    // Set under the same lock as the check above, so that no halt can come between them.
    if (!aimed && state_.connected) {
      setTarget(wanted);
      aimed = true;
    }
    aimed_s_ = steadyS();
    changed_.wait_for(lock, kHeadPeriod);
    lock.unlock();
    try {
      progress.report(0);
    } catch (const Cancelled&) {
      lock.lock();
      target_.reset();
      ++halts_asked_;
      throw;
    }
  }
}

void Head::serve() {
  Axes opened;
  const auto served = guarded([&] {
    opened = openAxes(settings_);
    control(opened);
  });
  haltAxes(opened);
  const std::scoped_lock lock(mutex_);
  state_.connected = false;
  state_.failure = served ? "the heads were disconnected" : served.error().what();
  changed_.notify_all();
}

void Head::control(const Axes& opened) {
  const HeadState first{true, opened.simulated, {}, limitsOf(settings_, opened), readGaze(settings_, opened)};
  std::unique_lock lock(mutex_);
  state_ = first;
  for (double moved_s = kNever; !closing_;) {
    const uint64_t halts_asked = halts_asked_;
    const bool halts = halts_asked != halts_done_;
    if (steadyS() - aimed_s_ > kTargetLifeS) target_.reset();
    const std::optional<Gaze> target = std::exchange(target_, std::nullopt);
    lock.unlock();
    if (halts) haltAxes(opened);
    if (target) aimAxes(settings_, opened, *target);
    const Gaze gaze = readGaze(settings_, opened);
    lock.lock();
    halts_done_ = halts_asked;
    if (target || gaze != state_.gaze) moved_s = steadyS();
    state_.gaze = gaze;
    state_.at_rest = !target_ && steadyS() - moved_s > kRestS;
    changed_.notify_all();
    changed_.wait_for(lock, kHeadPeriod, [&] { return closing_ || halts_done_ != halts_asked_ || target_; });
  }
}

}  // namespace cairn::devices
