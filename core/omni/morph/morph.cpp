#include "core/omni/morph/morph.h"

#include "core/common/statistics.h"
#include "core/omni/camera/unwrapper.h"

namespace cairn::omni {
namespace {

/// For each pixel of the middle view, how far its content moves from the first view to the second.
struct Flow {
  Ring right_px;
  Ring down_px;

  [[nodiscard]] Ring fromFirst(const Ring& first) const { return first.sampled(right_px, down_px, -0.5F); }
  [[nodiscard]] Ring fromSecond(const Ring& second) const { return second.sampled(right_px, down_px, 0.5F); }
};

/// The angles are given in degrees, so that they hold for any width.
struct FlowLevel {
  double blur_deg;
  double window_deg;
};

constexpr std::array<FlowLevel, 2> kFlowLevels = {{{3.5, 9}, {0, 8}}};
constexpr int kStepsPerLevel = 2;
/// Where the picture has no edges, the flow follows its surroundings.
constexpr float kFlowStiffness = 0.4F;

Ring meanOf(const Ring& one, const Ring& other) {
  return pointwise([](float a, float b) { return 0.5F * (a + b); }, one, other);
}

/// One step of Lucas and Kanade's method at every pixel, with both views moved toward the middle.
void improve(Flow& flow, const Ring& first, const Ring& second, double window_px) {
  const Ring one = flow.fromFirst(first);
  const Ring other = flow.fromSecond(second);
  const Ring middle = meanOf(one, other);
  const Ring x = middle.slopeRight();
  const Ring y = middle.slopeDown();
  const Ring change =
      pointwise([](float a, float b, float dx, float dy, float u, float v) { return a - b + dx * u + dy * v; }, one,
                other, x, y, flow.right_px, flow.down_px);
  const auto windowed = [&](const Ring& a, const Ring& b) {
    return pointwise(std::multiplies(), a, b).blurred(window_px);
  };
  const Ring xx = windowed(x, x);
  const Ring xy = windowed(x, y);
  const Ring yy = windowed(y, y);
  const float stiffness = kFlowStiffness * xx.mean() + 1e-6F;
  Ring pull_x = windowed(x, change);
  Ring pull_y = windowed(y, change);
  addScaled(pull_x, stiffness, flow.right_px.blurred(1.5 * window_px));
  addScaled(pull_y, stiffness, flow.down_px.blurred(1.5 * window_px));
  const auto solve = [stiffness](float own, float others, float shared, float own_pull, float others_pull) {
    return ((others + stiffness) * own_pull - shared * others_pull) /
           ((own + stiffness) * (others + stiffness) - shared * shared);
  };
  flow = {pointwise(solve, xx, yy, xy, pull_x, pull_y), pointwise(solve, yy, xx, xy, pull_y, pull_x)};
}

/// The flow of a room whose walls stand upright at the guessed distances.
Flow guessedFlow(const Travel& guess, int width, int height) {
  const double px_per_rad = width / (2 * kPi);
  const size_t sectors = guess.nearness.size();
  Flow flow{Ring(width, height), Ring(width, height)};
  for (int x = 0; x < width; ++x) {
    const size_t sector = static_cast<size_t>(x) * sectors / static_cast<size_t>(width) + sectors;
    const auto around = [&](size_t index) { return guess.nearness[index % sectors]; };
    const double nearness = quantile({around(sector - 1), around(sector), around(sector + 1)}, 0.5);
    const double from_travel_rad = bearingOfColumn(x, width) - guess.bearing_rad;
    for (int y = 0; y < height; ++y) {
      const double below_rad = (y - (height - 1) / 2.0) / px_per_rad;
      flow.right_px.columns(x)[static_cast<size_t>(y)] =
          static_cast<float>(-px_per_rad * Travel::parallaxRad(from_travel_rad, nearness));
      flow.down_px.columns(x)[static_cast<size_t>(y)] =
          static_cast<float>(px_per_rad * nearness * std::cos(from_travel_rad) * std::sin(2 * below_rad));
    }
  }
  return {flow.right_px.blurred(px_per_rad / 8), flow.down_px.blurred(px_per_rad / 8)};
}

Flow flowBetween(const Ring& first, const Ring& second, const Travel& guess) {
  const double px_per_deg = first.width() / 360.0;
  Flow flow = guessedFlow(guess, first.width(), first.height());
  for (const FlowLevel& level : kFlowLevels) {
    const Ring one = first.blurred(level.blur_deg * px_per_deg);
    const Ring other = second.blurred(level.blur_deg * px_per_deg);
    for (int step = 0; step < kStepsPerLevel; ++step) improve(flow, one, other, level.window_deg * px_per_deg);
  }
  return flow;
}

/// Travel moves one half of the scene to the left and the other to the right, however near each is. So the median of
/// the flow is the turn, and the border between the halves is the direction of travel.
void readMotion(const Flow& flow, Morph& morph) {
  const int width = flow.right_px.width();
  std::vector<double> drifts_rad;
  for (int x = 0; x < width; ++x) {
    const auto column = flow.right_px.columns(x);
    drifts_rad.push_back(quantile({column.begin(), column.end()}, 0.5) * 2 * kPi / width);
  }
  morph.turn_rad = (quantile(drifts_rad, 0.46) + quantile(drifts_rad, 0.54)) / 2;
  morph.parallax_rad = (quantile(drifts_rad, 0.75) - quantile(drifts_rad, 0.25)) / 2;
  Point rightward;
  for (int x = 0; x < width; ++x) {
    const double side = std::tanh((drifts_rad[static_cast<size_t>(x)] - morph.turn_rad) / (morph.parallax_rad + 1e-9));
    rightward = rightward + side * unitVector(bearingOfColumn(x, width));
  }
  morph.travel_rad = wrapped(directionOf(rightward) + kPi / 2);
  morph.sinking_px.resize(static_cast<size_t>(flow.down_px.height()));
  for (int x = 0; x < width; ++x) {
    const double ahead = 2 * std::cos(bearingOfColumn(x, width) - morph.travel_rad) / width;
    for (size_t y = 0; y < morph.sinking_px.size(); ++y) morph.sinking_px[y] += ahead * flow.down_px.columns(x)[y];
  }
}

}  // namespace

Morph Morph::between(const Ring& first, const Ring& second, const Travel& guess) {
  const Ring turned_back = second.turned(-std::round(guess.turn_rad * second.width() / (2 * kPi)));
  const Flow flow = flowBetween(first, turned_back, guess);
  const Ring one = flow.fromFirst(first);
  const Ring other = flow.fromSecond(turned_back);
  const double energy = sumOfProducts(one.values(), one.values()) + sumOfProducts(other.values(), other.values());
  Morph morph{.middle = meanOf(one, other),
              .roughness = 1 - 2 * sumOfProducts(one.values(), other.values()) / (energy + 1e-6)};
  readMotion(flow, morph);
  return morph;
}

}  // namespace cairn::omni
