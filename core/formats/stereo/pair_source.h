#pragma once

#include <memory>

#include "core/formats/bag/bag_images.h"
#include "core/formats/stereo/calibration_file.h"
#include "core/formats/video/video_file.h"
#include "core/stereo/calibrate/calibration.h"

namespace cairn::stereo {

/// The pairs that a user's files hold. One thread at a time may use it.
class PairSource {
 public:
  /// Two pictures, two folders or two videos. If `right` is empty, `left` is a folder whose pictures or subfolders have
  /// left and right in their names, or else a picture, folder or video of side-by-side frames. It may also be
  /// a ROS bag, whose two cameras `topics` may name.
  [[nodiscard]] static Result<PairSource> open(const Path& left, const Path& right = {},
                                               const std::vector<std::string>& topics = {},
                                               const Progress& progress = {});

  [[nodiscard]] size_t size() const { return bag_ ? bag_->size() : left_.size(); }
  /// Zero if unknown.
  [[nodiscard]] double framesPerSecond() const { return left_.video ? left_.video->framesPerSecond() : 0; }
  /// As the function of this name, falling back on the calibration that a bag carries.
  [[nodiscard]] Result<std::optional<StereoRig>> chooseRig(const Path& calibration, const RigOptions& options) const;
  /// For messages.
  [[nodiscard]] std::string name(size_t index) const;
  /// Videos are quickest in order.
  [[nodiscard]] Result<NamedPair> pair(size_t index);

 private:
  /// One camera's frames: picture files, or a video, whose path is then the only one in `files`.
  struct Frames {
    std::vector<Path> files;
    std::shared_ptr<VideoFile> video;
    size_t video_frames = 0;

    static Frames of(const Path& path);
    [[nodiscard]] size_t size() const { return video ? video_frames : files.size(); }
    [[nodiscard]] cv::Mat frame(size_t index) const;
  };

  [[nodiscard]] std::optional<StereoRig> recordedRig(const RigOptions& options) const;
  void separateEyes();
  void checkInStep(const Path& left, const Path& right) const;

  Frames left_;
  Frames right_;
  std::optional<BagImages> bag_;
};

}  // namespace cairn::stereo
