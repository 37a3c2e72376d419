#include "core/omni/camera/mirror.h"

#include <boost/math/tools/roots.hpp>

#include "core/common/text.h"

namespace cairn::omni {
namespace {

std::vector<double> numbersIn(std::string_view text, std::string_view separators, std::string_view subject) {
  std::vector<double> numbers;
  for (const std::string& word : splitAt(text, separators)) {
    const auto number = toNumber(word);
    if (!number) throw Error("{} in the mirror's {} is not a number", excerpt(word), subject);
    numbers.push_back(*number);
  }
  return numbers;
}

/// A cone tips the ray along the camera's axis by twice its slope.
double apexElevation(const Mirror& mirror) { return radians(2 * mirror.cone_deg - 90); }

}  // namespace

std::vector<Strut> parseStruts(std::string_view text) {
  std::vector<Strut> struts;
  for (const std::string& word : splitAt(text, " ,;")) {
    const auto numbers = numbersIn(word, ":", "struts");
    if (numbers.size() != 2 || numbers[1] <= 0) {
      throw Error("the strut {} must be ANGLE:WIDTH in degrees, such as 180:12", excerpt(word));
    }
    struts.push_back({numbers[0], numbers[1]});
  }
  return struts;
}

std::string strutsText(const std::vector<Strut>& struts) {
  std::vector<std::string> words;
  words.reserve(struts.size());
  for (const Strut& strut : struts) words.push_back(fmt::format("{:.4g}:{:.4g}", strut.angle_deg, strut.width_deg));
  return joined(words, " ");
}

Optics::Optics(const Mirror& mirror) : mirror_(mirror), struts_(parseStruts(mirror.struts)), affine_{1, 0, 0} {
  if (!(mirror.inner_px >= 0 && mirror.outer_px >= mirror.inner_px + 4)) {
    throw Error("the mirror's outer radius, {} px, must be at least 4 px more than its inner one, {} px",
                mirror.outer_px, mirror.inner_px);
  }
  const double rim_rad = radians(mirror.rim_deg);
  if (mirror.shape == MirrorShape::kConical) {
    const double half_view_rad = rim_rad - apexElevation(mirror);
    focal_px_ = half_view_rad < kPi / 2 ? mirror.outer_px / std::tan(half_view_rad) : 0;
  } else if (mirror.shape == MirrorShape::kHyperbolic) {
    xi_ = 2 * mirror.eccentricity / (1 + mirror.eccentricity * mirror.eccentricity);
    focal_px_ = mirror.outer_px * (xi_ - std::sin(rim_rad)) / std::cos(rim_rad);
  } else if (mirror.shape == MirrorShape::kCalibrated) {
    polynomial_ = numbersIn(mirror.polynomial, " ,", "polynomial");
    affine_ = numbersIn(mirror.affine, " ,", "affine terms");
    if (polynomial_.size() < 2) throw Error("a calibrated mirror needs its polynomial; load an OCamCalib file");
    if (affine_.size() != 3 || affine_[0] - affine_[1] * affine_[2] < 0.1) {
      throw Error("the mirror's affine terms must be three numbers near 1 0 0");
    }
  }
  if (!(focal_px_ > 0 && std::isfinite(focal_px_))) {
    throw Error("a mirror of this shape cannot look {} degrees above the horizon at its rim", mirror.rim_deg);
  }
  if (!(elevationFromBelow(mirror.outer_px) > elevationFromBelow(mirror.inner_px))) {
    throw Error("the mirror's polynomial does not rise from the inner ring to the outer one");
  }
}

double Optics::elevationFromBelow(double radius_px) const {
  const double slope = radius_px / focal_px_;
  switch (mirror_.shape) {
    case MirrorShape::kConical:
      return apexElevation(mirror_) + std::atan(slope);
    case MirrorShape::kHyperbolic: {
      const double reach = (xi_ + std::sqrt(1 + (1 - xi_ * xi_) * slope * slope)) / (1 + slope * slope);
      return std::atan2(xi_ - reach, reach * slope);
    }
    case MirrorShape::kCalibrated: {
      double height = 0;
      for (auto term = polynomial_.rbegin(); term != polynomial_.rend(); ++term) height = height * radius_px + *term;
      return std::atan2(height, radius_px);
    }
    case MirrorShape::kPolar:
      break;
  }
  return 2 * radius_px / (mirror_.inner_px + mirror_.outer_px) - 1;
}

double Optics::elevationAt(double radius_px) const {
  return mirror_.centre_up ? -elevationFromBelow(radius_px) : elevationFromBelow(radius_px);
}

double Optics::radiusAt(double elevation_rad) const {
  const double wanted_rad = mirror_.centre_up ? -elevation_rad : elevation_rad;
  const auto excess = [&](double radius_px) { return elevationFromBelow(radius_px) - wanted_rad; };
  if (excess(mirror_.inner_px) >= 0) return mirror_.inner_px;
  if (excess(mirror_.outer_px) <= 0) return mirror_.outer_px;
  const auto is_close = [](double low, double high) { return high - low < 1e-7; };
  return boost::math::tools::bisect(excess, mirror_.inner_px, mirror_.outer_px, is_close).first;
}

// A camera that looks up sees the robot's left clockwise from its front.
double Optics::imageAngleOf(double bearing_rad) const {
  return radians(mirror_.forward_deg) + (mirror_.flipped ? -bearing_rad : bearing_rad);
}

cv::Point2d Optics::pixelAt(double bearing_rad, double radius_px) const {
  const double right = radius_px * std::sin(imageAngleOf(bearing_rad));
  const double down = -radius_px * std::cos(imageAngleOf(bearing_rad));
  return {mirror_.centre_x_px + affine_[2] * down + right,
          mirror_.centre_y_px + affine_[0] * down + affine_[1] * right};
}

std::optional<Sightline> Optics::sightlineOf(cv::Point2d pixel) const {
  const double column = pixel.x - mirror_.centre_x_px;
  const double down = (pixel.y - mirror_.centre_y_px - affine_[1] * column) / (affine_[0] - affine_[1] * affine_[2]);
  const double right = column - affine_[2] * down;
  const double radius_px = std::sqrt(right * right + down * down);
  if (radius_px < mirror_.inner_px || radius_px > mirror_.outer_px) return std::nullopt;
  const double from_forward_rad = wrapped(std::atan2(right, -down) - radians(mirror_.forward_deg));
  return Sightline{mirror_.flipped ? -from_forward_rad : from_forward_rad, elevationAt(radius_px)};
}

bool Optics::isBehindStrut(double bearing_rad) const {
  return std::ranges::any_of(struts_, [&](const Strut& strut) {
    return 2 * std::abs(wrapped(imageAngleOf(bearing_rad) - radians(strut.angle_deg))) < radians(strut.width_deg);
  });
}

}  // namespace cairn::omni
