#pragma once

#include "app/experiments/stereo/simulation.h"
#include "app/project/stereo/pair_scorer.h"
#include "app/project/stereo/plan_link.h"

namespace cairn::stereo {

/// Scans with the pan-tilt heads of the page's source, and guides their calibration.
class HeadSession : public QObject {
  Q_OBJECT

 public:
  HeadSession(Workspace& workspace, StereoSession& session, StoredScans& stored, const PlanLink& on_plan);

  [[nodiscard]] bool hasHead() const;
  [[nodiscard]] bool isBusy() const { return busy_; }
  /// A real head needs its calibration in the project. The simulated one is calibrated first if it has none.
  /// The finished scan is added to the project.
  void startScan();
  /// Halts the heads, and ends a capture. What a scan has found stays on show.
  void stop();

  /// Turns the heads to the first place for the board.
  void beginCapture(const Chessboard& board);
  /// Both go on to the next place. After a failure to see the board, capture() stays at this one.
  void capture();
  void skipPlace();
  /// Fits the head's geometry, trains the net, and adds both to the project.
  void finishCapture();
  [[nodiscard]] bool isCapturing() const { return capture_.has_value(); }
  /// What the user should do next.
  [[nodiscard]] std::string guidance() const;

  /// Tests use a smaller head, which need not turn slowly enough to be watched.
  void simulate(const sim::StereoHeadSpec& spec, int turn_ms);

 Q_SIGNALS:
  void changed();

 private:
  /// The cameras, for the lane's thread alone.
  struct Hardware;
  struct Capture {
    Chessboard board;
    size_t place = 0;
    std::vector<Placement> placements;
    std::string complaint;
  };

  [[nodiscard]] std::shared_ptr<Hardware> hardware();
  [[nodiscard]] std::vector<Item> headsToTry() const;
  template <class Work, class Deliver>
  void run(Work work, Deliver deliver);
  void aim();
  void followSource();
  void finishScan(const Scan& scan, const Stand& stand, RunId run, size_t record);

  Workspace& workspace_;
  StereoSession& session_;
  StoredScans& stored_;
  const PlanLink& on_plan_;
  ItemId source_ = ItemId::kNone;
  std::shared_ptr<Hardware> simulator_;
  std::optional<Capture> capture_;
  /// Tells the pictures of a scan that was stopped from those of the next.
  int scans_ = 0;
  /// Unlike the lane, it is over as soon as the work is stopped.
  bool busy_ = false;
  JobLane lane_;
};

/// All behind the Stereo page, each part after those that it reads.
struct StereoState {
  Workspace& workspace;
  const plan::PlanSession& placed;
  StoredScans& scans;
  StereoSession session{workspace, scans};
  PairScorer scorer{workspace, session};
  PlanLink on_plan{workspace, session, placed};
  HeadSession heads{workspace, session, scans, on_plan};
};

}  // namespace cairn::stereo
