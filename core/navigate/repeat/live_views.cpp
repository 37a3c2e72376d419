#include "core/navigate/repeat/live_views.h"

#include <opencv2/core.hpp>
#include <utility>

#include "core/locate/steps.h"

namespace cairn::route {
namespace {

constexpr std::chrono::milliseconds kLookPeriod(30);
constexpr double kGlimpseSpacingM = 0.08;
constexpr double kStandingPeriodS = 0.5;
constexpr double kRetryPeriodS = 5;
// Odometry cannot be trusted to carry a view farther than this to a record.
constexpr double kStalestViewM = 0.5;

}  // namespace

LiveViews::LiveViews(std::shared_ptr<FrameFeed> feed, Cameras stated)
    : feed_(std::move(feed)),
      stated_(std::move(stated)),
      thread_([this](const std::stop_token& stop) { watch(stop); }) {}

void LiveViews::expect(const Cameras& taught) {
  const std::scoped_lock lock(mutex_);
  taught_ = taught;
}

Views LiveViews::viewsOf(const LiveFrame& frame) {
  if (frame.gaze && !facesAhead(*frame.gaze)) throw Error("the cameras do not face straight ahead");
  std::unique_lock lock(mutex_);
  const Cameras known = stated_.completedBy(frame.cameras ? *frame.cameras : Cameras()).completedBy(taught_);
  lock.unlock();
  if (std::exchange(maker_knows_, known) != known || !maker_) maker_.emplace(known);
  const Result<Views> views = maker_->viewsOf(frame.picture, frame.right);
  lock.lock();
  used_ = maker_->used();
  // A pair may fail its checks, as before a blank wall.
  return !frame.right.empty() && used_.stereo ? views.value_or(Views()) : orThrow(views);
}

void LiveViews::watch(const std::stop_token& stop) {
  FrameCursor cursor;
  double next_look_s = -std::numeric_limits<double>::infinity();
  std::optional<Pose> last_place;
  bool has_failed = false;
  for (; !stop.stop_requested(); std::this_thread::sleep_for(kLookPeriod)) {
    const std::optional<LiveFrame> frame = cursor.take(*feed_);
    if (!frame || !frame->odometry) continue;
    const bool has_moved = !last_place || locate::progressOf(last_place->toInner(*frame->odometry)) >= kGlimpseSpacingM;
    if (frame->time_s < next_look_s && (has_failed || !has_moved)) continue;
    const Result<Views> views = guarded([&] {
      try {
        return viewsOf(*frame);
      } catch (const cv::Exception& error) {
        throw Error("OpenCV failed on its picture: {}", error.err);
      }
    });
    has_failed = !views;
    next_look_s = frame->time_s + (has_failed ? kRetryPeriodS : kStandingPeriodS);
    const std::scoped_lock lock(mutex_);
    failure_ = views ? "" : views.error().what();
    if (!views || views->empty()) continue;
    newest_ = {frame->time_s, *frame->odometry, *views};
    if (!has_moved) continue;
    glimpses_.push_back(*newest_);
    last_place = frame->odometry;
  }
}

size_t LiveViews::addTo(Drive& drive, size_t first, size_t first_record) const {
  const RangeLog& log = drive.log;
  const std::scoped_lock lock(mutex_);
  drive.cameras = used_;
  if (first_record >= log.size() || log.timesS().empty()) return first;
  for (; first < glimpses_.size() && glimpses_[first].time_s <= log.timesS().back(); ++first) {
    const size_t record = std::max(nearestIndex(log.timesS(), glimpses_[first].time_s), first_record);
    const Views views = glimpses_[first].from(log.pose(record));
    if (locate::progressOf(views.offset) < kStalestViewM) drive.views[record] = views;
  }
  return first;
}

Eyes LiveViews::eyes() const {
  return [self = shared_from_this(), taken_s = kNoTime](const Pose& odometry) mutable -> std::optional<Views> {
    const std::scoped_lock lock(self->mutex_);
    if (!self->newest_ || std::exchange(taken_s, self->newest_->time_s) == self->newest_->time_s) return std::nullopt;
    Views views = self->newest_->from(odometry);
    return locate::progressOf(views.offset) < kStalestViewM ? std::optional(std::move(views)) : std::nullopt;
  };
}

std::string LiveViews::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

}  // namespace cairn::route
