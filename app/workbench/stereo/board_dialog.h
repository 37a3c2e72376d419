#pragma once

#include <QString>

#include "core/stereo/calibrate/chessboard.h"

class QWidget;

namespace cairn::stereo {

/// Asks for a chessboard's corners and the side of its squares. Only a simulated board's size can be suggested.
std::optional<Chessboard> askForBoard(QWidget* parent, const QString& explanation,
                                      const std::optional<Chessboard>& suggested = {});

}  // namespace cairn::stereo
