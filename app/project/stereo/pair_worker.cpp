#include "app/project/stereo/pair_worker.h"

#include "app/project/stereo/items.h"

namespace cairn::stereo {
namespace {

/// A fixed calibration holds only while pan-tilt heads are where it was made: at zero.
bool isTurned(const std::optional<Gaze>& gaze) {
  return gaze && std::max({std::abs(gaze->left_pan_rad), std::abs(gaze->right_pan_rad), std::abs(gaze->tilt_rad)}) >
                     radians(0.03);
}

}  // namespace

void PairWorker::open(const PairRequest& request, const Progress& progress) {
  const Item& item = request.item;
  const bool other_pictures =
      item.id != item_.id || item.file("left") != item_.file("left") || item.file("right") != item_.file("right");
  if (!item.hasSameSource(item_) || other_pictures) pipeline_.reset();
  if (other_pictures) {
    source_.reset();
    frame_.reset();
  }
  item_ = item;
  if (!request.live && !source_)
    source_ = orThrow(PairSource::open(item.file("left"), item.file("right"), {}, progress));
}

void PairWorker::load(const PairRequest& request) {
  const uint64_t frame = request.live ? request.live->number : std::min(request.frame, source_->size() - 1);
  if (frame == frame_) return;
  // Numbers mean nothing across a jump back.
  if (frame < frame_) pipeline_.reset();
  frame_.reset();
  begun_.reset();
  pair_ = request.live ? NamedPair{item_.name, {request.live->picture, request.live->right}}
                       : orThrow(source_->pair(frame));
  frame_ = frame;
}

void PairWorker::prepare(const PairRequest& request) {
  const bool turned = request.live && isTurned(request.live->gaze);
  if (pipeline_ && pipeline_->detector().settings() == request.settings && turned == heads_turned_) return;
  pipeline_.reset();
  begun_.reset();
  heads_turned_ = turned;
  const auto options = optionsOf<RigOptions>(item_);
  rig_ = orThrow(source_ ? source_->chooseRig(item_.file("calibration"), options)
                         : chooseRig(item_.file("calibration"), options));
  if (turned) rig_.reset();
  pipeline_.emplace(request.settings, rig_);
  pipeline_->detector().keepBothEyes();
}

void PairWorker::detect(const PairRequest& request, Snapshot& snapshot) {
  begun_.reset();
  const PicturePair& rectified = pipeline_->rectify(pair_.pictures);
  snapshot.setPictures(rectified);
  Detector& detector = pipeline_->detector();
  const bool sequence = request.live || source_->size() > 1;
  snapshot.setSightings(pipeline_->locate(orThrow(sequence ? detector.track(rectified) : detector.detect(rectified))),
                        *frame_);
  snapshot.setEyes(detector.eyes());
  snapshot.tried = detector.tried();
  if (request.settings.selection == Selection::kFields) {
    snapshot.inhibited = detector.search().inhibited();
    return;
  }
  for (const ShownLandmark& landmark : snapshot.landmarks) {
    snapshot.inhibited.push_back(
        {landmark.pixels, spacingPx(rectified.left.cols, rectified.left.rows, request.settings)});
  }
}

void PairWorker::stepFields(int steps, const Progress& progress, Snapshot& snapshot) {
  Detector& detector = pipeline_->detector();
  if (!begun_ || steps < steps_done_) {
    const PicturePair& rectified = pipeline_->rectify(pair_.pictures);
    snapshot.setPictures(rectified);
    detector.begin(rectified);
    snapshot.setEyes(detector.eyes());
    begun_ = snapshot;
    steps_done_ = 0;
  }
  snapshot = *begun_;
  for (; steps_done_ < steps; ++steps_done_) {
    progress.report(static_cast<double>(steps_done_) / steps);
    detector.stepFields();
  }
  snapshot.setFields(detector.search());
  snapshot.setSightings(pipeline_->locate(detector.landmarks()), *frame_);
  snapshot.tried = detector.tried();
}

Snapshot PairWorker::work(const PairRequest& request, const Progress& progress) {
  Snapshot snapshot{.settings = request.settings, .simulated = request.live && request.live->simulated};
  const Result<void> done = guarded([&] {
    open(request, progress);
    if (source_) {
      snapshot.frame_count = source_->size();
      snapshot.frames_per_s = source_->framesPerSecond();
    }
    load(request);
    prepare(request);
    snapshot.rig_text =
        heads_turned_ ? "The heads are turned, so only a scan gives distances." : "No calibration, so no distances.";
    snapshot.rig = rig_;
    if (rig_) {
      snapshot.simulated = snapshot.simulated || rig_->simulated;
      snapshot.view_angle_rad = 2 * std::atan(pair_.pictures.left.cols / 2.0 / rig_->focal_px);
      snapshot.rig_text = fmt::format("Baseline {:.4g} m, focal length {:.5g} px.", *rig_->baselineM(), rig_->focal_px);
    }
    orThrow(guarded([&] {
              request.field_steps ? stepFields(*request.field_steps, progress, snapshot) : detect(request, snapshot);
            }),
            item_.name);
  });
  if (done) return snapshot;
  snapshot.failure = done.error().what();
  if (frame_ && snapshot.pictures[kLeft].isNull()) snapshot.setPictures(pair_.pictures);
  return snapshot;
}

}  // namespace cairn::stereo
