#include "core/route/forward/forward_view.h"

#include <opencv2/imgproc.hpp>

namespace cairn::route {
namespace {

using locate::ForwardView;
using Bins = cv::Vec<float, ForwardView::kBins>;

constexpr int kViewCellPx = 4;
constexpr int kViewBins = ForwardView::kBins;
constexpr int kViewColumns = ForwardView::kColumns;
constexpr int kViewRows = ForwardView::kRows;
/// Of the grey levels, as a standard deviation. A covered lens or a dark room has less.
constexpr double kLeastViewContrast = 2;

cv::Mat gaussianOf(const cv::Mat& values, double sigma) {
  cv::Mat smooth;
  cv::GaussianBlur(values, smooth, {}, sigma, sigma, cv::BORDER_REFLECT);
  return smooth;
}

/// Each pixel's gradient, against those around it, is shared between two orientations and the four nearest cells. Which
/// side of an edge is the brighter changes with the light, so only its line counts.
cv::Mat_<Bins> orientationsOf(const cv::Mat1f& levels) {
  cv::Mat1f right;
  cv::Mat1f down;
  cv::Sobel(levels, right, CV_32F, 1, 0, 3, 1, 0, cv::BORDER_REPLICATE);
  cv::Sobel(levels, down, CV_32F, 0, 1, 3, 1, 0, cv::BORDER_REPLICATE);
  cv::Mat1f strength;
  cv::Mat1f angle_rad;
  cv::cartToPolar(right, down, strength, angle_rad);
  cv::divide(strength, gaussianOf(strength, kViewCellPx) + 0.3 * cv::mean(strength)[0] + 1e-6, strength);

  cv::Mat_<Bins> cells(kViewRows + 2, kViewColumns + 2, Bins());
  const auto split = [](float place) { return std::pair(static_cast<int>(place), place - std::floor(place)); };
  for (int y = 0; y < levels.rows; ++y) {
    const auto [row, lower] = split((static_cast<float>(y) + 0.5F) / kViewCellPx + 0.5F);
    for (int x = 0; x < levels.cols; ++x) {
      const auto [column, further] = split((static_cast<float>(x) + 0.5F) / kViewCellPx + 0.5F);
      const auto [bin, next] = split(angle_rad(y, x) * static_cast<float>(kViewBins / kPi));
      for (int corner = 0; corner < 4; ++corner) {
        const float share =
            strength(y, x) * (corner / 2 == 0 ? 1 - lower : lower) * (corner % 2 == 0 ? 1 - further : further);
        Bins& cell = cells(row + corner / 2, column + corner % 2);
        cell[bin % kViewBins] += share * (1 - next);
        cell[(bin + 1) % kViewBins] += share * next;
      }
    }
  }
  return cells(cv::Rect(1, 1, kViewColumns, kViewRows)).clone();
}

}  // namespace

ForwardView forwardViewOf(const cv::Mat& picture) {
  cv::Mat grey = picture;
  if (picture.channels() == 3) cv::cvtColor(picture, grey, cv::COLOR_RGB2GRAY);
  const cv::Size size(kViewColumns * kViewCellPx, kViewRows * kViewCellPx);
  cv::resize(cv::Mat(grey), grey, size, 0, 0, picture.cols < size.width ? cv::INTER_LINEAR : cv::INTER_AREA);
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(grey, mean, deviation);
  if (deviation[0] < kLeastViewContrast) return {};
  cv::Mat1f levels;
  grey.convertTo(levels, CV_32F, 1, 0.15 * mean[0] + 2);
  cv::log(levels, levels);

  // What the surroundings have too, such as the lines of any corridor, tells nothing of the place.
  cv::Mat_<Bins> cells = orientationsOf(levels);
  cv::sqrt(cells, cells);
  cv::subtract(cells, gaussianOf(cells, 1.8), cells);
  cv::Mat1f energy(cells.size());
  std::transform(cells.begin(), cells.end(), energy.begin(), [](const Bins& cell) { return cell.dot(cell); });
  energy = gaussianOf(energy, 1.5) + 0.6 * cv::mean(energy)[0] + 1e-9;

  ForwardView view;
  view.cells.reserve(ForwardView::kSize);
  for (int column = 0; column < kViewColumns; ++column) {
    for (int row = 0; row < kViewRows; ++row) {
      constexpr float kStepsPerUnit = 64;
      const Bins cell = cells(row, column) * (kStepsPerUnit / std::sqrt(energy(row, column)));
      for (const float bin : cell.val) view.cells.push_back(cv::saturate_cast<int8_t>(bin));
    }
  }
  return view;
}

}  // namespace cairn::route
