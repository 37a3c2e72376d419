#pragma once

#include <QColor>
#include <QPalette>

namespace cairn {

/// Okabe and Ito's colours, which stay apart under colour blindness, and two neutral ones.
enum class Hue { kBlue, kOrange, kGreen, kPurple, kSky, kRed, kYellow, kInk, kGrey };

/// For the nth of several things of one kind. Red is kept for landmarks.
Hue nthHue(size_t index);

/// The colours of plots and pictures. The default is the light one, which exports use.
struct Theme {
  bool dark = false;

  static Theme of(const QPalette& palette);

  [[nodiscard]] QColor colour(Hue hue, double opacity = 1) const;
  [[nodiscard]] QColor paper() const;
  /// Paper that lets a little through, for behind text over a picture.
  [[nodiscard]] QColor veil() const;
  [[nodiscard]] QColor ink() const { return colour(Hue::kInk); }
  [[nodiscard]] QColor grid() const;
  /// For a whole program in this theme.
  [[nodiscard]] QPalette palette() const;

  bool operator==(const Theme&) const = default;
};

}  // namespace cairn
