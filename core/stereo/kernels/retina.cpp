#include "core/stereo/kernels/retina.h"

#define HWY_TARGET_INCLUDE "core/stereo/kernels/retina.cpp"
#include <hwy/foreach_target.h>
// Highway needs these after foreach_target.h.
#include <hwy/contrib/math/math-inl.h>

#include "core/stereo/kernels/simd.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::stereo::HWY_NAMESPACE {
namespace {

/// Weights of the four pixels from a cell's centre outwards. With their mirror images they sum to 32.
using ShrinkTaps = std::array<uint16_t, 4>;
constexpr ShrinkTaps kTent = {7, 5, 3, 1};
constexpr ShrinkTaps kBlock = {8, 8, 0, 0};

// Offsets keep the noise of dark places from counting as contrast. As shares of the mean, they ignore exposure.
constexpr float kColourOffsetShare = 0.35F;
constexpr float kBrightnessOffsetShare = 0.25F;
constexpr float kPaperColourOffset = 10;

// In the loops over the user's pixels the last vector overlaps the one before, so that nothing is read past them.
void greyRow(const uint8_t* colours, int width, uint8_t* grey) {
  const hn::CappedTag<uint8_t, kSmallestSidePx> bytes;
  const auto step = static_cast<ptrdiff_t>(hn::Lanes(bytes));
  for (ptrdiff_t next = 0; next < width; next += step) {
    const ptrdiff_t x = std::min(next, width - step);
    auto red = hn::Zero(bytes);
    auto green = red;
    auto blue = red;
    hn::LoadInterleaved3(bytes, colours + 3 * x, red, green, blue);
    hn::StoreU(hn::AverageRound(hn::AverageRound(red, blue), green), bytes, grey + x);
  }
}

void sumColumns(const RawPixels& picture, int cell_y, ShrinkTaps taps, uint16_t* HWY_RESTRICT sums) {
  const hn::CappedTag<uint16_t, kSmallestSidePx> words;
  const hn::Rebind<uint8_t, decltype(words)> bytes;
  std::array<const uint8_t*, 8> rows{};
  for (size_t i = 0; i < rows.size(); ++i) {
    const int y = std::clamp(kCellPx * cell_y - 2 + static_cast<int>(i), 0, picture.height - 1);
    rows[i] = picture.pixels + y * picture.stride;
  }
  const int count = picture.width * (picture.colour ? 3 : 1);
  const auto step = static_cast<int>(hn::Lanes(words));
  for (int next = 0; next < count; next += step) {
    const int x = std::min(next, count - step);
    auto sum = hn::Zero(words);
#pragma GCC unroll 4
    for (size_t i = 0; i < taps.size(); ++i) {
      const auto above = hn::PromoteTo(words, hn::LoadU(bytes, rows[3 - i] + x));
      const auto below = hn::PromoteTo(words, hn::LoadU(bytes, rows[4 + i] + x));
      sum += (above + below) * hn::Set(words, taps[i]);
    }
    hn::StoreU(sum, words, sums + x);
  }
}

HWY_INLINE Floats loadWords(const uint16_t* from) {
  const hn::Rebind<int32_t, FloatTag> whole;
  return hn::ConvertTo(kFloats, hn::PromoteTo(whole, hn::LoadU(hn::Rebind<uint16_t, FloatTag>(), from)));
}

void separateColours(const uint16_t* sums, bool colour, Plane& rows) {
  for (ptrdiff_t x = 0; x < rows.width(); x += kStep) {
    if (!colour) {
      store(loadWords(sums + x), rows.row(kRed) + x);
      continue;
    }
    alignas(64) std::array<float, size_t{3} * kStep> mixed;  // NOLINT(*-member-init): filled on the next line
    for (ptrdiff_t i = 0; i < 3; ++i) store(loadWords(sums + 3 * x + i * kStep), mixed.data() + i * kStep);
    Floats red = all(0);
    Floats green = red;
    Floats blue = red;
    hn::LoadInterleaved3(kFloats, mixed.data(), red, green, blue);
    store(red, rows.row(kRed) + x);
    store(green, rows.row(kGreen) + x);
    store(blue, rows.row(kBlue) + x);
  }
}

/// Returns the sum of the cells.
float shrinkRow(const float* pixels, ShrinkTaps taps, int width, float* cells) {
  const auto tap = [&](size_t i) { return static_cast<float>(taps[i]) / (32 * 32); };
  const std::array weights = {tap(0), tap(1), tap(2), tap(3)};
  Floats total = all(0);
  for (int x = 0; x < width; x += kStep) {
    Floats sum = all(0);
    for (size_t half = 0; half < 2; ++half) {
      Floats a = sum;
      Floats b = sum;
      Floats c = sum;
      Floats d = sum;
      hn::LoadInterleaved4(kFloats, pixels + ptrdiff_t{kCellPx} * x + (half == 0 ? -2 : 2), a, b, c, d);
      const auto weight = [&](size_t i) { return weights[half == 0 ? 3 - i : i]; };
      sum += a * all(weight(0)) + b * all(weight(1)) + c * all(weight(2)) + d * all(weight(3));
    }
    store(sum, cells + x);
    total += within(sum, x, width);
  }
  return sumOf(total);
}

void normalise(std::array<Plane, kChannelCount>& channels, bool colour, float mean, bool logarithmic) {
  const Floats offset = all(logarithmic ? kColourOffsetShare * mean : kPaperColourOffset);
  const Floats dark = all(kBrightnessOffsetShare);
  const Floats per_mean = all(1 / mean);
  for (int y = 0; y < channels[kRed].height(); ++y) {
    for (int x = 0; x < channels[kRed].width(); x += kStep) {
      Floats level = load(channels[kRed].row(y) + x);
      if (colour) {
        level = (level + load(channels[kGreen].row(y) + x) + load(channels[kBlue].row(y) + x)) * all(1.F / 3);
        const Floats scale = all(2.F / 3) / (level + offset);
        for (const Channel index : {kRed, kGreen, kBlue}) {
          float* values = channels[index].row(y) + x;
          store((load(values) + offset) * scale, values);
        }
      }
      level *= per_mean;
      store(all(0.5F) * (logarithmic ? hn::Log(kFloats, level + dark) : level), channels[kBrightness].row(y) + x);
    }
  }
}

}  // namespace

void convertToGrey(const RawPixels& picture, GreyPicture& grey) {
  for (int y = 0; y < picture.height; ++y) {
    const uint8_t* pixels = picture.pixels + y * picture.stride;
    if (picture.colour) {
      greyRow(pixels, picture.width, grey.row(y));
    } else {
      std::copy_n(pixels, picture.width, grey.row(y));
    }
  }
}

float splitChannels(const RawPixels& picture, const Settings& settings, uint16_t* column_sums, Plane& colour_rows,
                    std::array<Plane, kChannelCount>& channels) {
  const ShrinkTaps taps = settings.shrink == Shrink::kTent ? kTent : kBlock;
  const int colours = picture.colour ? 3 : 1;
  const int width = channels[kRed].width();
  const int height = channels[kRed].height();
  double total = 0;
  for (int y = 0; y < height; ++y) {
    sumColumns(picture, y, taps, column_sums);
    separateColours(column_sums, picture.colour, colour_rows);
    for (int i = 0; i < colours; ++i) colour_rows.extendRow(i);
    for (int i = 0; i < colours; ++i) {
      total += shrinkRow(colour_rows.row(i), taps, width, channels[static_cast<size_t>(i)].row(y));
    }
  }
  const auto mean = static_cast<float>(std::max(total / (colours * width * height), 1.0));
  normalise(channels, picture.colour, mean, settings.brightness == Brightness::kLogarithmic);
  return mean;
}

}  // namespace cairn::stereo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::stereo {

HWY_EXPORT(convertToGrey);
HWY_EXPORT(splitChannels);

void makeGrey(const RawPixels& picture, GreyPicture& grey) {
  grey.resize(picture.width, picture.height, kGreyMarginXPx, kGreyMarginYPx);
  HWY_DYNAMIC_DISPATCH(convertToGrey)(picture, grey);
  grey.extendEdges();
}

void Retina::see(const RawPixels& picture, const Settings& settings) {
  colour_ = picture.colour;
  for (Plane& plane : channels_) plane.resize(picture.width / kCellPx, picture.height / kCellPx, kMargin, kMargin);
  column_sums_.resize(3 * wholeVectors(picture.width), 1);
  colour_rows_.resize(picture.width, 3, (kCellPx + 1) * kLanes);
  mean_level_ = HWY_DYNAMIC_DISPATCH(splitChannels)(picture, settings, column_sums_.row(0), colour_rows_, channels_);
  for (const Channel index : {kRed, kGreen, kBlue}) {
    if (colour_) {
      channels_[index].extendEdges();
    } else {
      channels_[index].fill(2.F / 3);
    }
  }
  channels_[kBrightness].extendEdges();
}

}  // namespace cairn::stereo
#endif
