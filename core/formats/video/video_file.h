#pragma once

#include <optional>

#include "core/common/files.h"
#include "core/formats/video/capture.h"

namespace cairn {

/// Judged by the name's ending, so that the plugin is not loaded in vain.
bool isVideoFile(const Path& path);

/// The frames of a video file, as 8-bit RGB. One thread at a time may use it.
class VideoFile {
 public:
  [[nodiscard]] static Result<VideoFile> open(const Path& path);

  /// As the header claims. A file that was cut short holds fewer.
  [[nodiscard]] size_t frameCount() const { return capture_->frameCount(); }
  /// Zero if the file does not say.
  [[nodiscard]] double framesPerSecond() const { return capture_->framesPerSecond(); }

  /// Nothing at the end.
  std::optional<cv::Mat> next();
  /// Exact in every format, because it counts frames instead of seeking. Going back starts again from the first.
  [[nodiscard]] Result<cv::Mat> frame(size_t index);

 private:
  VideoFile(Path path, std::unique_ptr<Capture> capture) : path_(std::move(path)), capture_(std::move(capture)) {}

  Path path_;
  std::unique_ptr<Capture> capture_;
  size_t grabbed_ = 0;
};

}  // namespace cairn
