#pragma once

#include <memory>

#include "core/formats/video/video_file.h"
#include "core/stereo/calibration.h"

namespace cairn::stereo {

/// The pairs that a user's files hold. One thread at a time may use it.
class PairSource {
 public:
  /// Two pictures, two folders or two videos. If `right` is empty, `left` is a folder whose pictures or subfolders have
  /// left and right in their names, or else a picture, folder or video of side-by-side frames.
  [[nodiscard]] static Result<PairSource> open(const Path& left, const Path& right = {});

  [[nodiscard]] size_t size() const { return left_.size(); }
  /// Zero if unknown.
  [[nodiscard]] double framesPerSecond() const { return left_.video ? left_.video->framesPerSecond() : 0; }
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

  void separateEyes();
  void checkInStep(const Path& left, const Path& right) const;

  Frames left_;
  Frames right_;
};

}  // namespace cairn::stereo
