#pragma once

#include "app/project/workspace.h"

class QWidget;

namespace cairn {

/// Lets the user say how a run's file is to be read, and changes its item accordingly.
void askForLogOptions(QWidget* parent, Workspace& workspace, ItemId run);

}  // namespace cairn
