#pragma once

#include "app/project/plan/plan_session.h"
#include "app/project/stereo/items.h"
#include "app/project/stereo/snapshot.h"

namespace cairn::stereo {

/// The project's finished scans. Those that are placed stay drawn on the floor plan.
class StoredScans : public QObject {
  Q_OBJECT

 public:
  StoredScans(Workspace& workspace, const plan::PlanSession& placed);

  /// One step to undo. A scan from a record of a run keeps to that record as the run is pinned. Throws Error.
  ItemId add(const Scan& scan, const Stand& stand, RunId run, size_t record, bool simulated);
  /// Without pictures. Null while it loads.
  [[nodiscard]] SnapshotPointer snapshotOf(ItemId id) const;

 Q_SIGNALS:
  void changed();

 private:
  void followRuns();
  void publish();

  Workspace& workspace_;
  const plan::PlanSession& placed_;
  ItemLoader<SnapshotPointer> loader_;
};

}  // namespace cairn::stereo
