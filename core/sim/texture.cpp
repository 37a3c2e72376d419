#include "core/sim/texture.h"

#include <algorithm>
#include <cmath>

namespace cairn::sim {
namespace {

int64_t cellOf(double coordinate) {
  const auto whole = static_cast<int64_t>(coordinate);
  return coordinate < static_cast<double>(whole) ? whole - 1 : whole;
}

uint64_t scrambled(uint64_t seed, int64_t a, int64_t b = 0) {
  uint64_t bits = seed * 0x9E3779B97F4A7C15 + static_cast<uint64_t>(a) * 0xC2B2AE3D27D4EB4F +
                  static_cast<uint64_t>(b) * 0x165667B19E3779F9;
  bits = (bits ^ (bits >> 31)) * 0xBF58476D1CE4E5B9;
  return bits ^ (bits >> 29);
}

/// From 0 to 1.
float drawn(uint64_t seed, int64_t a, int64_t b = 0) {
  return static_cast<float>(static_cast<int32_t>(scrambled(seed, a, b) >> 40)) * 0x1p-24F;
}

Colour drawnColour(uint64_t seed, float darkest, float lightest, float tint) {
  const float level = std::lerp(darkest, lightest, drawn(seed, 11));
  const auto part = [&](int index) { return level * (1 + tint * (drawn(seed, index) - 0.5F)); };
  return {part(12), part(13), part(14)};
}

/// From -1 to 1, varying over distances of 1.
float smoothNoise(uint64_t seed, double u, double v) {
  const int64_t column = cellOf(u);
  const int64_t row = cellOf(v);
  const auto eased = [](double share) { return static_cast<float>(share * share * (3 - 2 * share)); };
  const float across = eased(u - static_cast<double>(column));
  const auto along = [&](int64_t at) {
    const float left = drawn(seed, column, at);
    return left + across * (drawn(seed, column + 1, at) - left);
  };
  const float lower = along(row);
  return 2 * (lower + eased(v - static_cast<double>(row)) * (along(row + 1) - lower)) - 1;
}

/// How much of a pattern with this period survives being averaged over the patch.
float visibleShare(double period_m, Patch patch) {
  return static_cast<float>(std::clamp(period_m / (patch.size_m + 1e-9) - 1, 0.0, 1.0));
}

float grain(uint64_t seed, Patch patch, double coarsest_m, int octaves) {
  float sum = 0;
  double period_m = coarsest_m;
  for (int octave = 0; octave < octaves && period_m > patch.size_m; ++octave, period_m /= 3) {
    sum += visibleShare(period_m, patch) * smoothNoise(++seed, patch.u_m / period_m, patch.v_m / period_m);
  }
  return sum;
}

/// The share of a patch at `at` that lies within `half` of `middle`.
float overlapShare(double at, double size, double middle, double half) {
  size = std::max(size, 1e-9);
  const double covered = std::min(at + size / 2, middle + half) - std::max(at - size / 2, middle - half);
  return static_cast<float>(std::max(0.0, covered / size));
}

struct Panel {
  double u_m;
  double v_m;
  double half_width_m;
  double half_height_m;

  [[nodiscard]] float cover(Patch patch, double inset_m = 0) const {
    return overlapShare(patch.u_m, patch.size_m, u_m, half_width_m - inset_m) *
           overlapShare(patch.v_m, patch.size_m, v_m, half_height_m - inset_m);
  }
};

/// Blocks of paint, whose corners give feature detectors something to hold on to.
Colour painting(uint64_t seed, Patch patch) {
  const double block_m = 0.07 + 0.12 * drawn(seed, 5);
  const Colour ground = drawnColour(seed + 1, 0.25F, 0.7F, 0.9F);
  const Colour block =
      drawnColour(scrambled(seed, cellOf(patch.u_m / block_m), cellOf(patch.v_m / block_m)), 0.1F, 0.8F, 0.9F);
  return mixed(ground, block, 0.7F * visibleShare(block_m, patch));
}

/// A wall is a row of bays, each bare or with a door, a window or a picture.
Colour wallColour(uint64_t seed, Patch patch) {
  constexpr double kBayM = 1.3;
  const int64_t bay = cellOf(patch.u_m / kBayM);
  const uint64_t own = scrambled(seed, bay);
  const double middle_m = (static_cast<double>(bay) + 0.4 + 0.2 * drawn(own, 1)) * kBayM;
  const float kind = drawn(own, 0);
  const bool is_door = kind < 0.2F;
  const Panel panel =
      is_door ? Panel{middle_m, 1, 0.45, 1.02}
              : Panel{middle_m, 0.7 + 0.9 * drawn(own, 2), 0.2 + 0.28 * drawn(own, 3), 0.2 + 0.3 * drawn(own, 4)};
  Colour colour = drawnColour(seed, 0.6F, 0.75F, 0.3F);
  colour = mixed(colour, 0.4F * colour, overlapShare(patch.v_m, patch.size_m, 0, 0.1));
  if (const float cover = panel.cover(patch); cover > 0 && kind < 0.85F) {
    const bool is_window = kind < 0.32F;
    const Colour inside = is_door     ? drawnColour(own, 0.25F, 0.55F, 0.7F)
                          : is_window ? Colour{0.75F, 0.84F, 0.92F}
                                      : painting(own, patch);
    colour = mixed(mixed(colour, drawnColour(own + 2, 0.1F, 0.3F, 0.5F), cover), inside, panel.cover(patch, 0.04));
  }
  return (1 + 0.08F * grain(seed, patch, 0.7, 5)) * colour;
}

Colour tiledColour(uint64_t seed, Patch patch, Colour colour, float unevenness) {
  constexpr double kTileM = 0.6;
  const float tile = drawn(seed, cellOf(patch.u_m / kTileM), cellOf(patch.v_m / kTileM)) - 0.5F;
  return (1 + unevenness * (2 * tile * visibleShare(kTileM, patch) + grain(seed, patch, 0.25, 4))) * colour;
}

}  // namespace

Colour colourOf(Surface surface, Patch patch) {
  const uint64_t seed = surface.seed;
  switch (surface.material) {
    case Material::kWall:
      return wallColour(seed, patch);
    case Material::kFloor:
      return tiledColour(seed, patch, drawnColour(seed, 0.3F, 0.42F, 0.4F), 0.12F);
    case Material::kCeiling:
      return tiledColour(seed, patch, {0.82F, 0.82F, 0.8F}, 0.04F);
    case Material::kFurniture:
      break;
  }
  return (1 + 0.15F * grain(seed, patch, 0.25, 4)) *
         mixed(drawnColour(seed, 0.2F, 0.6F, 0.9F), painting(seed, patch), 0.5F);
}

}  // namespace cairn::sim
