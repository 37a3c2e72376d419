#pragma once

#include <span>
#include <vector>

#include "core/stereo/kernels/alignment.h"
#include "core/stereo/landmark.h"

namespace cairn::stereo {

/// Gives a landmark the same number from frame to frame. It is known again by its look and by moving with the others.
class Tracker {
 public:
  /// Sets the id of each landmark of the next frame. Numbers count from 1 and are never used twice.
  void identify(const GreyPicture& left, std::span<Landmark> landmarks);

  /// Where the last frame's landmarks will be if the camera keeps its motion.
  [[nodiscard]] const std::vector<Spot>& expected() const { return expected_; }

 private:
  struct Track {
    Tile look;
    Landmark last;
    int frames_missed = 0;
  };
  struct Pairing {
    size_t track;
    size_t landmark;
    Spot motion;
    double cost;
  };

  void findPairings(std::span<const Landmark> landmarks, double reach_px);
  [[nodiscard]] Spot commonMotion(double tolerance_px) const;

  std::vector<Track> tracks_;
  std::vector<Tile> looks_;
  std::vector<Pairing> pairings_;
  std::vector<Spot> expected_;
  int last_id_ = 0;
};

}  // namespace cairn::stereo
