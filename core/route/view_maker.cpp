#include "core/route/view_maker.h"

#include <opencv2/imgproc.hpp>

#include "core/omni/camera/adaptation.h"
#include "core/omni/camera/mirror_finder.h"
#include "core/route/forward/forward_view.h"

namespace cairn::route {

bool looksAhead(const Cameras& known, cv::Size picture) {
  return known.ahead && (!known.omni || known.ahead->image_size.empty() || known.ahead->image_size == picture);
}

Result<Views> ViewMaker::viewsOf(const cv::Mat& picture, const cv::Mat& right) {
  return guarded([&] {
    if (!right.empty()) return Views{.beacons = beaconsOf({picture, right})};
    return looksAhead(known_, picture.size()) ? Views{.ahead = aheadOf(picture)} : Views{skylineOf(picture)};
  });
}

locate::ForwardView ViewMaker::aheadOf(const cv::Mat& picture) {
  used_.ahead = {picture.size(), known_.ahead.value().field_of_view_rad};
  return forwardViewOf(picture);
}

Skyline ViewMaker::skylineOf(const cv::Mat& picture) {
  if (!used_.omni || used_.omni->image_size != picture.size()) {
    omni::Camera unknown;
    if (!omni::arePanoramas({&picture, 1})) unknown.mirror.emplace();
    const omni::Camera camera = orThrow(omni::adaptedTo(known_.omni.value_or(unknown), {&picture, 1}));
    skylines_.emplace(camera);
    used_.omni = camera;
    if (!known_.omni || known_.omni->image_size.empty()) known_.omni = camera;
  }
  return orThrow(skylines_.value().skylineOf(picture));
}

std::vector<Beacon> ViewMaker::beaconsOf(stereo::PicturePair pictures) {
  if (!known_.stereo) throw Error("stereo pairs need the cameras' calibration");
  const stereo::StereoRig& rig = *known_.stereo;
  if (!beacons_) beacons_.emplace(rig);
  used_.stereo = rig;
  const cv::Size size = pictures.left.size();
  const cv::Size calibrated = rig.raw ? rig.raw->size : rig.size;
  if (size != rig.size && size != calibrated && !calibrated.empty() && omni::haveSameShape(size, calibrated)) {
    const int filter = size.width > calibrated.width ? cv::INTER_AREA : cv::INTER_CUBIC;
    for (cv::Mat* eye : {&pictures.left, &pictures.right}) cv::resize(cv::Mat(*eye), *eye, calibrated, 0, 0, filter);
  }
  return orThrow(beacons_->beaconsOf(pictures));
}

}  // namespace cairn::route
