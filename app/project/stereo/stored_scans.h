#pragma once

#include "app/project/stereo/items.h"
#include "app/project/stereo/snapshot.h"

namespace cairn::stereo {

/// The project's finished scans. Those that are placed stay drawn on the floor plan.
class StoredScans : public QObject {
  Q_OBJECT

 public:
  explicit StoredScans(Workspace& workspace);

  /// One step to undo.
  [[nodiscard]] Result<void> add(const Scan& scan, const Stand& stand, bool simulated);
  /// Without pictures. Null while it loads.
  [[nodiscard]] SnapshotPointer snapshotOf(ItemId id) const;

 Q_SIGNALS:
  void changed();

 private:
  void publish();

  Workspace& workspace_;
  ItemLoader<SnapshotPointer> loader_;
};

}  // namespace cairn::stereo
