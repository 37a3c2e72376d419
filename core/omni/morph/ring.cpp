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

/// `in` must reach as many strides beyond both ends as there are taps beside the middle one.
CAIRN_WIDE_VECTORS void convolve(const float* in, ptrdiff_t stride, const std::vector<float>& taps,
                                 std::span<float> out) {
  // The sums of one block stay in registers through all taps. The last block overlaps the one before it.
  constexpr size_t kBlock = 48;
  CV_Assert(out.size() >= kBlock);
  for (size_t start = 0; start < out.size(); start += kBlock) {
    const size_t first = std::min(start, out.size() - kBlock);
    const float* before = in + first;
    const float* after = before;
    std::array<float, kBlock> sums;
#pragma omp simd
    for (size_t i = 0; i < kBlock; ++i) sums[i] = taps[0] * before[i];
    for (const float tap : std::span(taps).subspan(1)) {
      before -= stride;
      after += stride;
#pragma omp simd
      for (size_t i = 0; i < kBlock; ++i) sums[i] += tap * (before[i] + after[i]);
    }
    std::ranges::copy(sums, &out[first]);
  }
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

float Ring::mean() const {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < values_.size(); ++i) sum += values_[i];
  return sum / static_cast<float>(values_.size());
}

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

Ring Ring::blurred(double sigma_px) const {
  if (sigma_px < 0.1) return *this;
  const std::vector<float> taps = gaussianTaps(sigma_px);
  const int margin = static_cast<int>(taps.size()) - 1;
  Ring result(width_, height_);
  convolve(widened(margin).data() + offset(margin), height_, taps, result.values());

  // Columns laid end to end, each between mirrored margins, blur in one long pass.
  const ptrdiff_t pitch = height_ + 2 * margin;
  std::vector<float> tall(static_cast<size_t>(pitch) * width_);
  for (int x = 0; x < width_; ++x) {
    const auto column = result.columns(x);
    float* top = tall.data() + x * pitch + margin;
    std::ranges::copy(column, top);
    for (int i = 0; i < margin; ++i) {
      top[-1 - i] = top[std::min(i, height_ - 1)];
      top[height_ + i] = top[std::max(height_ - 1 - i, 0)];
    }
  }
  std::vector<float> smooth(tall.size() - 2 * static_cast<size_t>(margin));
  convolve(tall.data() + margin, 1, taps, smooth);
  for (int x = 0; x < width_; ++x) std::copy_n(smooth.data() + x * pitch, height_, result.columns(x).data());
  return result;
}

CAIRN_WIDE_VECTORS Ring Ring::turned(double columns) const {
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
  const size_t step = offset(1);
  for (size_t i = 0; i < values_.size(); ++i) {
    result.values_[i] = a * wide[i + step] + b * wide[i + 2 * step] + c * wide[i + 3 * step] + d * wide[i + 4 * step];
  }
  return result;
}

CAIRN_WIDE_VECTORS Ring Ring::sampled(const Ring& right_px, const Ring& down_px, float share) const {
  const int margin = width_ / 4 + 3;
  const auto reach = static_cast<float>(margin - 3);
  const std::vector<float> wide = widened(margin);
  Ring result(width_, height_);
  size_t i = 0;
  for (int x = 0; x < width_; ++x) {
    for (int y = 0; y < height_; ++y, ++i) {
      const float at_x = static_cast<float>(x + margin) + std::clamp(share * right_px.values_[i], -reach, reach);
      const float at_y =
          std::clamp(static_cast<float>(y) + share * down_px.values_[i], 0.0F, static_cast<float>(height_ - 1));
      const int column = static_cast<int>(at_x);
      const int row = static_cast<int>(at_y);
      const auto across = cubicWeights(at_x - static_cast<float>(column));
      const auto down = cubicWeights(at_y - static_cast<float>(row));
      for (int j = 0; j < 4; ++j) {
        const float* left = &wide[offset(column - 1) + static_cast<size_t>(std::clamp(row + j - 1, 0, height_ - 1))];
        result.values_[i] += down[static_cast<size_t>(j)] * (across[0] * left[0] + across[1] * left[offset(1)] +
                                                             across[2] * left[offset(2)] + across[3] * left[offset(3)]);
      }
    }
  }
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

CAIRN_WIDE_VECTORS float sumOfProducts(std::span<const float> a, std::span<const float> b) {
  // Many separate sums, so that no addition waits for the one before.
  constexpr size_t kSums = 32;
  std::array<float, kSums> sums{};
  const size_t whole = a.size() / kSums * kSums;
  for (size_t i = 0; i < whole; i += kSums) {
#pragma omp simd
    for (size_t lane = 0; lane < kSums; ++lane) sums[lane] += a[i + lane] * b[i + lane];
  }
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (size_t lane = 0; lane < kSums; ++lane) sum += sums[lane];
#pragma omp simd reduction(+ : sum)
  for (size_t i = whole; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

CAIRN_WIDE_VECTORS void addScaled(Ring& sum, double factor, const Ring& term) {
  const auto scale = static_cast<float>(factor);
  const std::span<float> out = sum.values();
  const std::span<const float> in = term.values();
  for (size_t i = 0; i < out.size(); ++i) out[i] += scale * in[i];
}

}  // namespace cairn::omni
