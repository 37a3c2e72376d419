#pragma once

#include <map>
#include <thread>

#include "core/navigate/tracking.h"
#include "devices/robot/robot.h"
#include "devices/runtime/procedure.h"

namespace cairn::devices {

/// Runs a robot's procedure on one thread and its trackings on another, so that steering waits neither for a window
/// nor for a search. Its owner's heartbeat is a dead-man switch: no command is newer than the last beat.
class Autopilot {
 public:
  /// What a procedure asks of the owner.
  struct Event {
    std::optional<size_t> sampled_record;
    std::optional<LiveFrame> picture;
    std::optional<Ending> ending;
  };
  struct Activity {
    std::string name;
    std::string status;
    bool drives = false;
  };
  using HeadSource = std::function<std::shared_ptr<Head>()>;

  /// The robot and the frames must outlive this.
  Autopilot(Robot& robot, HeadSource head, const FrameFeed& frames);

  void beat() { beat_s_ = steadyS(); }
  void run(Procedure procedure);
  /// Once this returns, the procedure gives no more commands. It does nothing if none runs.
  void end(const Ending& ending);
  /// Nothing if no procedure runs.
  [[nodiscard]] std::optional<Activity> activity() const;
  std::vector<Event> takeEvents();

  /// Feeds the tracking with the robot's run, in place of the last one of that `role`. Null only ends that one.
  void track(const std::string& role, std::shared_ptr<navigate::Tracking> tracking);
  /// Why trackings have been given up, each once.
  std::vector<std::string> takeFailures();

 private:
  void steer();
  void feedTrackings(const std::stop_token& stop);
  void finish(const Ending& ending);

  Robot& robot_;
  HeadSource head_;
  const FrameFeed& frames_;
  std::atomic<double> beat_s_ = kNever;

  mutable std::mutex mutex_;
  std::shared_ptr<Procedure> procedure_;
  Activity activity_;
  std::vector<Event> events_;
  std::map<std::string, std::shared_ptr<navigate::Tracking>> trackings_;
  std::vector<std::string> failures_;
  std::jthread steering_;
  std::jthread tracking_;
};

}  // namespace cairn::devices
