#include "app/cli/devices/guarded_drive.h"

#include <QCoreApplication>

namespace cairn::devices {
namespace {

constexpr double kFirstReadingS = 15;
constexpr double kSettleS = 5;
// A robot that is told to drive this far shows some of it.
constexpr double kSurelyNoticedM = 0.03;

}  // namespace

bool waitUntil(const std::function<bool()>& condition, double timeout_s) {
  for (const double deadline_s = steadyS() + timeout_s; !condition() && steadyS() < deadline_s;) {
    QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
  }
  return condition();
}

void awaitReadings(const RobotState& state) {
  const auto is_ready = [&] { return !state.log.empty() && steadyS() - state.health.heard_s < Guard::kSilenceS / 2; };
  if (!waitUntil([&] { return state.phase == Phase::kClosed || is_ready(); }, kFirstReadingS)) {
    throw Error("the robot sends no range readings");
  }
  // A board's first readings come before it has answered any command, and arming needs that answer.
  waitUntil([&] { return state.phase == Phase::kClosed || std::isfinite(state.health.lag_s); }, Guard::kLongestLagS);
  if (state.phase == Phase::kClosed) throw Error("{}", state.failure);
}

void stopAndLeave(LiveRobot& robot) {
  const RobotState& state = robot.state();
  const auto is_closed = [&] { return state.phase == Phase::kClosed; };
  const auto stands = [&] { return !state.armed && !state.may_be_moving; };
  robot.stop();
  // This also gives a lost link the time to come back and carry the stop.
  waitUntil([&] { return is_closed() || stands(); }, kSettleS);
  robot.leave();
  waitUntil(is_closed, kSettleS);
}

std::vector<cli::Option> driveOptions(const std::vector<cli::Option>& own) {
  std::vector<cli::Option> options = {
      {"port", "PORT", "A serial port, host:port for TCP, or ws://host:9090 for a ROS robot.", true},
      {"out", "DIR", "The folder for the recording.", true},
      {"speed-limit", "M_PER_S", "Replaces the guard's limit: 0.3, or less for a small robot."}};
  options.insert(options.end(), own.begin(), own.end());
  return options;
}

Ending driveAndRecord(const cli::Call& call, const std::function<Procedure(LiveRobot&)>& make) {
  if (!call.has("robot")) throw cli::UsageError("--robot NAME is missing");
  const auto settings = settingsOf<RobotSettings>(call);
  const auto limit_m_per_s = call.number("speed-limit", 0.01, settings.traits().top_speed_m_per_s);

  std::optional<Ending> ending;
  QString recording_failure;
  LiveRobot robot(settings, call.text("port"));
  const RobotState& state = robot.state();
  QObject::connect(&robot, &LiveRobot::noticed, [&](const QString& text) {
    if (text.toStdString() != state.failure) cli::note(text.toStdString());
  });
  QObject::connect(&robot, &LiveRobot::procedureEnded, [&](const Ending& ended) { ending = ended; });
  QObject::connect(&robot, &LiveRobot::recordingFailed, [&](const QString& text) { recording_failure = text; });
  if (limit_m_per_s) robot.setSpeedLimit(*limit_m_per_s);
  awaitReadings(state);
  Procedure procedure = make(robot);
  orThrow(robot.startRecording(call.text("out"), false));
  if (!state.identity.has_watchdog) cli::note(state.identity.on_lost_link);

  double told_m = 0;
  double told_s = steadyS();
  const double start_m = state.log.lengthM();
  QObject::connect(&robot, &LiveRobot::updated, [&] {
    const double since_s = std::exchange(told_s, steadyS());
    told_m += std::abs(state.verdict.velocity.forward_m_per_s) * (told_s - since_s);
  });
  orThrow(robot.arm());
  orThrow(robot.run(std::move(procedure)));
  waitUntil([&] { return ending.has_value(); }, std::numeric_limits<double>::infinity());
  stopAndLeave(robot);

  const Result<void> recorded = robot.stopRecording();
  if (state.may_be_moving) throw Error("the robot did not confirm the stop. {}", state.identity.on_lost_link);
  orThrow(recorded);
  if (!recording_failure.isEmpty()) throw Error("{}", recording_failure.toStdString());
  if (ending->kind == Ending::Kind::kRefused) throw Error("the drive was refused: {}", ending->text);
  if (ending->kind == Ending::Kind::kInterrupted) throw Error("the drive was cut short: {}", ending->text);
  if (told_m > kSurelyNoticedM && state.log.lengthM() == start_m)
    throw Error("the robot did not move: its motors are off, or it does not get the commands");
  if (ending->kind == Ending::Kind::kBlocked) cli::note("stopped early: " + ending->text);
  cli::print(toCsv(Table::of({"property", "value"}, {{"robot", state.identity.model},
                                                     {"simulated", state.identity.simulated ? "yes" : "no"},
                                                     {"records", state.log.size()},
                                                     {"travel_m", rounded(state.log.lengthM(), 3)},
                                                     {"ending", ending->text}})));
  return *ending;
}

}  // namespace cairn::devices
