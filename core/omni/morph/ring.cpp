#include "core/omni/morph/ring.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>

namespace cairn::omni {
namespace {

constexpr double kStepsPerUnit = 32;

/// From the middle outwards.
std::vector<float> gaussianTaps(double sigma_px) {
  std::vector<float> taps(static_cast<size_t>(std::ceil(2.25 * sigma_px)) + 1);
  float total = -1;
  for (size_t i = 0; i < taps.size(); ++i) {
    taps[i] = static_cast<float>(std::exp(-0.5 * static_cast<double>(i * i) / (sigma_px * sigma_px)));
    total += 2 * taps[i];
  }
  for (float& tap : taps) tap /= total;
  return taps;
}

/// Catmull-Rom, for a place `share` of the way from the second of four samples to the third.
std::array<float, 4> cubicWeights(float share) {
  const float rest = 1 - share;
  return {-0.5F * share * rest * rest, 1 + share * share * (1.5F * share - 2.5F),
          1 + rest * rest * (1.5F * rest - 2.5F), -0.5F * rest * share * share};
}

}  // namespace

Ring Ring::unpacked(std::span<const int8_t> bytes, int height) {
  Ring ring(static_cast<int>(bytes.size()) / height, height);
  const cv::_InputArray packed(bytes.data(), static_cast<int>(bytes.size()));
  packed.getMat().convertTo(cv::_OutputArray(ring.values_.data(), static_cast<int>(bytes.size())), CV_32F,
                            1 / kStepsPerUnit);
  return ring;
}

std::vector<int8_t> Ring::packed() const {
  std::vector<int8_t> bytes;
  cv::Mat(values_).convertTo(bytes, CV_8S, kStepsPerUnit);
  return bytes;
}

float Ring::mean() const { return static_cast<float>(cv::mean(values_)[0]); }

std::vector<float> Ring::widened(int margin, int first) const {
  std::vector<float> wide;
  wide.reserve(offset(width_ + 2 * margin));
  for (int column = around(first - margin), left = width_ + 2 * margin; left > 0; column = 0) {
    const auto run = columns(column, std::min(left, width_ - column));
    wide.insert(wide.end(), run.begin(), run.end());
    left -= width_ - column;
  }
  return wide;
}

std::vector<float> Ring::heightened(std::span<const float> columns, int margin) const {
  const size_t pitch = offset(1) + 2 * static_cast<size_t>(margin);
  std::vector<float> tall(columns.size() / offset(1) * pitch);
  float* top = tall.data() + margin;
  for (size_t first = 0; first < columns.size(); first += offset(1), top += pitch) {
    const float* column = &columns[first];
    std::copy_n(column, height_, top);
    for (int i = 0; i < margin; ++i) {
      top[-1 - i] = column[std::min(i, height_ - 1)];
      top[height_ + i] = column[std::max(height_ - 1 - i, 0)];
    }
  }
  return tall;
}

Ring Ring::blurred(double sigma_px) const {
  if (sigma_px < 0.1) return *this;
  const std::vector<float> taps = gaussianTaps(sigma_px);
  const int margin = static_cast<int>(taps.size()) - 1;
  Ring result(width_, height_);
  convolve(widened(margin).data() + offset(margin), height_, taps, result.values());

  // Columns laid end to end, each between mirrored margins, blur in one long pass.
  const ptrdiff_t pitch = height_ + 2 * margin;
  const std::vector<float> tall = heightened(result.values(), margin);
  std::vector<float> smooth(tall.size() - 2 * static_cast<size_t>(margin));
  convolve(tall.data() + margin, 1, taps, smooth);
  for (int x = 0; x < width_; ++x) std::copy_n(smooth.data() + x * pitch, height_, result.columns(x).data());
  return result;
}

Ring Ring::turned(double columns) const {
  const double whole = std::floor(-columns);
  Ring result;
  result.width_ = width_;
  result.height_ = height_;
  if (whole == -columns) {
    result.values_ = widened(0, static_cast<int>(whole));
    return result;
  }
  const std::vector<float> wide = widened(2, static_cast<int>(whole));
  const auto [a, b, c, d] = cubicWeights(static_cast<float>(-columns - whole));
  result.values_.resize(values_.size());
  const auto from = [&](int column) { return wide.data() + offset(column); };
  sumRows(std::array<ScaledRow, 4>{{{from(1), a}, {from(2), b}, {from(3), c}, {from(4), d}}}, result.values());
  return result;
}

Ring Ring::sampled(const Ring& right_px, const Ring& down_px, float share) const {
  constexpr int kRowsBeyond = 2;
  const int margin = width_ / 4 + 3;
  const auto reach = static_cast<float>(margin - 3);
  const auto lowest = static_cast<float>(height_ - 1);
  Ring columns(width_, height_);
  Ring rows(width_, height_);
  for (int x = 0; x < width_; ++x) {
    for (int y = 0; y < height_; ++y) {
      const size_t i = offset(x) + static_cast<size_t>(y);
      columns.values_[i] = static_cast<float>(x + margin) + std::clamp(share * right_px.values_[i], -reach, reach);
      rows.values_[i] = kRowsBeyond + std::clamp(static_cast<float>(y) + share * down_px.values_[i], 0.0F, lowest);
    }
  }
  Ring result(width_, height_);
  interpolate(heightened(widened(margin), kRowsBeyond).data(), height_ + 2 * kRowsBeyond, columns.values(),
              rows.values(), result.values());
  return result;
}

Ring Ring::slopeRight() const {
  return pointwise([](float right, float left) { return 0.5F * (right - left); }, turned(-1), turned(1));
}

Ring Ring::slopeDown() const {
  Ring slope(width_, height_);
  for (size_t i = 1; i + 1 < values_.size(); ++i) slope.values_[i] = 0.5F * (values_[i + 1] - values_[i - 1]);
  for (int x = 0; x < width_; ++x) {
    const auto column = columns(x);
    slope.columns(x).front() = column[1] - column[0];
    slope.columns(x).back() = column.back() - column[column.size() - 2];
  }
  return slope;
}

void addScaled(Ring& sum, double factor, const Ring& term) {
  sumRows(std::array<ScaledRow, 2>{{{sum.values().data(), 1}, {term.values().data(), static_cast<float>(factor)}}},
          sum.values());
}

}  // namespace cairn::omni
