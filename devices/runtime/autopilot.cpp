#include "devices/runtime/autopilot.h"

#include <utility>

namespace cairn::devices {
namespace {

constexpr std::chrono::milliseconds kSteeringPeriod(40);
constexpr std::chrono::milliseconds kTrackingPeriod(25);
// A tracking with a long past to catch up on takes turns with the others.
constexpr double kTrackingTurnS = 0.1;

}  // namespace

Autopilot::Autopilot(Robot& robot, HeadSource head, const FrameFeed& frames)
    : robot_(robot),
      head_(std::move(head)),
      frames_(frames),
      steering_([this](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(kSteeringPeriod)) steer();
      }),
      tracking_([this](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(kTrackingPeriod)) feedTrackings(stop);
      }) {}

void Autopilot::run(Procedure procedure) {
  beat();
  const std::scoped_lock lock(mutex_);
  activity_ = {.name = procedure.name(), .drives = procedure.drives()};
  procedure_ = std::make_shared<Procedure>(std::move(procedure));
}

void Autopilot::end(const Ending& ending) {
  const std::scoped_lock lock(mutex_);
  if (procedure_) finish(ending);
}

void Autopilot::finish(const Ending& ending) {
  if (activity_.drives) robot_.drive({}, Source::kAutomatic);
  procedure_.reset();
  events_.push_back({.ending = ending});
}

std::optional<Autopilot::Activity> Autopilot::activity() const {
  const std::scoped_lock lock(mutex_);
  return procedure_ ? std::optional(activity_) : std::nullopt;
}

std::vector<Autopilot::Event> Autopilot::takeEvents() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(events_, {});
}

void Autopilot::steer() {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Procedure> procedure = procedure_;
  lock.unlock();
  const double beat_s = beat_s_;
  if (!procedure || steadyS() - beat_s > Guard::kCommandLifeS) return;
  const RobotState state = robot_.state();
  const std::shared_ptr<Head> head = head_();
  const Procedure::Step step = procedure->step(state, head ? head->state() : HeadState(), frames_, steadyS());

  lock.lock();
  if (procedure != procedure_) return;
  activity_.status = step.status;
  if (procedure->drives()) robot_.drive(step.velocity, Source::kAutomatic, beat_s);
  if (step.aim && head) head->aim(*step.aim);
  if (step.sample) events_.push_back({.sampled_record = state.log.size() - 1});
  if (step.picture) events_.push_back({.picture = step.picture});
  if (step.ending) finish(*step.ending);
}

void Autopilot::track(const std::string& role, std::shared_ptr<navigate::Tracking> tracking) {
  const std::scoped_lock lock(mutex_);
  trackings_[role] = std::move(tracking);
}

std::vector<std::string> Autopilot::takeFailures() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(failures_, {});
}

void Autopilot::feedTrackings(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  const auto trackings = trackings_;
  lock.unlock();
  for (const auto& [role, tracking] : trackings) {
    if (!tracking) continue;
    const double until_s = steadyS() + kTrackingTurnS;
    try {
      tracking->catchUp(robot_.state().log,
                        Progress([&](double) { return !stop.stop_requested() && steadyS() < until_s; }));
    } catch (const Cancelled&) {
      continue;
    } catch (const Error& error) {
      const std::scoped_lock failing(mutex_);
      failures_.push_back(fmt::format("the robot cannot be located on the {}: {}", role, error.what()));
      if (trackings_[role] == tracking) trackings_.erase(role);
    }
  }
}

}  // namespace cairn::devices
