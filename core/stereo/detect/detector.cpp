#include "core/stereo/detect/detector.h"

namespace cairn::stereo {
namespace {

/// While the fields run on for a viewer, only this many of their latest fixations are kept.
constexpr size_t kMostFixationsKept = 2000;

}  // namespace

void Detector::look(const PicturePair& pictures, bool both_eyes) {
  landmarks_.clear();
  fixated_.clear();
  pending_.reset();
  selector_.clear();
  const DisparityRange range{farthest_px_,
                             std::max(farthest_px_, 0.0) + settings_.disparity_share * pictures.left.cols};
  eyes_.look(pictures, range, mapWeights(settings_), settings_, both_eyes);
  finder_.find(eyes_.saliency(kLeft));
  if (settings_.check_pair) pair_check_.judge(finder_.maxima(), eyes_.greys());
}

void Detector::startFields() {
  search_.start(eyes_.saliency(kLeft), eyes_.saliency(kRight), eyes_.greys().range, settings_);
}

void Detector::choose(std::span<const Spot> favoured) {
  if (settings_.selection == Selection::kMaxima)
    return selector_.select(finder_.maxima(), favoured, eyes_.greys(), settings_, landmarks_);
  startFields();
  const int most_fixations = 3 * settings_.count + 10;
  for (int i = 0; i < most_fixations && std::ssize(landmarks_) < settings_.count; ++i) conclude(search_.settle());
}

Landmark Detector::pairUp(const Fixation& fixation) {
  const GreyPair pair = eyes_.greys();
  Landmark target{.pixel = fixation.left.pixel(), .saliency = eyes_.saliency(kLeft)(fixation.left.x, fixation.left.y)};
  Match& match = target.match;
  if (!fixation.won) {
    match.status = MatchStatus::kNoPeak;
  } else if (settings_.refine) {
    target.pixel = anchorNear(*pair.left, target.pixel);
    match = matcher_.measure(pair, target.pixel, settings_);
    if (match.accepted()) match.status = matcher_.verify(pair, target.pixel, match);
  } else if (settings_.attention) {
    match = attend(eyes_.maps(kLeft), fixation.left, eyes_.maps(kRight), {pair.range}, settings_);
  } else {
    match = pairing_.pair(eyes_.maps(kLeft), fixation, eyes_.maps(kRight), {pair.range}, search_);
  }
  match.sigma_px = std::hypot(match.sigma_px, calibrationErrorPx(pair, target.pixel, settings_));
  if (match.accepted() && !hasParallax(match, pair.range)) match.status = MatchStatus::kTooFar;
  return target;
}

void Detector::conclude(const Fixation& fixation) {
  const GreyPair pair = eyes_.greys();
  const double spacing_px = spacingPx(pair.left->width(), pair.left->height(), settings_);
  Landmark target = pairUp(fixation);
  const Spot right = target.match.accepted() ? target.rightPixel() : search_.fields().leader(kRight).pixel();
  search_.moveOn({{fixation.left.pixel(), right}, spacing_px + kCellPx / 2.0});

  const auto known = std::ranges::find_if(
      landmarks_, [&](const Landmark& other) { return crowds(other.pixel, target.pixel, spacing_px); });
  if (known != landmarks_.end()) {
    ++known->visits;
    return;
  }
  if (target.match.accepted() && std::ssize(landmarks_) >= settings_.count)
    target.match.status = MatchStatus::kOutranked;
  if (target.match.accepted()) landmarks_.push_back(target);
  if (fixated_.size() == kMostFixationsKept) fixated_.erase(fixated_.begin());
  fixated_.push_back(target);
}

Result<std::span<const Landmark>> Detector::detect(const PicturePair& pictures) {
  return guarded([&] {
    look(pictures, both_eyes_);
    choose({});
    return std::span<const Landmark>(landmarks_);
  });
}

Result<std::span<const Landmark>> Detector::track(const PicturePair& pictures) {
  return guarded([&] {
    look(pictures, both_eyes_);
    choose(tracker_.expected());
    tracker_.identify(*eyes_.greys().left, landmarks_);
    return std::span<const Landmark>(landmarks_);
  });
}

void Detector::begin(const PicturePair& pictures) {
  look(pictures, true);
  startFields();
}

void Detector::stepFields() {
  // A fixation is concluded a call later, so that a viewer sees the winners before the fields are reset.
  if (const auto won = std::exchange(pending_, std::nullopt)) return conclude(*won);
  pending_ = search_.step();
}

const std::vector<Landmark>& Detector::tried() const { return fixated_.empty() ? selector_.tried() : fixated_; }

}  // namespace cairn::stereo
