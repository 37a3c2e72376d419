#pragma once

#include <thread>

#include "core/common/frame_feed.h"
#include "core/navigate/repeat/route_tracking.h"
#include "core/route/view_maker.h"

namespace cairn::route {

/// Turns a live camera's frames into views, on a thread of its own. May be used from any thread.
class LiveViews : public std::enable_shared_from_this<LiveViews> {
 public:
  /// Pairs need a rig. A single camera must give panoramas, or look into a mirror.
  LiveViews(std::shared_ptr<FrameFeed> feed, Cameras stated);

  /// From now on, sees through the cameras that a route was taught with, as far as none were stated.
  void expect(const Cameras& taught);

  /// Gives the drive the views from number `first` on, each at the record of its time but none before
  /// `first_record`. Returns the number to go on from.
  size_t addTo(Drive& drive, size_t first = 0, size_t first_record = 0) const;
  [[nodiscard]] Eyes eyes() const;
  /// Why the newest frame could not be used; empty if it could.
  [[nodiscard]] std::string failure() const;

 private:
  struct Glimpse {
    double time_s = 0;
    Pose odometry;
    Views views;

    [[nodiscard]] Views from(const Pose& pose) const {
      return {views.skyline, views.beacons, views.ahead, pose.toInner(odometry)};
    }
  };

  void watch(const std::stop_token& stop);
  [[nodiscard]] Views viewsOf(const LiveFrame& frame);

  std::shared_ptr<FrameFeed> feed_;
  const Cameras stated_;
  /// Belongs to the thread.
  std::optional<ViewMaker> maker_;
  Cameras maker_knows_;

  mutable std::mutex mutex_;
  Cameras taught_;
  Cameras used_;
  /// One for each place; a standing robot only renews the newest.
  std::vector<Glimpse> glimpses_;
  std::optional<Glimpse> newest_;
  std::string failure_;
  std::jthread thread_;
};

}  // namespace cairn::route
