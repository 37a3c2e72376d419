#include "app/project/stereo/pair_scorer.h"

#include "core/formats/picture.h"
#include "core/formats/stereo/disparity_file.h"

namespace cairn::stereo {
namespace {

std::optional<PairScorer::Input> pairToScore(StereoSession& session) {
  const Path left = session.item().file("left");
  const bool is_still = !session.cursor().isPlaying() && !session.isWatchingFields() && !session.isTakenOver();
  if (left.empty() || !is_still || !session.snapshot()->eyes) return std::nullopt;
  return PairScorer::Input{session.snapshot(), left, session.cursor().position()};
}

PairScore scoreShownPair(const PairScorer::Input& input, const PairScore* /*earlier*/, const Progress& /*progress*/) {
  const Snapshot& snapshot = *input.snapshot;
  const PicturePair pictures{toMat(snapshot.pictures[kLeft]), toMat(snapshot.pictures[kRight])};
  const StereoRig rig = snapshot.rig.value_or(StereoRig());
  const Path truth_file = truthBeside(input.left);
  cv::Mat truth = truth_file.empty() ? cv::Mat() : loadDisparities(truth_file, {}).value_or(cv::Mat());
  if (truth.size() != pictures.left.size() || rig.needsRectifying(truth.size())) truth = cv::Mat();
  return scorePair(pictures, truth, rig, snapshot.settings);
}

}  // namespace

PairScorer::PairScorer(Workspace& workspace, StereoSession& session)
    : score_(
          workspace.jobs(), "Scoring the pair", [&session] { return pairToScore(session); }, scoreShownPair,
          [this] { Q_EMIT changed(); }) {
  const auto refresh = [&workspace] { workspace.jobs().refresh(Pace::kKeepUp); };
  connect(&session, &StereoSession::snapshotChanged, this, refresh);
  connect(&session.cursor(), &Cursor::changed, this, refresh);
}

}  // namespace cairn::stereo
