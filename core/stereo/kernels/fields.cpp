#include "core/stereo/kernels/fields.h"

#include <numbers>

#define HWY_TARGET_INCLUDE "core/stereo/kernels/fields.cpp"
#include <hwy/foreach_target.h>
// Highway needs this after foreach_target.h.
#include "core/stereo/kernels/simd.h"

HWY_BEFORE_NAMESPACE();
namespace cairn::stereo::HWY_NAMESPACE {
namespace {

constexpr int kExcitationRadius = 4;
/// Across rows the coupling is a Gaussian of half a cell.
constexpr HalfKernel<1> kAcrossRows = {1, 0.1353F};

/// 1 / (1 + 2^power), to 1 part in 100,000. The power is bounded so that nothing becomes denormal, which is slow.
HWY_INLINE Floats logistic(Floats power) {
  const hn::RebindToSigned<FloatTag> whole;
  power = hn::Min(hn::Max(power, all(-30)), all(30));
  const auto exponent = hn::NearestInt(power);
  const Floats rest = power - hn::ConvertTo(kFloats, exponent);
  Floats series = hn::MulAdd(rest, all(0.0096180F), all(0.0559220F));
  series = hn::MulAdd(hn::MulAdd(hn::MulAdd(series, rest, all(0.2402371F)), rest, all(0.6931210F)), rest, all(1));
  return all(1) / (all(1) + hn::BitCast(kFloats, hn::BitCast(whole, series) + hn::ShiftLeft<23>(exponent)));
}

/// A filter whose response n steps after an impulse is (a cos(w n) + b sin(w n)) exp(-decay n).
struct DampedWave {
  DampedWave(double a, double b, double turn, double decay)
      : now(static_cast<float>(a)),
        before(static_cast<float>(std::exp(-decay) * (b * std::sin(turn) - a * std::cos(turn)))),
        feedback(static_cast<float>(2 * std::exp(-decay) * std::cos(turn))),
        older_feedback(static_cast<float>(-std::exp(-2 * decay))) {}

  HWY_INLINE Floats next(Floats input, Floats& state, Floats& older_state) const {
    const Floats output = hn::MulAdd(input, all(now), state);
    state = hn::MulAdd(output, all(feedback), hn::MulAdd(input, all(before), older_state));
    older_state = output * all(older_feedback);
    return output;
  }

  float now;
  float before;
  float feedback;
  float older_feedback;
};

}  // namespace

// Deriche's two damped waves add up to half a Gaussian within 0.1% of its peak.
void spreadOutput(FieldPair::Field& field, bool leftwards, double sigma, const Settings& settings) {
  const DampedWave slow(1.68, 3.735, 0.6318 / sigma, 1.783 / sigma);
  const DampedWave fast(-0.6803, -0.2598, 1.997 / sigma, 1.723 / sigma);
  const auto excitation = gaussian<kExcitationRadius>(settings.excitation_cells);
  const int columns = field.output.height();
  const ptrdiff_t stride = leftwards ? -field.output.stride() : field.output.stride();
  const int first = leftwards ? columns - 1 : 0;
  for (int y = 0; y < field.output.width(); y += kStep) {
    const float* output = field.output.row(first) + y;
    float* spread = field.spread.row(first) + y;
    float* excited = field.excitation.row(first) + y;
    Floats slow_state = all(0);
    Floats slow_older = all(0);
    Floats fast_state = all(0);
    Floats fast_older = all(0);
    for (ptrdiff_t i = 0; i < columns; ++i) {
      const Floats input = filtered(output + i * stride, 1, kAcrossRows);
      const Floats excitement = filtered(output + i * stride, 1, excitation);
      store(slow.next(input, slow_state, slow_older) + fast.next(input, fast_state, fast_older), spread + i * stride);
      store(excitement, excited + i * stride);
    }
  }
}

void advanceField(FieldPair::Field& field, const Plane& other_spread, int other_offset, const Settings& settings) {
  const auto excitation = gaussian<kExcitationRadius>(settings.excitation_cells, settings.excitation);
  const double inhibition = std::min(settings.inhibition * field.total_output, settings.most_inhibition);
  const Floats level = all(static_cast<float>(settings.resting_level - inhibition));
  const Floats rate = all(static_cast<float>(settings.time_step));
  const Floats to_power = all(static_cast<float>(-settings.steepness * std::numbers::log2e));
  const int columns = field.activity.height();
  const int rows = field.activity.width();
  const ptrdiff_t stride = field.excitation.stride();
  Floats total = all(0);
  Floats best = all(-1e9F);
  Floats best_x = all(0);
  for (int x = 0; x < columns; ++x) {
    const int other_x = std::clamp(x + other_offset, 0, columns - 1);
    const Floats coupling = all(other_x == x + other_offset ? static_cast<float>(settings.field_coupling) : 0);
    const float* spread = other_spread.row(other_x);
    const float* stimulus = field.stimulus.row(x);
    const float* excited = field.excitation.row(x);
    float* activity = field.activity.row(x);
    float* output = field.output.row(x);
    Floats most = all(-1e9F);
    for (int y = 0; y < rows; y += kStep) {
      const Floats z = hn::Max(load(spread + y), all(0));
      const Floats input =
          level + load(stimulus + y) + filtered(excited + y, stride, excitation) + coupling * z / (all(1) + z);
      const Floats u = hn::MulAdd(input - load(activity + y), rate, load(activity + y));
      const Floats fired = within(logistic(u * to_power), y, rows);
      store(u, activity + y);
      store(fired, output + y);
      total += fired;
      most = hn::Max(most, within(u + all(100), y, rows));
    }
    best_x = hn::IfThenElse(most > best, all(static_cast<float>(x)), best_x);
    best = hn::Max(best, most);
  }
  field.total_output = sumOf(total);
  field.leading_x = static_cast<int>(largestOf(hn::IfThenElseZero(best == hn::MaxOfLanes(kFloats, best), best_x)));
}

}  // namespace cairn::stereo::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cairn::stereo {
namespace {

/// The fields start this far below their resting level, so that the strongest stimulus comes up first.
constexpr double kStartBelowRest = 1;

}  // namespace

HWY_EXPORT(spreadOutput);
HWY_EXPORT(advanceField);

void FieldPair::prepare(int width, int height, const Settings& settings) {
  settings_ = settings;
  for (Field& field : fields_) {
    for (Plane* plane : {&field.stimulus, &field.activity}) plane->resize(height, width);
    for (Plane* plane : {&field.output, &field.spread, &field.excitation}) plane->resize(height, width, 4, 4);
    field.stimulus.fill(0);
  }
  couple(0, settings.coupling_share * width);
  for (const Eye eye : kEyes) rest(eye);
}

void FieldPair::couple(int from_cells, double sigma_cells) {
  coupled_from_ = from_cells;
  coupling_sigma_ = std::max(sigma_cells, 0.5);
}

void FieldPair::rest(Eye eye) {
  const double start = settings_.resting_level - kStartBelowRest;
  const auto output = static_cast<float>(1 / (1 + std::exp(std::min(-settings_.steepness * start, 20.0))));
  Field& field = fields_[eye];
  field.activity.fill(static_cast<float>(start));
  for (int x = 0; x < width(); ++x) std::fill_n(field.output.row(x), height(), output);
  field.total_output = output * static_cast<float>(width() * height());
  field.leading_x = 0;
}

void FieldPair::shift(Eye eye, MapCell by) {
  Field& field = fields_[eye];
  scratch_ = field.activity;
  field.total_output = 0;
  for (int x = 0; x < width(); ++x) {
    for (int y = 0; y < height(); ++y) {
      const bool known = scratch_.contains(y - by.y, x - by.x);
      const double u = known ? scratch_(y - by.y, x - by.x) : settings_.resting_level - kStartBelowRest;
      field.activity(y, x) = static_cast<float>(u);
      field.output(y, x) = static_cast<float>(1 / (1 + std::exp(std::min(-settings_.steepness * u, 20.0))));
      field.total_output += field.output(y, x);
    }
  }
  field.leading_x = std::clamp(field.leading_x + by.x, 0, width() - 1);
}

void FieldPair::step() {
  // What the left eye sees at x, the right eye sees at x or further left.
  for (const Eye eye : kEyes)
    HWY_DYNAMIC_DISPATCH(spreadOutput)(fields_[eye], eye == kLeft, coupling_sigma_, settings_);
  HWY_DYNAMIC_DISPATCH(advanceField)(fields_[kLeft], fields_[kRight].spread, -coupled_from_, settings_);
  HWY_DYNAMIC_DISPATCH(advanceField)(fields_[kRight], fields_[kLeft].spread, coupled_from_, settings_);
}

MapCell FieldPair::leader(Eye eye) const {
  const float* column = fields_[eye].activity.row(fields_[eye].leading_x);
  return {fields_[eye].leading_x, static_cast<int>(std::max_element(column, column + height()) - column)};
}

}  // namespace cairn::stereo
#endif
