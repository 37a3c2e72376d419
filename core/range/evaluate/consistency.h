#pragma once

#include <functional>
#include <span>
#include <vector>

// Measures of how alike two runs of one route are. Places are ascending distances along the stretch both cover.
namespace cairn::range {

using Places = std::span<const double>;

/// The paper's sampling step. Both forms of LMC use it whatever the spacing, so that their figures compare.
inline constexpr double kLmcStepM = 0.2;

/// Eq. 10 and 11, as printed. Landmarks in adjacent steps can lift it above 1. NaN if neither run has a landmark.
double lmc(Places a_m, Places b_m);

/// The same credit for the same gap, but each landmark is matched at most once and nothing is rounded to steps.
double oneToOneLmc(Places a_m, Places b_m);

/// What each of `a_m` earns towards that.
std::vector<double> oneToOneCredits(Places a_m, Places b_m);

/// What the measure gives for unrelated landmarks of the same number: its mean with `b_m` shifted round the stretch.
double chanceLevel(const std::function<double(Places, Places)>& measure, Places a_m, Places b_m, double length_m);

/// Section 5.1. Samples where either curve has no value are left out.
double sumOfSquares(std::span<const float> a, std::span<const float> b);

}  // namespace cairn::range
