#pragma once

#include <array>

#include "core/stereo/kernels/saliency.h"

namespace cairn::stereo {

enum Eye { kLeft, kRight };
inline constexpr std::array kEyes = {kLeft, kRight};

/// Two coupled Amari fields:
///
///     tau du/dt = -u + h + S + k (Gauss * f(u)) - min(H0 sum f(u), cap) + g z / (1 + z),   f(u) = 1 / (1 + exp(-c u))
///
/// where z is the other field's output under a one-sided Gaussian along the row. Every cell is stepped. The planes are
/// held column by column, so that the wide one-sided Gaussian is a recursive filter that runs down many rows at once.
class FieldPair {
 public:
  /// Puts both fields at rest, without a stimulus.
  void prepare(int width, int height, const Settings& settings);
  /// The one-sided Gaussian peaks at the disparity `from_cells` and falls off towards larger ones.
  void couple(int from_cells, double sigma_cells);
  void rest(Eye eye);
  /// Moves a field's activity, as when its camera turns. What comes in from outside is at rest.
  void shift(Eye eye, MapCell by);
  /// One Euler step of both.
  void step();

  [[nodiscard]] int width() const { return fields_[kLeft].activity.height(); }
  [[nodiscard]] int height() const { return fields_[kLeft].activity.width(); }
  /// Indexed by (y, x).
  [[nodiscard]] Plane& stimulusColumns(Eye eye) { return fields_[eye].stimulus; }
  [[nodiscard]] float activity(Eye eye, MapCell cell) const { return fields_[eye].activity(cell.y, cell.x); }
  [[nodiscard]] float output(Eye eye, MapCell cell) const { return fields_[eye].output(cell.y, cell.x); }
  /// The most active cell.
  [[nodiscard]] MapCell leader(Eye eye) const;

  struct Field {
    Plane stimulus;
    Plane activity;
    Plane output;
    /// This field's output under the one-sided Gaussian, and under the vertical half of its own excitation.
    Plane spread;
    Plane excitation;
    float total_output = 0;
    int leading_x = 0;
  };

 private:
  std::array<Field, 2> fields_;
  Plane scratch_;
  Settings settings_;
  int coupled_from_ = 0;
  double coupling_sigma_ = 1;
};

}  // namespace cairn::stereo
