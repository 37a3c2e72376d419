#pragma once

#include "core/common/sensor_suite.h"
#include "core/route/sight.h"

namespace cairn::route {

/// Whether a single camera's picture of this size is from the one that looks ahead, and not an all-round one.
bool looksAhead(const Cameras& known, cv::Size picture);

/// Turns a camera's pictures into views, whatever size they come in.
class ViewMaker {
 public:
  /// Pairs need the stereo rig. Without an omnidirectional camera, the mirror is looked for in the first picture.
  explicit ViewMaker(Cameras known) : known_(std::move(known)) {}

  /// `right` is empty for a single camera. A pair that fails its checks, as before a blank wall, gives an error too.
  [[nodiscard]] Result<Views> viewsOf(const cv::Mat& picture, const cv::Mat& right = {});
  /// Those that the views so far came from. A route keeps them, so that a repeat sees as the teaching did.
  [[nodiscard]] const Cameras& used() const { return used_; }

 private:
  locate::ForwardView aheadOf(const cv::Mat& picture);
  Skyline skylineOf(const cv::Mat& picture);
  std::vector<Beacon> beaconsOf(stereo::PicturePair pictures);

  Cameras known_;
  Cameras used_;
  std::optional<SkylineMaker> skylines_;
  std::optional<BeaconFinder> beacons_;
};

}  // namespace cairn::route
