#include "devices/robot/robot.h"

#include <QTimer>

namespace cairn::devices {
namespace {

constexpr std::chrono::milliseconds kControlPeriod(10);
constexpr double kLongestLeaveS = 5;
constexpr double kLongestLastWaitS = 1.5;

}  // namespace

Robot::Robot(const RobotSettings& settings, const std::string& port) : worker_(new QObject) {
  session_ = std::make_unique<Session>(settings, settings.linkTo(port), steadyS, traffic_);
  state_ = session_->state();
  worker_->moveToThread(&thread_);
  QObject::connect(&thread_, &QThread::finished, worker_, &QObject::deleteLater);
  QObject::connect(worker_, &QObject::destroyed, [this] { session_.reset(); });
  thread_.setObjectName("robot");
  thread_.start();
  post([this](Session& session) {
    auto* timer = new QTimer(worker_);
    timer->setTimerType(Qt::PreciseTimer);
    timer->callOnTimeout([this, &session] {
      session.tick();
      publish();
    });
    timer->start(kControlPeriod);
  });
  last_stop_.emplace(LastAction::Step::kSendStop, [this] { stop("the program was told to end or pause"); });
  last_wait_.emplace(LastAction::Step::kAwaitStop, [this] {
    await([](const RobotState& state) { return !state.armed && !state.may_be_moving; }, kLongestLastWaitS);
  });
}

Robot::~Robot() {
  leave();
  await([](const RobotState& state) { return state.phase == Phase::kClosed; }, kLongestLeaveS);
  last_stop_.reset();
  last_wait_.reset();
  thread_.quit();
  thread_.wait();
}

void Robot::post(std::function<void(Session&)> work, Qt::ConnectionType type) {
  QMetaObject::invokeMethod(
      worker_,
      [this, work = std::move(work)] {
        work(*session_);
        publish();
      },
      type);
}

void Robot::publish() {
  const std::scoped_lock lock(mutex_);
  state_ = session_->state();
  std::ranges::move(session_->takeNotices(), std::back_inserter(notices_));
  changed_.notify_all();
}

Result<void> Robot::arm() {
  Result<void> armed;
  post([&](Session& session) { armed = session.arm(); }, Qt::BlockingQueuedConnection);
  return armed;
}

void Robot::drive(const Velocity& velocity, Source source, double issued_s) {
  post([command = Command{velocity, source, issued_s}](Session& session) { session.submit(command); });
}

void Robot::stop(const std::string& cause) {
  post([cause](Session& session) { session.disarm(cause); });
}

void Robot::setSpeedLimit(double speed_m_per_s) {
  post([=](Session& session) { session.setSpeedLimit(speed_m_per_s); });
}

void Robot::setSensorOrder(const SensorOrder& order) {
  post([order](Session& session) { session.setSensorOrder(order); });
}

void Robot::startNewRun() { post(&Session::startNewRun, Qt::BlockingQueuedConnection); }
void Robot::resubscribe() { post(&Session::resubscribe); }
void Robot::leave() { post(&Session::leave); }

RobotState Robot::state() const {
  const std::scoped_lock lock(mutex_);
  return state_;
}

bool Robot::await(const std::function<bool(const RobotState&)>& condition, double timeout_s) const {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, std::chrono::duration<double>(timeout_s), [&] { return condition(state_); });
}

std::vector<std::string> Robot::takeNotices() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(notices_, {});
}

}  // namespace cairn::devices
