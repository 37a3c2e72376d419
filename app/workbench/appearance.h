#pragma once

class QMenu;

namespace cairn {

/// Gives the program its style and icon, and the theme that the user chose last.
void applyAppearance();
void addThemeChoices(QMenu& menu);

}  // namespace cairn
