#include "core/omni/morph/appearance.h"

#include <numeric>

namespace cairn::omni {
namespace {

/// Added to the brightness, so that the logarithm does not blow up the noise in shadows.
constexpr double kBlackLevel = 0.05;
/// The share of the whole image's contrast that even a blank wall is divided by.
constexpr float kContrastFloor = 0.6F;
constexpr size_t kKeptSectors = 8;

Ring logBrightnessOf(const cv::Mat& panorama) {
  static const auto kLogs = [] {
    std::array<float, 3 * 255 + 1> logs{};
    for (size_t sum = 0; sum < logs.size(); ++sum) {
      logs[sum] = static_cast<float>(std::log1p(static_cast<double>(sum) / (3 * 255 * kBlackLevel)));
    }
    return logs;
  }();
  Ring ring(panorama.cols, panorama.rows);
  const int channels = panorama.channels();
  for (int y = 0; y < panorama.rows; ++y) {
    const auto* pixel = panorama.ptr<uint8_t>(y);
    for (int x = 0; x < panorama.cols; ++x, pixel += channels) {
      ring.columns(x)[static_cast<size_t>(y)] = kLogs[size_t{pixel[0]} + pixel[channels / 2] + pixel[channels - 1]];
    }
  }
  return ring;
}

}  // namespace

Ring appearanceOf(const cv::Mat& panorama, const Settings& settings, const cv::Mat& hidden) {
  const double px_per_deg = panorama.cols / 360.0;
  const Ring smooth = logBrightnessOf(panorama).blurred(settings.blur_deg * px_per_deg);
  const Ring detail = pointwise(std::minus(), smooth, smooth.blurred(settings.surround_deg * px_per_deg));
  const Ring energy = pointwise(std::multiplies(), detail, detail).blurred(0.6 * settings.surround_deg * px_per_deg);
  const float floor = kContrastFloor * energy.mean() + 1e-5F;
  Ring appearance =
      pointwise([floor](float value, float local) { return value / std::sqrt(local + floor); }, detail, energy);
  for (int y = 0; y < hidden.rows; ++y) {
    for (int x = 0; x < hidden.cols; ++x) {
      if (hidden.at<uint8_t>(y, x) != 0) appearance.columns(x)[static_cast<size_t>(y)] = 0;
    }
  }
  return appearance;
}

Difference::Difference(const Ring& one, const Ring& other) {
  std::array<float, kSectorCount> energies{};
  for (int sector = 0; sector < kSectorCount; ++sector) {
    const int first = firstColumnOf(sector, one.width());
    const auto a = one.columns(first, firstColumnOf(sector + 1, one.width()) - first);
    const auto [agreement, own_energy] =
        agreementOf(a, other.values().subspan(a.data() - one.values().data(), a.size()));
    // Two blank sectors are no evidence of a match.
    const float energy = own_energy + 1e-3F * static_cast<float>(a.size());
    energies[static_cast<size_t>(sector)] = energy;
    costs_[static_cast<size_t>(sector)] = 1 - 2 * agreement / energy;
  }
  std::array<size_t, kSectorCount> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t sector) { return costs_[sector]; });
  double cost = 0;
  double energy = 0;
  for (const size_t sector : std::span(order).first(kKeptSectors)) {
    cost += costs_[sector] * energies[sector];
    energy += energies[sector];
  }
  mismatch_ = cost / energy;
  blocked_above_ = std::max<double>(costs_[order[kKeptSectors - 1]], 2.5 * mismatch_ + 0.15);
}

}  // namespace cairn::omni
