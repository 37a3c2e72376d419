#include "core/formats/omni/images.h"

#include <map>

#include "core/common/parallel.h"
#include "core/common/text.h"
#include "core/formats/bag/bag.h"
#include "core/formats/bag/bag_images.h"
#include "core/formats/picture.h"
#include "core/formats/video/video_file.h"

namespace cairn::omni {
namespace {

void readFrames(std::span<const ImageFile> files, std::vector<size_t> indices, const Progress& progress,
                const TakeImage& take) {
  std::ranges::stable_sort(indices, {}, [&](size_t index) { return files[index].frame; });
  ImageReader reader;
  for (size_t i = 0; i < indices.size(); ++i) {
    progress.report(static_cast<double>(i) / static_cast<double>(indices.size()));
    take(indices[i], reader.read(files[indices[i]]));
  }
}

/// A video's header may claim any number, so its frames are counted.
size_t countFrames(const Path& path, const std::string& topic) {
  if (!isVideoFile(path))
    return BagImages::open(path, BagImages::Eyes::kOne, splitAt(topic, ",")).map(&BagImages::size).value_or(0);
  auto video = VideoFile::open(path);
  size_t count = 0;
  while (video && video->next()) ++count;
  return count;
}

}  // namespace

std::string ImageFile::name() const {
  return frame ? fmt::format("{}, frame {}", path.string(), *frame) : path.string();
}

std::vector<ImageFile> imagesIn(const std::vector<std::string>& paths, const std::string& topic) {
  std::vector<ImageFile> files;
  for (const std::string& path : paths) {
    if (isPictureName(path) || !(isVideoFile(path) || isBag(path))) {
      files.push_back({path});
      continue;
    }
    for (size_t frame = 0, count = std::max<size_t>(countFrames(path, topic), 1); frame < count; ++frame)
      files.push_back({path, frame, topic});
  }
  return files;
}

void readImages(std::span<const ImageFile> files, const Progress& progress, const TakeImage& take) {
  std::vector<size_t> pictures;
  std::map<Path, std::vector<size_t>> videos;
  for (size_t i = 0; i < files.size(); ++i) (files[i].frame ? videos[files[i].path] : pictures).push_back(i);
  const size_t steps = videos.size() + (pictures.empty() ? 0 : 1);
  size_t step = 0;
  for (const auto& [path, indices] : videos) readFrames(files, indices, progress.step(step++, steps), take);
  parallelFor(pictures.size(), progress.step(step, steps),
              [&](size_t i, const Progress&) { take(pictures[i], loadPicture(files[pictures[i]].path)); });
}

Result<cv::Mat> ImageReader::read(const ImageFile& file) {
  if (!file.frame) return loadPicture(file.path);
  if (const ImageFile last = std::exchange(open_, file); last.path == file.path && last.topic == file.topic)
    return read_frame_(*file.frame);
  if (isVideoFile(file.path)) {
    read_frame_ = [video = std::make_shared<Result<VideoFile>>(VideoFile::open(file.path))](size_t frame) {
      return video->and_then([&](VideoFile& open) { return open.frame(frame); });
    };
  } else {
    read_frame_ = [bag = BagImages::open(file.path, BagImages::Eyes::kOne, splitAt(file.topic, ",")),
                   path = file.path](size_t frame) {
      return guarded([&] {
        if (frame >= orThrow(bag).size()) throw Error("{}: there is no frame {}", path.string(), frame);
        return orThrow(bag->picture(frame));
      });
    };
  }
  return read_frame_(*file.frame);
}

}  // namespace cairn::omni
