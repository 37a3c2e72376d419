#include "app/project/route/live_views.h"

#include <utility>

#include "core/formats/omni/teaching.h"
#include "core/omni/camera/mirror_finder.h"
#include "core/route/steps.h"

namespace cairn::route {
namespace {

constexpr std::chrono::milliseconds kLookPeriod(30);
constexpr double kGlimpseSpacingM = 0.08;
constexpr double kStandingPeriodS = 0.5;
constexpr double kRetryPeriodS = 5;
// Odometry cannot be trusted to carry a view farther than this to a record.
constexpr double kStalestViewM = 0.5;

}  // namespace

LiveViews::LiveViews(std::shared_ptr<FrameFeed> feed, std::optional<stereo::Rig> rig)
    : feed_(std::move(feed)), rig_(std::move(rig)), thread_([this](const std::stop_token& stop) { watch(stop); }) {}

Views LiveViews::viewsOf(const LiveFrame& frame) {
  if (frame.gaze && !facesAhead(*frame.gaze)) throw Error("the cameras do not face straight ahead");
  if (!frame.right.empty()) {
    if (!rig_) throw Error("stereo pairs need the cameras' calibration");
    if (!beacons_) beacons_.emplace(*rig_);
    return {.beacons = beacons_->beaconsOf({frame.picture, frame.right}).value_or(std::vector<Beacon>())};
  }
  if (!skylines_) {
    omni::Camera camera{frame.picture.size()};
    if (camera.image_size.aspectRatio() < omni::kPanoramaAspect)
      camera.mirror = orThrow(omni::findMirror({&frame.picture, 1}));
    skylines_.emplace(camera);
  }
  return {orThrow(skylines_->skylineOf(frame.picture))};
}

void LiveViews::watch(const std::stop_token& stop) {
  FrameCursor cursor;
  double next_look_s = -std::numeric_limits<double>::infinity();
  std::optional<Pose> last_place;
  bool has_failed = false;
  for (; !stop.stop_requested(); std::this_thread::sleep_for(kLookPeriod)) {
    const std::optional<LiveFrame> frame = cursor.take(*feed_);
    if (!frame || !frame->odometry) continue;
    const bool has_moved = !last_place || progressOf(last_place->toInner(*frame->odometry)) >= kGlimpseSpacingM;
    if (frame->time_s < next_look_s && (has_failed || !has_moved)) continue;
    const Result<Views> views = guarded([&] { return viewsOf(*frame); });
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
  if (first_record >= log.size() || log.timesS().empty()) return first;
  for (; first < glimpses_.size() && glimpses_[first].time_s <= log.timesS().back(); ++first) {
    const size_t record = std::max(nearestIndex(log.timesS(), glimpses_[first].time_s), first_record);
    const Views views = glimpses_[first].from(log.pose(record));
    if (progressOf(views.offset) < kStalestViewM) drive.views[record] = views;
  }
  return first;
}

Repeater::Eyes LiveViews::eyes() const {
  return [self = shared_from_this(), taken_s = kNoTime](const Pose& odometry) mutable -> std::optional<Views> {
    const std::scoped_lock lock(self->mutex_);
    if (!self->newest_ || std::exchange(taken_s, self->newest_->time_s) == self->newest_->time_s) return std::nullopt;
    Views views = self->newest_->from(odometry);
    return progressOf(views.offset) < kStalestViewM ? std::optional(std::move(views)) : std::nullopt;
  };
}

std::string LiveViews::failure() const {
  const std::scoped_lock lock(mutex_);
  return failure_;
}

}  // namespace cairn::route
