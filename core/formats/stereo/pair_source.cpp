#include "core/formats/stereo/pair_source.h"

#include <set>

#include "core/formats/bag/bag.h"
#include "core/formats/picture.h"

#include "core/formats/stereo/file_names.h"

namespace cairn::stereo {
namespace {

std::optional<Path> rightOf(const Path& left) { return withWordReplaced(left, "left", "right"); }
std::optional<Path> leftOf(const Path& right) { return withWordReplaced(right, "right", "left"); }

}  // namespace

PairSource::Frames PairSource::Frames::of(const Path& path) {
  if (isFolder(path)) {
    Frames frames{filesIn(path)};
    std::erase_if(frames.files, std::not_fn(isPictureName));
    if (frames.files.empty()) throw Error("{}: the folder holds no pictures", path.string());
    return frames;
  }
  orThrow(checkReadable(path));
  if (!isVideoFile(path)) return {{path}};
  Frames frames{{path}, std::make_shared<VideoFile>(orThrow(VideoFile::open(path)))};
  frames.video_frames = frames.video->frameCount();
  // A bare stream has no header to say how long it is.
  if (frames.video_frames == 0) {
    while (frames.video->next()) ++frames.video_frames;
  }
  if (frames.video_frames == 0) throw Error("{}: the video holds no frames", path.string());
  return frames;
}

cv::Mat PairSource::Frames::frame(size_t index) const {
  return orThrow(video ? video->frame(index) : loadPicture(files.at(index)));
}

void PairSource::separateEyes() {
  const std::set<Path> all(left_.files.begin(), left_.files.end());
  const auto paired = [&](const std::optional<Path>& partner) { return partner && all.contains(*partner); };
  if (std::ranges::none_of(all, [&](const Path& file) { return paired(rightOf(file)); })) return;
  for (const Path& file : left_.files) {
    if ((rightOf(file) || leftOf(file)) && !paired(rightOf(file)) && !paired(leftOf(file))) {
      throw Error("{}: the folder has no picture of the other eye for it", file.string());
    }
  }
  std::erase_if(left_.files, [&](const Path& file) { return !paired(rightOf(file)); });
  for (const Path& file : left_.files) right_.files.push_back(*rightOf(file));
}

// One missing frame would pair all later ones with the wrong moment.
void PairSource::checkInStep(const Path& left, const Path& right) const {
  if (left_.size() != right_.size()) {
    throw Error("{} holds {} frames and {} holds {}, so they cannot be paired", left.string(), left_.size(),
                right.string(), right_.size());
  }
  if (left_.video || right_.video) return;
  std::map<Path, size_t> places;
  for (size_t i = 0; i < size(); ++i) places[right_.files[i].filename()] = i;
  for (size_t i = 0; i < size(); ++i) {
    const auto partner = places.find(rightOf(left_.files[i]).value_or(left_.files[i]).filename());
    if (partner != places.end() && partner->second != i) {
      throw Error("{} would be paired with {}: a frame is missing on each side", left_.files[i].string(),
                  right_.files[i].string());
    }
  }
}

std::optional<StereoRig> PairSource::recordedRig(const RigOptions& options) const {
  if (!bag_ || !bag_->camera(kLeft).info || !bag_->camera(kRight).info) return std::nullopt;
  StereoRig rig =
      orThrow(guarded([&] {
                return rigOfCameraInfo(*bag_->camera(kLeft).info, *bag_->camera(kRight).info, options.baselineM());
              }),
              left_.files[0].string() + ", camera_info");
  if (bag_->camera(kLeft).rectified) rig.raw.reset();
  return rig;
}

Result<std::optional<StereoRig>> PairSource::chooseRig(const Path& calibration, const RigOptions& options) const {
  return guarded([&] {
    const bool overridden = !calibration.empty() || options.focal_px > 0;
    const cv::Size picture =
        servesSeveralSizes(calibration) ? orThrow(PairSource(*this).pair(0)).pictures.left.size() : cv::Size();
    return orThrow(stereo::chooseRig(calibration, options, overridden ? std::nullopt : recordedRig(options), picture));
  });
}

Result<PairSource> PairSource::open(const Path& left, const Path& right, const std::vector<std::string>& topics,
                                    const Progress& progress) {
  return guarded([&] {
    PairSource source;
    if (right.empty() && isBag(left)) {
      source.bag_ = orThrow(BagImages::open(left, BagImages::Eyes::kTwo, topics, progress));
      source.left_.files = {left};
      return source;
    }
    if (right.empty() && isFolder(left)) {
      for (const Path& inner : filesIn(left)) {
        if (const auto other = rightOf(inner); other && isFolder(inner) && isFolder(*other))
          return orThrow(open(inner, *other));
      }
    }
    source.left_ = Frames::of(left);
    if (right.empty()) {
      source.separateEyes();
    } else {
      source.right_ = Frames::of(right);
      source.checkInStep(left, right);
    }
    return source;
  });
}

std::string PairSource::name(size_t index) const {
  if (bag_) return fmt::format("{}, frame {}", left_.files[0].string(), index);
  const auto file = [&](const Frames& frames) { return frames.files.at(frames.video ? 0 : index).string(); };
  const std::string files = right_.files.empty() ? file(left_) : file(left_) + " and " + file(right_);
  return left_.video ? fmt::format("{}, frame {}", files, index) : files;
}

Result<NamedPair> PairSource::pair(size_t index) {
  return guarded([&]() -> NamedPair {
    if (bag_) return {name(index), {orThrow(bag_->picture(index, kLeft)), orThrow(bag_->picture(index, kRight))}};
    const cv::Mat first = left_.frame(index);
    if (!right_.files.empty()) return {name(index), {first, right_.frame(index)}};
    if (first.cols % 2 != 0)
      throw Error("{}: a side-by-side frame has an even width, and this is {} px wide", name(index), first.cols);
    return {name(index) + " (side by side)",
            {first.colRange(0, first.cols / 2), first.colRange(first.cols / 2, first.cols)}};
  });
}

}  // namespace cairn::stereo
