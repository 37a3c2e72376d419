#pragma once

#include <functional>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <span>

#include "core/common/files.h"
#include "core/common/progress.h"

namespace cairn::omni {

/// A picture file, or one frame of a video or of a ROS bag's camera.
struct ImageFile {
  Path path;
  /// Counted from 0.
  std::optional<size_t> frame;
  /// The camera, in a bag that has several.
  std::string topic;

  /// To begin a message with.
  [[nodiscard]] std::string name() const;
  bool operator==(const ImageFile&) const = default;
};

/// Pictures as they are, and each video or bag as its frames. One that cannot be opened stays one entry, which fails
/// later.
std::vector<ImageFile> imagesIn(const std::vector<std::string>& paths, const std::string& topic = {});

using TakeImage = std::function<void(size_t index, const Result<cv::Mat>& image)>;

/// Passes on each image or its failure, in any order and from many threads. A video is read once, from front to back.
void readImages(std::span<const ImageFile> files, const Progress& progress, const TakeImage& take);

/// Keeps the last video or bag open, so that the next frame comes quickly. For one thread at a time.
class ImageReader {
 public:
  [[nodiscard]] Result<cv::Mat> read(const ImageFile& file);

 private:
  ImageFile open_;
  std::function<Result<cv::Mat>(size_t)> read_frame_;
};

}  // namespace cairn::omni
