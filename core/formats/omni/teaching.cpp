#include "core/formats/omni/teaching.h"

#include "core/common/text.h"
#include "core/formats/omni/mirror_file.h"
#include "core/omni/camera/mirror_finder.h"

namespace cairn::omni {
namespace {

constexpr size_t kMirrorSamples = 9;
constexpr size_t kMostListedFailures = 10;

/// Up to `count` images from all over the set, of the size that most of them have.
std::vector<cv::Mat> sampleImages(std::span<const ImageFile> files, size_t count, const Progress& progress) {
  std::vector<ImageFile> chosen;
  count = std::min(count, files.size());
  for (size_t i = 0; i < count; ++i) chosen.push_back(files[i * files.size() / count]);
  std::vector<Result<cv::Mat>> read(count);
  readImages(chosen, progress, [&](size_t i, const Result<cv::Mat>& image) { read[i] = image; });
  std::vector<cv::Mat> images;
  for (const Result<cv::Mat>& image : read) {
    if (image) images.push_back(*image);
  }
  if (images.empty()) throw read.empty() ? Error("there are no images") : read[0].error();
  const cv::Size usual =
      std::ranges::max(images, {}, [&](const cv::Mat& one) {
        return std::ranges::count_if(images, [&](const cv::Mat& other) { return other.size() == one.size(); });
      }).size();
  std::erase_if(images, [&](const cv::Mat& image) { return image.size() != usual; });
  return images;
}

}  // namespace

CameraHint CameraHint::besides(const Path& set_path) {
  const Path path = set_path.parent_path() / kMirrorFileName;
  return {.mirror = isPresent(path) ? orThrow(loadMirror(path)) : Mirror()};
}

Camera cameraOf(std::span<const ImageFile> files, const CameraHint& hint, const Progress& progress) {
  const std::vector<cv::Mat> images = sampleImages(files, kMirrorSamples, progress);
  const cv::Size size = images[0].size();
  if (hint.gives_panoramas || (!hint.mirror.isPlaced() && arePanoramas(images))) return {size};
  return {size, orThrow(findMirror(images, hint.mirror), files[0].name())};
}

std::vector<Result<cv::Mat>> unwrapAll(std::span<const ImageFile> files, const Unwrapper& unwrapper,
                                       const Progress& progress) {
  std::vector<Result<cv::Mat>> panoramas(files.size());
  readImages(files, progress, [&](size_t i, const Result<cv::Mat>& image) {
    panoramas[i] = guarded([&] { return orThrow(unwrapper.unwrap(orThrow(image)), files[i].name()); });
  });
  return panoramas;
}

std::vector<View> viewsOf(const ImageSet& set, const Unwrapper& unwrapper, const Progress& progress) {
  if (set.size() > kMostTaughtViews) {
    throw Error("{}: {} images are more than the limit of {}", set.path.string(), set.size(), kMostTaughtViews);
  }
  const auto panoramas = unwrapAll(set.files, unwrapper, progress);
  std::vector<View> views;
  std::vector<std::string> failures;
  for (size_t i = 0; i < set.size(); ++i) {
    if (panoramas[i]) {
      views.push_back({*panoramas[i], set.places[i]});
    } else if (failures.size() < kMostListedFailures) {
      failures.emplace_back(panoramas[i].error().what());
    }
  }
  if (failures.empty()) return views;
  throw Error("{}: {} of its {} images cannot be used:\n  {}", set.path.string(), set.size() - views.size(), set.size(),
              joined(failures, "\n  "));
}

std::vector<WidthTrial> tryWidths(const ImageSet& set, const Camera& camera, const Settings& settings,
                                  const Progress& progress) {
  const int widest_px = camera.mirror ? kTriedWidths.back()
                                      : std::clamp(camera.image_size.width, kTriedWidths.front(), kTriedWidths.back());
  const auto views = viewsOf(set, orThrow(Unwrapper::of(camera, widest_px), set.path.string()), progress.step(0, 2));
  return orThrow(compareWidths(views, camera, settings, progress.step(1, 2)), set.path.string());
}

Model teach(const ImageSet& set, const Camera& camera, const Settings& settings, const Progress& progress) {
  const ImageSet part = set.taughtPart();
  const size_t steps = settings.auto_size ? 3 : 2;
  const int width_px = settings.auto_size
                           ? smallestGoodWidth(tryWidths(part, camera, settings, progress.step(0, steps)))
                           : settings.width_px;
  const Unwrapper unwrapper = orThrow(Unwrapper::of(camera, width_px), set.path.string());
  std::vector<View> views = viewsOf(part, unwrapper, progress.step(steps - 2, steps));
  return orThrow(Model::train(std::move(views), unwrapper, settings, progress.step(steps - 1, steps)),
                 set.path.string());
}

}  // namespace cairn::omni
