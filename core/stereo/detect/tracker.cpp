#include "core/stereo/detect/tracker.h"

namespace cairn::stereo {
namespace {

constexpr int kRememberedFrames = 10;
constexpr double kUnlike = 0.5;
/// Shares of the picture's width: how far all may move in a frame, and how far one may stray from the others.
constexpr double kReachShare = 0.2;
constexpr double kStrayShare = 0.04;

}  // namespace

void Tracker::findPairings(std::span<const Landmark> landmarks, double reach_px) {
  pairings_.clear();
  for (size_t track = 0; track < tracks_.size(); ++track) {
    const Landmark& last = tracks_[track].last;
    for (size_t i = 0; i < landmarks.size(); ++i) {
      const Landmark& now = landmarks[i];
      const double change_px = std::abs(now.match.disparity_px - last.match.disparity_px);
      if (distance(now.pixel, last.pixel) > reach_px || change_px > 3 + 0.25 * std::abs(last.match.disparity_px))
        continue;
      const double unlikeness = mismatchOf(tracks_[track].look, looks_[i]);
      if (unlikeness < kUnlike) {
        pairings_.push_back({track, i, {now.pixel.x - last.pixel.x, now.pixel.y - last.pixel.y}, unlikeness});
      }
    }
  }
}

// The motion that the most pairings share, weighted by how alike they look.
Spot Tracker::commonMotion(double tolerance_px) const {
  Spot best;
  double most_support = 0;
  for (const Pairing& proposal : pairings_) {
    double support = 0;
    for (const Pairing& other : pairings_) {
      support += (kUnlike - other.cost) * std::max(1 - distance(proposal.motion, other.motion) / tolerance_px, 0.0);
    }
    if (support > most_support) {
      most_support = support;
      best = proposal.motion;
    }
  }
  return best;
}

void Tracker::identify(const GreyPicture& left, std::span<Landmark> landmarks) {
  const double stray_px = kStrayShare * left.width();
  looks_.clear();
  for (Landmark& landmark : landmarks) {
    looks_.emplace_back(left, landmark.pixel);
    landmark.id = 0;
  }
  findPairings(landmarks, kReachShare * left.width());
  const Spot motion = commonMotion(stray_px);
  std::erase_if(pairings_, [&](const Pairing& pairing) { return distance(pairing.motion, motion) > stray_px; });
  for (Pairing& pairing : pairings_) pairing.cost += kUnlike * distance(pairing.motion, motion) / stray_px;
  std::ranges::sort(pairings_, {}, &Pairing::cost);

  for (Track& track : tracks_) {
    ++track.frames_missed;
    track.last.pixel = {track.last.pixel.x + motion.x, track.last.pixel.y + motion.y};
  }
  for (const Pairing& pairing : pairings_) {
    Track& track = tracks_[pairing.track];
    Landmark& landmark = landmarks[pairing.landmark];
    if (track.frames_missed == 0 || landmark.id != 0) continue;
    landmark.id = track.last.id;
    track = {looks_[pairing.landmark], landmark};
  }
  std::erase_if(tracks_, [](const Track& track) { return track.frames_missed > kRememberedFrames; });

  expected_.clear();
  for (size_t i = 0; i < landmarks.size(); ++i) {
    expected_.push_back({landmarks[i].pixel.x + motion.x, landmarks[i].pixel.y + motion.y});
    if (landmarks[i].id != 0) continue;
    landmarks[i].id = ++last_id_;
    tracks_.push_back({looks_[i], landmarks[i]});
  }
}

}  // namespace cairn::stereo
