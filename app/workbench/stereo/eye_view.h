#pragma once

#include "app/project/stereo/snapshot.h"
#include "widgets/picture_view.h"

namespace cairn::stereo {

/// The scene of a picture view has its origin at a pixel's corner, and a Spot at its centre.
inline QPointF toScene(Spot pixel) { return {pixel.x + 0.5, pixel.y + 0.5}; }
inline Spot toSpot(QPointF scene) { return {scene.x() - 0.5, scene.y() - 0.5}; }

struct Overlays {
  bool heat = true;
  bool inhibited = true;
  bool distances = true;
  /// The place that is being explained, in each picture.
  std::optional<std::array<Spot, 2>> focus;
};

/// One camera's picture with its saliency, its inhibited regions and its numbered landmarks.
class EyeView : public PictureView {
 public:
  explicit EyeView(Eye eye);

  void present(const SnapshotPointer& snapshot, const Overlays& overlays);

 private:
  Eye eye_;
};

}  // namespace cairn::stereo
