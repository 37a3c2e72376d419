#include "core/omni/camera/unwrapper.h"

#include <opencv2/imgproc.hpp>

namespace cairn::omni {
namespace {

constexpr int kFewestRows = 4;
/// A panorama's pixel covers at least this many blocks in each direction, so summing them costs no sharpness.
constexpr double kLeastFootprintPx = 2;

Band bandOf(const Camera& camera) {
  if (!camera.mirror) {
    const double half_rad = kPi * camera.image_size.height / camera.image_size.width;
    return {half_rad, -half_rad};
  }
  const Optics optics(*camera.mirror);
  const double inner_rad = optics.elevationAt(camera.mirror->inner_px);
  const double outer_rad = optics.elevationAt(camera.mirror->outer_px);
  return {std::max(inner_rad, outer_rad), std::min(inner_rad, outer_rad), camera.mirror->shape != MirrorShape::kPolar};
}

/// Sums the bilinear weights of many samples, so that each source pixel is read once.
class Footprint {
 public:
  explicit Footprint(cv::Size size) : size_(size), weights_(static_cast<size_t>(size.area())) {}

  void add(cv::Point2d at, float weight) {
    const int column = std::clamp(static_cast<int>(at.x), 0, size_.width - 2);
    const int row = std::clamp(static_cast<int>(at.y), 0, size_.height - 2);
    const auto right = static_cast<float>(std::clamp(at.x - column, 0.0, 1.0));
    const auto down = static_cast<float>(std::clamp(at.y - row, 0.0, 1.0));
    const int first = row * size_.width + column;
    touch(first, weight * (1 - right) * (1 - down));
    touch(first + 1, weight * right * (1 - down));
    touch(first + size_.width, weight * (1 - right) * down);
    touch(first + size_.width + 1, weight * right * down);
  }

  /// Passes on each pixel with its share of the whole, and starts afresh.
  template <class Take>
  void drain(const Take& take) {
    for (const int pixel : touched_) take(pixel, std::exchange(weights_[static_cast<size_t>(pixel)], 0.0F) / total_);
    touched_.clear();
    total_ = 0;
  }

 private:
  void touch(int pixel, float weight) {
    if (weight <= 0) return;
    float& sum = weights_[static_cast<size_t>(pixel)];
    if (sum == 0) touched_.push_back(pixel);
    sum += weight;
    total_ += weight;
  }

  cv::Size size_;
  std::vector<float> weights_;
  std::vector<int> touched_;
  float total_ = 0;
};

/// Lists the blocks of `region` that any tap reads, and makes the taps count those alone.
void keepUsedBlocks(Resampling& map, cv::Rect region) {
  const cv::Size size = region.size() / map.block_px;
  std::vector<uint32_t> numbers(static_cast<size_t>(size.area()));
  for (const Resampling::Tap& tap : map.taps) numbers[tap.block] = 1;
  uint32_t used = 0;
  auto number = numbers.begin();
  for (int row = 0; row < size.height; ++row) {
    bool is_in_run = false;
    for (int column = 0; column < size.width; ++column, ++number) {
      const bool continues = std::exchange(is_in_run, *number != 0);
      if (!is_in_run) continue;
      if (!continues) map.runs.push_back({region.x + column * map.block_px, region.y + row * map.block_px, 0});
      ++map.runs.back().blocks;
      *number = used++;
    }
  }
  for (Resampling::Tap& tap : map.taps) tap.block = numbers[tap.block];
}

}  // namespace

Result<Unwrapper> Unwrapper::of(const Camera& camera, int width) {
  return guarded([&] {
    if (camera.image_size.width < 8 || camera.image_size.height < 1) {
      throw Error("{} x {} pixels is too small for a panorama", camera.image_size.width, camera.image_size.height);
    }
    Unwrapper unwrapper;
    unwrapper.camera_ = camera;
    unwrapper.band_ = bandOf(camera);
    const double rows = width * (unwrapper.band_.top_rad - unwrapper.band_.bottom_rad) / (2 * kPi);
    unwrapper.hidden_ = cv::Mat::zeros(std::clamp(cvRound(rows), kFewestRows, width / 2), width, CV_8UC1);
    if (camera.mirror) {
      unwrapper.mapMirror(Optics(*camera.mirror));
      unwrapper.fillHidden();
    }
    return unwrapper;
  });
}

void Unwrapper::mapMirror(const Optics& optics) {
  const Mirror& mirror = *camera_.mirror;
  const int width = size().width;
  const int height = size().height;
  const double row_px = (mirror.outer_px - mirror.inner_px) / height;
  const double column_px = kPi * (mirror.outer_px + mirror.inner_px) / width;
  const int shrink =
      std::clamp(cvFloor(std::min(row_px, column_px) / kLeastFootprintPx), 1, Resampling::kLargestBlockPx);
  resampling_.block_px = shrink;
  std::vector<Resampling::Tap>& taps = resampling_.taps;
  const int reach_px = cvCeil(1.02 * mirror.outer_px) + 2 * shrink;
  cv::Rect region = cv::Rect(cvRound(mirror.centre_x_px) - reach_px, cvRound(mirror.centre_y_px) - reach_px,
                             2 * reach_px, 2 * reach_px) &
                    cv::Rect({}, camera_.image_size);
  region.width -= region.width % shrink;
  region.height -= region.height % shrink;
  if (std::min(region.width, region.height) < 2 * shrink) throw Error("the mirror lies outside the image");

  const auto radius_at = [&](double row) {
    return optics.radiusAt(std::lerp(band_.top_rad, band_.bottom_rad, row / height));
  };
  const cv::Rect2d frame(region.x - 0.5, region.y - 0.5, region.width, region.height);
  Footprint footprint(region.size() / shrink);
  for (int row = 0; row < height; ++row) {
    const double upper_px = radius_at(row);
    const double lower_px = radius_at(row + 1);
    const int radial = std::max(1, cvCeil(1.5 * std::abs(upper_px - lower_px) / shrink));
    const int around = std::max(1, cvCeil(1.5 * kPi * (upper_px + lower_px) / width / shrink));
    for (int column = 0; column < width; ++column) {
      int shown = 0;
      for (int i = 0; i < around; ++i) {
        const double bearing_rad = bearingOfColumn(column - 0.5 + (i + 0.5) / around, width);
        if (optics.isBehindStrut(bearing_rad)) continue;
        const cv::Point2d upper = optics.pixelAt(bearing_rad, upper_px);
        const cv::Point2d lower = optics.pixelAt(bearing_rad, lower_px);
        for (int j = 0; j < radial; ++j) {
          const cv::Point2d pixel = upper + (lower - upper) * ((j + 0.5) / radial);
          if (!frame.contains(pixel)) continue;
          footprint.add((pixel - frame.tl()) / shrink - cv::Point2d(0.5, 0.5), 1);
          ++shown;
        }
      }
      const auto begin = static_cast<uint32_t>(taps.size());
      footprint.drain([&](int pixel, float weight) {
        taps.push_back({static_cast<uint32_t>(pixel), weight / static_cast<float>(shrink * shrink)});
      });
      while (taps.size() % Resampling::kTapsAtOnce != 0) taps.push_back({taps.back().block, 0});
      resampling_.taps_of_pixel.push_back({begin, static_cast<uint32_t>(taps.size())});
      hidden_.at<uint8_t>(row, column) = 2 * shown < around * radial ? 255 : 0;
    }
  }
  if (4 * cv::countNonZero(hidden_) > 3 * size().area()) {
    throw Error("more than three quarters of the mirror lie outside the image or behind struts");
  }
  keepUsedBlocks(resampling_, region);
}

void Unwrapper::fillHidden() {
  const auto [width, height] = size();
  for (int row = 0; row < height; ++row) {
    const auto* is_hidden = hidden_.ptr<uint8_t>(row);
    Resampling::Taps* taps = &resampling_.taps_of_pixel[static_cast<size_t>(row) * static_cast<size_t>(width)];
    for (int column = 0; column < width; ++column) {
      for (int step = 1; is_hidden[column] != 0 && step <= width; ++step) {
        const int other = (column + width + (step % 2 == 0 ? step / 2 : -(step + 1) / 2)) % width;
        if (is_hidden[other] != 0) continue;
        taps[column] = taps[other];
        break;
      }
    }
  }
}

Result<cv::Mat> Unwrapper::unwrap(const cv::Mat& image) const {
  return guarded([&] {
    if (image.size() != camera_.image_size) {
      throw Error("the image has {} x {} pixels, where the camera's have {} x {}", image.cols, image.rows,
                  camera_.image_size.width, camera_.image_size.height);
    }
    if (image.type() != CV_8UC1 && image.type() != CV_8UC3) throw Error("the image must be 8-bit grey or RGB");
    if (!camera_.mirror) return resizedPanorama(image, size());
    cv::Mat panorama(size(), image.type());
    resampling_.apply(image.data, image.step, image.elemSize(), panorama.data);
    return panorama;
  });
}

cv::Mat resizedPanorama(const cv::Mat& panorama, cv::Size size) {
  cv::Mat resized;
  cv::resize(panorama, resized, size, 0, 0, size.width > panorama.cols ? cv::INTER_LINEAR : cv::INTER_AREA);
  return resized;
}

}  // namespace cairn::omni
