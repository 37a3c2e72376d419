#pragma once

#include <cstdint>

namespace cairn::sim {

/// Each part runs from 0 to 1, as a picture stores it.
struct Colour {
  float red = 0;
  float green = 0;
  float blue = 0;

  [[nodiscard]] float grey() const { return 0.299F * red + 0.587F * green + 0.114F * blue; }
};

constexpr Colour operator+(Colour a, Colour b) { return {a.red + b.red, a.green + b.green, a.blue + b.blue}; }
constexpr Colour operator*(float factor, Colour a) { return {factor * a.red, factor * a.green, factor * a.blue}; }
constexpr Colour mixed(Colour a, Colour b, float share_of_b) { return (1 - share_of_b) * a + share_of_b * b; }

enum class Material : uint8_t { kWall, kFloor, kCeiling, kFurniture };

struct Surface {
  Material material = Material::kWall;
  uint64_t seed = 0;
};

/// A patch of a surface. On an upright one, `v_m` is the height above the floor.
struct Patch {
  double u_m;
  double v_m;
  double size_m;
};

/// The mean colour of the patch. The pattern is computed, so it never repeats and has detail at every distance.
Colour colourOf(Surface surface, Patch patch);

}  // namespace cairn::sim
