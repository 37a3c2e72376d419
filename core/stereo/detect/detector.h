#pragma once

#include "core/stereo/detect/attention.h"
#include "core/stereo/detect/pair_check.h"
#include "core/stereo/detect/tracker.h"
#include "core/stereo/eyes.h"

namespace cairn::stereo {

/// Finds the landmarks of rectified pairs. Once it has seen a pair or two, further pairs of that size allocate nothing.
class Detector {
 public:
  /// `farthest_px` is the least disparity that the rig can show: zero, unless its principal points differ.
  explicit Detector(const Settings& settings = {}, double farthest_px = 0)
      : settings_(settings), farthest_px_(farthest_px) {}

  /// Best first, and valid until the next call. Fails if the pictures are no sound pair.
  [[nodiscard]] Result<std::span<const Landmark>> detect(const PicturePair& pictures);
  /// As detect(), for the next frame of a sequence: landmarks keep their ids, and known ones are preferred.
  [[nodiscard]] Result<std::span<const Landmark>> track(const PicturePair& pictures);

  /// For watching: takes in a pair with both eyes, and leaves the fields at rest. Throws Error.
  void begin(const PicturePair& pictures);
  /// One iteration of the fields. They never finish: once all landmarks are found they go on revisiting them.
  void stepFields();

  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Eyes& eyes() const { return eyes_; }
  [[nodiscard]] const FieldSearch& search() const { return search_; }
  [[nodiscard]] const std::vector<Landmark>& landmarks() const { return landmarks_; }
  /// Every place that was matched, with what became of it.
  [[nodiscard]] const std::vector<Landmark>& tried() const;

  /// Makes detect() and track() work out the right eye's maps even where the settings do not need them.
  void keepBothEyes() { both_eyes_ = true; }

 private:
  void look(const PicturePair& pictures, bool both_eyes);
  void choose(std::span<const Spot> favoured);
  void startFields();
  [[nodiscard]] Landmark pairUp(const Fixation& fixation);
  void conclude(const Fixation& fixation);

  Settings settings_;
  double farthest_px_;
  bool both_eyes_ = false;
  Eyes eyes_;
  MaximaFinder finder_;

  PairCheck pair_check_;
  MaximaSelector selector_;
  FieldSearch search_;
  std::optional<Fixation> pending_;
  FieldPairing pairing_;
  Matcher matcher_;
  Tracker tracker_;
  std::vector<Landmark> landmarks_;
  std::vector<Landmark> fixated_;
};

}  // namespace cairn::stereo
