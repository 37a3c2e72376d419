#include "devices/lidar/lidar_port.h"

namespace cairn::devices::lidar {
namespace {

constexpr double kSpinUpS = 6;
constexpr double kLongestSilenceS = 1;
constexpr double kBetweenOpeningsS = 0.5;

}  // namespace

std::vector<Sweep> LidarPort::tick(double now_s) {
  if (!is_open_) {
    if (now_s < due_s_) return {};
    is_open_ = true;
    due_s_ = now_s + kSpinUpS;
    link_->open(*this);
  }
  std::vector<Sweep> sweeps = cutter_.take(std::exchange(samples_, {}), now_s);
  if (!sweeps.empty()) {
    due_s_ = now_s + kLongestSilenceS;
    failure_.clear();
  }
  const Result<std::string> request = guarded([&] { return protocol_ ? protocol_->tick(now_s) : ""; });
  if (request && !request->empty()) link_->send(*request);
  if (!request || !link_failure_.empty()) {
    lose(request ? link_failure_ : request.error().what(), now_s);
  } else if (now_s > due_s_) {
    lose("it sends no scans; check its kind, its cable and its power", now_s);
  }
  return sweeps;
}

void LidarPort::onReceived(std::string_view bytes) {
  if (protocol_) std::ranges::copy(protocol_->receive(bytes), std::back_inserter(samples_));
}

void LidarPort::lose(const std::string& cause, double now_s) {
  failure_ = cause;
  close();
  // Where the name may next belong to something else, nothing more is sent to it.
  const bool may_reopen = link_failure_.empty() || link_->nature().reopenable;
  due_s_ = may_reopen ? now_s + kBetweenOpeningsS : std::numeric_limits<double>::infinity();
  link_failure_.clear();
}

void LidarPort::close() {
  if (protocol_ && !protocol_->farewell().empty()) link_->send(protocol_->farewell());
  protocol_.reset();
  if (std::exchange(is_open_, false)) link_->close();
}

}  // namespace cairn::devices::lidar
