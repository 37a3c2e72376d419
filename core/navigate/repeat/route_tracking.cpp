#include "core/navigate/repeat/route_tracking.h"

#include <utility>

namespace cairn::route {

RouteTracking::RouteTracking(AtlasPointer atlas, const Settings& settings, Eyes eyes)
    : atlas_(std::move(atlas)), settings_(settings), eyes_(std::move(eyes)), answer_{{.atlas = atlas_}} {}

void RouteTracking::hint(double route_m) {
  const std::scoped_lock lock(mutex_);
  hint_m_ = route_m;
  answer_.is_outdated = true;
}

RouteTracking::Answer RouteTracking::answer() const {
  const std::scoped_lock lock(mutex_);
  return answer_;
}

void RouteTracking::catchUp(const RangeLog& log, const Progress& progress) {
  if (log.empty()) return;
  if (!follower_ || !log.isSameRun(log_)) {
    const Fix last = follower_ ? follower_->locator().fix() : Fix();
    // A drive without headings is located along the route only.
    follower_.emplace(log.hasPoses() ? atlas_ : Atlas::of(RoutePointer(atlas_, &atlas_->route()), true), log.rig(),
                      settings_);
    if (last.isLocated()) follower_->hint(last.place.route_m);
    log_ = log;
  }
  const auto publish = [&](bool has_hinted) {
    Answer answer{follower_->journey(), follower_->locator().blindM()};
    const std::scoped_lock lock(mutex_);
    answer.is_outdated = hint_m_ || (answer_.is_outdated && !has_hinted);
    answer_ = std::move(answer);
  };
  // Hints and views are about the present, so the past comes first, for as long as that takes.
  if (follower_->locator().recordsTaken() < log_.size()) follower_->catchUp({log_}, progress);
  const size_t first = follower_->locator().recordsTaken();
  if (first == log.size()) return publish(false);
  log_ = log;
  std::unique_lock lock(mutex_);
  const std::optional<double> hint_m = std::exchange(hint_m_, std::nullopt);
  lock.unlock();
  if (hint_m) follower_->hint(*hint_m);
  Drive news{log};
  if (auto views = eyes_ ? eyes_(log.pose(log.size() - 1)) : std::nullopt)
    news.views[log.size() - 1] = std::move(*views);
  follower_->catchUp(news);
  publish(hint_m.has_value());
}

}  // namespace cairn::route
