#include "core/formats/video/video_file.h"

#include <algorithm>
#include <array>

namespace cairn {

bool isVideoFile(const Path& path) {
  constexpr std::array<std::string_view, 11> kEndings = {"avi", "m4v",  "mjpeg", "mjpg", "mkv", "mov",
                                                         "mp4", "mpeg", "mpg",   "ogv",  "webm"};
  return std::ranges::count(kEndings, endingOf(path)) > 0;
}

Result<VideoFile> VideoFile::open(const Path& path) {
  return guarded([&] {
    orThrow(checkReadable(path));
    auto capture = orThrow(videoBackend())->openFile(path.string());
    if (!capture) throw Error("{}: not a video, or one that is damaged or was never closed", path.string());
    return VideoFile(path, std::move(capture));
  });
}

std::optional<cv::Mat> VideoFile::next() {
  const auto picture = frame(grabbed_);
  return picture ? std::optional(*picture) : std::nullopt;
}

Result<cv::Mat> VideoFile::frame(size_t index) {
  return guarded([&] {
    if (index + 1 < grabbed_) *this = orThrow(open(path_));
    for (; grabbed_ <= index; ++grabbed_) {
      if (!capture_->grab())
        throw Error("{}: there is no frame {}; the video holds {}", path_.string(), index, grabbed_);
    }
    cv::Mat picture = capture_->decode();
    if (picture.empty()) throw Error("{}: frame {} is damaged", path_.string(), index);
    return picture;
  });
}

}  // namespace cairn
