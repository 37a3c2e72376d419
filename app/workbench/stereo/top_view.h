#pragma once

#include "app/project/stereo/snapshot.h"
#include "widgets/canvas.h"

namespace cairn::stereo {

/// The landmarks from above, with the cameras looking up the view. A bar along each line of sight is its uncertainty.
class TopView : public Canvas {
  Q_OBJECT

 public:
  TopView();

  void present(const SnapshotPointer& snapshot, std::optional<size_t> selected);

 Q_SIGNALS:
  void landmarkClicked(size_t index);

 private:
  SnapshotPointer snapshot_;
};

}  // namespace cairn::stereo
