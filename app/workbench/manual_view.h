#pragma once

class QWidget;

namespace cairn {

/// Opens the manual in a window of its own, or brings that window up.
void showManual(QWidget& window);

}  // namespace cairn
