#include "core/omni/model.h"

#include "core/omni/morph/morph_localiser.h"
#include "core/omni/subspace/subspace_localiser.h"

namespace cairn::omni {
namespace {

constexpr size_t kFewestPositions = 2;
constexpr double kFarthestM = 1e8;

void checkPanorama(const cv::Mat& panorama, cv::Size size) {
  if (panorama.size() != size || (panorama.type() != CV_8UC1 && panorama.type() != CV_8UC3)) {
    throw Error("a panorama must be 8-bit grey or RGB with {} x {} pixels", size.width, size.height);
  }
}

void checkViews(const std::vector<View>& views, cv::Size size) {
  if (views.size() > kMostTaughtViews)
    throw Error("{} images are more than the limit of {}", views.size(), kMostTaughtViews);
  std::vector<Point> positions;
  for (const View& view : views) {
    checkPanorama(view.panorama, size);
    if (!(length(view.place.position) < kFarthestM) || !std::isfinite(view.place.heading_rad.value_or(0))) {
      throw Error("image {} has no usable position or heading", positions.size() + 1);
    }
    positions.push_back(view.place.position);
  }
  if (const size_t distinct = countDistinct(positions); distinct < kFewestPositions) {
    throw Error("too few distinct positions: teaching needs images from at least {} places, and these are from {}",
                kFewestPositions, distinct);
  }
}

}  // namespace

struct Model::Contents {
  Settings settings;
  Unwrapper unwrapper;
  std::vector<View> views;
  std::unique_ptr<const Localiser> localiser;
};

Model Model::build(std::vector<View> views, const Unwrapper& unwrapper, const Settings& settings, const Survey* survey,
                   const Progress& progress) {
  Settings used = settings;
  used.width_px = unwrapper.size().width;
  used = orThrow(Settings::schema().validated(used));
  checkViews(views, unwrapper.size());
  std::unique_ptr<const Localiser> localiser;
  if (used.method == Method::kMorph) {
    localiser = std::make_unique<MorphLocaliser>(views, unwrapper, used,
                                                 survey != nullptr ? std::optional(*survey) : std::nullopt, progress);
  } else {
    localiser = std::make_unique<SubspaceLocaliser>(views, used, progress);
  }
  Model model;
  model.contents_ = std::make_shared<const Contents>(Contents{used, unwrapper, std::move(views), std::move(localiser)});
  return model;
}

Result<Model> Model::train(std::vector<View> views, const Unwrapper& unwrapper, const Settings& settings,
                           const Progress& progress) {
  return guarded([&] { return build(std::move(views), unwrapper, settings, nullptr, progress); });
}

Result<Model> Model::retuned(const Settings& settings, const Progress& progress) const {
  if (settings == contents_->settings) return *this;
  return guarded([&] {
    const int stage = Settings::schema().firstChangedStage(contents_->settings, settings);
    if (stage == kImage)
      throw Error("the model was taught at a width of {} px; train it again to change that",
                  contents_->settings.width_px);
    return build(views(), unwrapper(), settings, stage > kAppearance ? survey() : nullptr, progress);
  });
}

Result<Estimate> Model::locate(const cv::Mat& image, const std::optional<Vicinity>& vicinity) const {
  return unwrapper().unwrap(image).and_then(
      [&](const cv::Mat& panorama) { return locatePanorama(panorama, vicinity); });
}

Result<Estimate> Model::locatePanorama(const cv::Mat& panorama, const std::optional<Vicinity>& vicinity) const {
  return guarded([&] {
    checkPanorama(panorama, unwrapper().size());
    return contents_->localiser->locate(panorama, vicinity);
  });
}

const Settings& Model::settings() const { return contents_->settings; }
const Unwrapper& Model::unwrapper() const { return contents_->unwrapper; }
const std::vector<View>& Model::views() const { return contents_->views; }
const Situations& Model::situations() const { return contents_->localiser->situations(); }

const Survey* Model::survey() const {
  const auto* morph = dynamic_cast<const MorphLocaliser*>(contents_->localiser.get());
  return morph != nullptr ? &morph->survey() : nullptr;
}

std::vector<std::string> Model::notes() const {
  if (survey() == nullptr || !survey()->overruled_headings) return {};
  return {
      "the given headings disagree with the images, so the images decide. Check that headings run counter-clockwise "
      "and that the panorama is not flipped"};
}

Overlap Model::overlap(const Progress& progress) const {
  return overlapOf(
      views().size(), [&](size_t one, size_t other) { return contents_->localiser->distance(one, other); }, progress);
}

cv::Mat1f Model::weights(size_t situation, Point direction) const {
  const auto* subspace = dynamic_cast<const SubspaceLocaliser*>(contents_->localiser.get());
  return subspace != nullptr ? subspace->weights(situation, direction) : cv::Mat1f();
}

}  // namespace cairn::omni
