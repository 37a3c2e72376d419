#include "widgets/theme.h"

#include <array>

namespace cairn {

Hue nthHue(size_t index) {
  constexpr std::array kOrder = {Hue::kBlue, Hue::kOrange, Hue::kGreen, Hue::kPurple, Hue::kSky, Hue::kYellow};
  return kOrder.at(index % kOrder.size());
}

Theme Theme::of(const QPalette& palette) { return {palette.color(QPalette::Active, QPalette::Base).lightness() < 128}; }

QColor Theme::colour(Hue hue, double opacity) const {
  constexpr std::array<QRgb, 9> kOnLight = {0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9,
                                            0xd55e00, 0xb5a800, 0x24292f, 0x7d8590};
  constexpr std::array<QRgb, 9> kOnDark = {0x56b4e9, 0xe69f00, 0x2bc497, 0xdb93bb, 0x3d87c9,
                                           0xff7a33, 0xf0e442, 0xe3e6ea, 0x939ba5};
  QColor result((dark ? kOnDark : kOnLight).at(static_cast<size_t>(hue)));
  result.setAlphaF(static_cast<float>(opacity));
  return result;
}

QColor Theme::paper() const { return dark ? QColor(0x1c1f24) : QColor(Qt::white); }

QColor Theme::veil() const {
  QColor result = paper();
  result.setAlphaF(0.85F);
  return result;
}

QColor Theme::grid() const { return dark ? QColor(0x31363d) : QColor(0xe6e8eb); }

QPalette Theme::palette() const {
  const QColor window = dark ? QColor(0x2a2e34) : QColor(0xf2f3f5);
  QPalette result(dark ? window.lighter(130) : window, window);
  result.setColor(QPalette::Base, paper());
  result.setColor(QPalette::Disabled, QPalette::Base, window);
  result.setColor(QPalette::AlternateBase, window);
  result.setColor(QPalette::Highlight, QColor(0x0072b2));
  result.setColor(QPalette::HighlightedText, Qt::white);
  result.setColor(QPalette::Link, colour(Hue::kBlue));
  result.setColor(QPalette::PlaceholderText, colour(Hue::kGrey));
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    result.setColor(role, ink());
    result.setColor(QPalette::Disabled, role, colour(Hue::kGrey));
  }
  return result;
}

}  // namespace cairn
