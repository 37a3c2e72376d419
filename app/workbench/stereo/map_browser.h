#pragma once

#include "app/project/stereo/snapshot.h"
#include "core/stereo/detect/explanation.h"
#include "widgets/canvas.h"

namespace cairn::stereo {

/// One eye's 48 feature maps side by side: a row for each channel, and two columns for each detector.
class MapBrowser : public Canvas {
  Q_OBJECT

 public:
  MapBrowser();

  /// The maps that matter most to an explained place are framed.
  void present(const SnapshotPointer& snapshot, Eye eye, const std::optional<Explanation>& explanation);
  [[nodiscard]] QRectF tileOf(int map) const;

 Q_SIGNALS:
  /// The name and weight of the map under the pointer.
  void described(const QString& text);

 private:
  [[nodiscard]] std::optional<int> mapAt(QPointF scene) const;
  void paintMaps(QPainter& painter, const Viewport& viewport);

  SnapshotPointer snapshot_;
  Eye eye_ = kLeft;
  std::vector<Explanation::Contribution> framed_;
  /// Made when first painted, since the browser is often out of sight.
  std::vector<QImage> tiles_;
};

}  // namespace cairn::stereo
