#include "core/omni/camera/mirror_finder.h"

#include <opencv2/imgproc.hpp>

#include "core/common/statistics.h"

namespace cairn::omni {
namespace {

/// The shorter side of the images at each level of the search.
constexpr int kCoarseSidePx = 96;
constexpr int kFineSidePx = 480;
constexpr double kLeastRimScore = 0.2;
// Nine photographs of a real mirror score 0.71 or more, and some fifty of rooms, streets and gardens 0.53 or less.
constexpr double kLeastTypicalScore = 0.6;

struct Circle {
  cv::Point2d centre;
  double radius_px = 0;
  double score = -1;
};

cv::Mat greyAt(const cv::Mat& image, double scale) {
  cv::Mat grey;
  cv::resize(image, grey, {}, scale, scale, cv::INTER_AREA);
  if (grey.channels() == 3) cv::cvtColor(grey, grey, cv::COLOR_RGB2GRAY);
  grey.convertTo(grey, CV_32F);
  return grey;
}

/// The direction of the edges that stay put over all images. A faint edge counts as much as a bright one, since a rim
/// is long and faint where windows are short and bright.
class EdgeField {
 public:
  EdgeField(std::span<const cv::Mat> images, int side_px)
      : scale_(std::min(1.0, static_cast<double>(side_px) / std::min(images[0].cols, images[0].rows))) {
    for (const cv::Mat& image : images) {
      cv::Mat grey = greyAt(image, scale_);
      const double faint = 0.015 * cv::mean(grey)[0] + 0.1;
      cv::GaussianBlur(grey, grey, {}, 0.7);
      cv::Mat x;
      cv::Mat y;
      cv::Sobel(grey, x, CV_32F, 1, 0, 3, 0.125);
      cv::Sobel(grey, y, CV_32F, 0, 1, 3, 0.125);
      const cv::Mat strength = (x.mul(x) + y.mul(y) + faint * faint) * static_cast<double>(images.size());
      cv::Mat doubled;
      cv::merge(std::vector<cv::Mat>{(x.mul(x) - y.mul(y)) / strength, 2 * x.mul(y) / strength}, doubled);
      doubled_angles_ = doubled_angles_.empty() ? doubled : doubled_angles_ + doubled;
    }
    for (int i = 0; i < side_px; ++i) spokes_.push_back(unitVector(2 * kPi * i / side_px));
  }

  /// The size of this level's pixels in those of the images.
  [[nodiscard]] double pixel() const { return 1 / scale_; }

  /// How clear the circle is in a sector that is neither among its best nor its very worst. A street or a room has
  /// straight edges that follow a circle for a short way; only a rim follows it all round.
  [[nodiscard]] double typicalScore(const Circle& circle) const {
    constexpr size_t kSectors = 24;
    std::vector<double> scores;
    for (size_t sector = 0; sector < kSectors; ++sector) {
      const auto spokes = std::span(spokes_).subspan(sector * spokes_.size() / kSectors, spokes_.size() / kSectors);
      const auto along = [&](double radius_px) { return alongSpokes(circle.centre, radius_px, spokes); };
      if (along(circle.radius_px).second < spokes.size()) continue;
      double best = -1;
      // No rim is quite round.
      for (int step = -2; step <= 2; ++step) best = std::max(best, along(circle.radius_px + step * pixel()).first);
      scores.push_back(best / static_cast<double>(spokes.size()));
    }
    return scores.empty() ? 0 : quantile(scores, 0.25);
  }

  /// Near 1 if an edge runs along the whole circle. At least half of it must lie within the frame to score fully.
  [[nodiscard]] Circle scored(cv::Point2d centre, double radius_px) const {
    const auto [sum, seen] = alongSpokes(centre, radius_px, spokes_);
    return {centre, radius_px, sum / static_cast<double>(std::max(seen, spokes_.size() / 2))};
  }

  [[nodiscard]] Circle best(cv::Rect2d centres, double least_px, double most_px, double step_px) const {
    const auto steps = [&](double span_px) { return cvFloor(span_px / step_px + 1e-6); };
    Circle best;
    for (int row = 0; row <= steps(centres.height); ++row) {
      for (int column = 0; column <= steps(centres.width); ++column) {
        for (int ring = 0; ring <= steps(most_px - least_px); ++ring) {
          const Circle circle = scored(centres.tl() + step_px * cv::Point2d(column, row), least_px + ring * step_px);
          if (circle.score > best.score) best = circle;
        }
      }
    }
    return best;
  }

  [[nodiscard]] Circle refined(const Circle& circle, double reach_px, double step_px) const {
    return best({circle.centre.x - reach_px, circle.centre.y - reach_px, 2 * reach_px, 2 * reach_px},
                circle.radius_px - reach_px, circle.radius_px + reach_px, step_px);
  }

  /// The largest circle about `centre` that is nearly as clear as the clearest.
  [[nodiscard]] Circle outermost(cv::Point2d centre, double least_px, double most_px) const {
    const Circle clearest = best({centre, centre}, least_px, most_px, pixel() / 2);
    for (int ring = 0; most_px - ring * pixel() > clearest.radius_px + 3 * pixel(); ++ring) {
      const double radius_px = most_px - ring * pixel();
      if (scored(centre, radius_px).score > 0.75 * clearest.score) {
        return best({centre, centre}, radius_px - 3 * pixel(), radius_px, pixel() / 2);
      }
    }
    return clearest;
  }

 private:
  /// How well the edges follow the circle, summed over the spokes that end within the frame, and their number.
  [[nodiscard]] std::pair<double, size_t> alongSpokes(cv::Point2d centre, double radius_px,
                                                      std::span<const Point> spokes) const {
    const cv::Point2d middle = (centre + cv::Point2d(0.5, 0.5)) * scale_ - cv::Point2d(0.5, 0.5);
    const cv::Rect frame(1, 1, doubled_angles_.cols - 2, doubled_angles_.rows - 2);
    double sum = 0;
    size_t seen = 0;
    for (const auto [x, y] : spokes) {
      const cv::Point at = middle + radius_px * scale_ * cv::Point2d(x, y);
      if (!frame.contains(at)) continue;
      const auto& edge = doubled_angles_.at<cv::Vec2f>(at);
      sum += edge[0] * (x * x - y * y) + edge[1] * 2 * x * y;
      ++seen;
    }
    return {sum, seen};
  }

  double scale_;
  cv::Mat doubled_angles_;
  std::vector<Point> spokes_;
};

/// A strut is dark along most of its length in every image.
std::vector<Strut> findStruts(std::span<const cv::Mat> images, const Mirror& mirror) {
  const double scale = std::min(1.0, 0.5 * kFineSidePx / mirror.outer_px);
  cv::Mat brightest;
  for (const cv::Mat& image : images) {
    const cv::Mat grey = greyAt(image, scale);
    double black = 0;
    cv::minMaxLoc(grey, &black);
    const cv::Mat relative = (grey - black) / (cv::mean(grey)[0] - black + 1);
    brightest = brightest.empty() ? relative : cv::Mat(cv::max(brightest, relative));
  }
  const Optics optics(
      {.centre_x_px = mirror.centre_x_px, .centre_y_px = mirror.centre_y_px, .outer_px = mirror.outer_px});
  std::vector<double> levels;
  for (int angle_deg = 0; angle_deg < 360; ++angle_deg) {
    std::vector<double> along;
    for (int step = 1; step < 40; ++step) {
      const cv::Point at =
          scale * optics.pixelAt(radians(angle_deg), std::lerp(mirror.inner_px, mirror.outer_px, step / 40.0));
      if (cv::Rect({}, brightest.size()).contains(at)) along.push_back(brightest.at<float>(at));
    }
    levels.push_back(quantile(along, 0.5));
  }
  const double dark = 0.35 * quantile(levels, 0.5);
  const auto is_dark = [&](int angle_deg) { return levels[static_cast<size_t>(angle_deg % 360)] < dark; };
  constexpr int kMarginDeg = 3;
  std::vector<Strut> struts;
  for (int first = 0; first < 360; ++first) {
    if (!is_dark(first) || is_dark(first + 359)) continue;
    int count = 1;
    while (is_dark(first + count)) ++count;
    if (count <= 45) struts.push_back({std::fmod(first + (count - 1) / 2.0, 360), 1.0 * count + kMarginDeg});
  }
  return struts;
}

Circle findRim(std::span<const cv::Mat> images, const EdgeField& fine, std::optional<cv::Point2d> centre) {
  const cv::Size2d size = images[0].size();
  const double least_px = 0.2 * std::min(size.width, size.height);
  const double most_px = 0.6 * std::max(size.width, size.height);
  const bool is_centre_given = centre.has_value();
  if (!centre) {
    const EdgeField coarse(images, kCoarseSidePx);
    Circle circle = coarse.best({size.width / 4, size.height / 4, size.width / 2, size.height / 2}, least_px, most_px,
                                coarse.pixel());
    circle = fine.refined(circle, 1.5 * coarse.pixel(), fine.pixel());
    centre = fine.refined(circle, fine.pixel(), fine.pixel() / 4).centre;
  }
  const Circle rim = fine.outermost(*centre, least_px, most_px);
  if (rim.score < kLeastRimScore || (!is_centre_given && fine.typicalScore(rim) < kLeastTypicalScore)) {
    throw Error("no mirror's rim is to be seen. If these are panoramas, say so; otherwise give the centre and radii");
  }
  return rim;
}

}  // namespace

bool arePanoramas(std::span<const cv::Mat> images) {
  const double aspect = images[0].size().aspectRatio();
  if (std::abs(aspect - 2) < 0.02) return true;
  if (aspect < kPanoramaAspect) return false;
  double across_seam = 0;
  double next_door = 0;
  double opposite = 0;
  for (const cv::Mat& image : images) {
    const cv::Mat grey = greyAt(image, std::min(1.0, static_cast<double>(kFineSidePx) / image.cols));
    const auto apart = [&](int columns) {
      return cv::norm(grey.colRange(columns, grey.cols), grey.colRange(0, grey.cols - columns), cv::NORM_L1) /
             (grey.cols - columns);
    };
    across_seam += apart(grey.cols - 1);
    next_door += apart(1);
    opposite += apart(grey.cols / 2);
  }
  return across_seam <= std::max(3 * next_door, 0.5 * opposite);
}

Result<Mirror> findMirror(std::span<const cv::Mat> images, Mirror mirror) {
  return guarded([&] {
    const bool has_centre = mirror.centre_x_px > 0 || mirror.centre_y_px > 0;
    if (has_centre && mirror.isPlaced()) return mirror;
    if (images.empty()) throw Error("finding the mirror needs an image");
    const cv::Size size = images[0].size();
    if (std::ranges::any_of(images, [&](const cv::Mat& image) { return image.size() != size; })) {
      throw Error("the images differ in size");
    }
    if (std::min(size.width, size.height) < 32 || size.aspectRatio() > 4 || size.aspectRatio() < 0.25) {
      throw Error("an image of {} x {} pixels cannot hold a mirror", size.width, size.height);
    }
    const EdgeField fine(images, kFineSidePx);
    const Circle rim = findRim(
        images, fine, has_centre ? std::optional(cv::Point2d(mirror.centre_x_px, mirror.centre_y_px)) : std::nullopt);
    const auto tenths = [](double value_px) { return std::round(10 * value_px) / 10; };
    if (!has_centre) {
      mirror.centre_x_px = tenths(rim.centre.x);
      mirror.centre_y_px = tenths(rim.centre.y);
    }
    if (mirror.isPlaced()) return mirror;
    mirror.outer_px = tenths(rim.radius_px);
    if (mirror.inner_px == 0) {
      const Circle hub = fine.outermost(rim.centre, 0.05 * rim.radius_px, 0.6 * rim.radius_px);
      mirror.inner_px = tenths(hub.score >= kLeastRimScore ? hub.radius_px : 0.15 * rim.radius_px);
    }
    if (mirror.struts.empty() && images.size() >= 3) mirror.struts = strutsText(findStruts(images, mirror));
    return mirror;
  });
}

}  // namespace cairn::omni
