#pragma once

#include "app/project/stereo/stereo_session.h"
#include "core/formats/stereo/evaluation.h"

namespace cairn::stereo {

/// Scores the settings on the pair that is on show, while that stands still.
class PairScorer : public QObject {
  Q_OBJECT

 public:
  struct Input {
    SnapshotPointer snapshot;
    Path left;
    size_t frame = 0;

    [[nodiscard]] bool continues(const Input& earlier) const { return left == earlier.left && frame == earlier.frame; }
    bool operator==(const Input&) const = default;
  };

  PairScorer(Workspace& workspace, StereoSession& session);

  /// Null while there is none.
  [[nodiscard]] const PairScore* score() const { return score_.value().get(); }
  /// What that is the score of.
  [[nodiscard]] const Input& scored() const { return *score_.input(); }

 Q_SIGNALS:
  void changed();

 private:
  Derived<Input, PairScore> score_;
};

}  // namespace cairn::stereo
