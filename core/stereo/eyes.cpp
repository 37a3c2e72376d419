#include "core/stereo/eyes.h"

namespace cairn::stereo {

void checkPictures(const PicturePair& pictures) {
  const cv::Mat& left = pictures.left;
  const cv::Mat& right = pictures.right;
  if (left.size() != right.size()) {
    throw Error("the pictures differ in size: the left is {} x {} and the right {} x {}", left.cols, left.rows,
                right.cols, right.rows);
  }
  if (std::min(left.cols, left.rows) < kSmallestSidePx || std::max(left.cols, left.rows) > kLargestSidePx) {
    throw Error("the pictures are {} x {}, and each side must be from {} to {} px", left.cols, left.rows,
                kSmallestSidePx, kLargestSidePx);
  }
  for (const int type : {left.type(), right.type()}) {
    if (type != CV_8UC1 && type != CV_8UC3) throw Error("a picture must be 8-bit grey or 8-bit red, green and blue");
  }
}

RawPixels viewOf(const cv::Mat& picture) {
  return {picture.data, picture.cols, picture.rows, static_cast<ptrdiff_t>(picture.step), picture.channels() == 3};
}

void Eyes::look(const PicturePair& pictures, DisparityRange range, const MapValues& weights, const Settings& settings,
                bool both) {
  checkPictures(pictures);
  range_ = range;
  both = both || settings.selection == Selection::kFields;
  for (const Eye eye : kEyes) {
    const RawPixels view = viewOf(eye == kLeft ? pictures.left : pictures.right);
    makeGrey(view, greys_[eye]);
    if (eye == kLeft || both || settings.map_coupling) maps_[eye].compute(view, settings);
  }
  if (settings.map_coupling) {
    saliency_[kLeft].compute(maps_[kLeft], maps_[kRight], range, weights, settings);
    if (both) saliency_[kRight].compute(maps_[kRight], maps_[kLeft], range.reversed(), weights, settings);
  } else {
    saliency_[kLeft].compute(maps_[kLeft], weights, settings);
    if (both) saliency_[kRight].compute(maps_[kRight], weights, settings);
  }
}

}  // namespace cairn::stereo
