#include "core/omni/image_size.h"

#include <algorithm>

#include "core/common/statistics.h"

namespace cairn::omni {
namespace {

constexpr size_t kFewestTrialViews = 5;
constexpr size_t kMostTrialViews = 81;

/// The views nearest to the middle one, in their order, which keeps the spacing of the whole set.
std::vector<View> trialPart(std::span<const View> views) {
  const Point middle = views[views.size() / 2].place.position;
  std::vector<double> distances_m;
  for (const View& view : views) distances_m.push_back(length(view.place.position - middle));
  const double reach_m = quantile(distances_m, std::min(1.0, kMostTrialViews / static_cast<double>(views.size())));
  std::vector<View> part;
  std::ranges::copy_if(views, std::back_inserter(part),
                       [&](const View& view) { return length(view.place.position - middle) <= reach_m; });
  return part;
}

double heldOutErrorM(std::vector<View> views, const Unwrapper& unwrapper, const Settings& settings,
                     const Progress& progress) {
  std::vector<View> taught;
  for (size_t i = 0; i < views.size(); ++i) {
    views[i].panorama = resizedPanorama(views[i].panorama, unwrapper.size());
    if (i % 2 == 0) taught.push_back(views[i]);
  }
  const Model model = orThrow(Model::train(std::move(taught), unwrapper, settings, progress));
  std::vector<double> errors_m;
  for (size_t i = 1; i + 1 < views.size(); i += 2) {
    errors_m.push_back(
        length(orThrow(model.locatePanorama(views[i].panorama)).pose.position - views[i].place.position));
  }
  return summarise(errors_m).mean;
}

}  // namespace

Result<std::vector<WidthTrial>> compareWidths(std::span<const View> views, const Camera& camera,
                                              const Settings& settings, const Progress& progress) {
  return guarded([&] {
    if (views.size() < kFewestTrialViews) {
      throw Error("choosing the size needs at least {} images, and there are {}", kFewestTrialViews, views.size());
    }
    const std::vector<View> part = trialPart(views);
    std::vector<WidthTrial> trials;
    for (const int width_px : kTriedWidths) {
      if (!camera.mirror && width_px > camera.image_size.width && !trials.empty()) break;
      const Progress own = progress.step(trials.size(), kTriedWidths.size());
      trials.push_back({width_px, heldOutErrorM(part, orThrow(Unwrapper::of(camera, width_px)), settings, own)});
    }
    return trials;
  });
}

int smallestGoodWidth(const std::vector<WidthTrial>& trials) {
  const double least_m = std::ranges::min(trials, {}, &WidthTrial::mean_error_m).mean_error_m;
  return std::ranges::find_if(trials, [&](const WidthTrial& trial) { return trial.mean_error_m <= 1.1 * least_m; })
      ->width_px;
}

}  // namespace cairn::omni
