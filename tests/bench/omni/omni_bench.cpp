#include <map>
#include <opencv2/core/hal/hal.hpp>
#include <opencv2/imgproc.hpp>

#include "core/common/parallel.h"
#include "core/common/random.h"
#include "core/omni/camera/simulated_camera.h"
#include "core/omni/model.h"
#include "tests/bench/bench.h"

namespace cairn::omni {
namespace {

constexpr double kViewSpacingM = 0.25;
constexpr size_t kUsualViews = 1000;
const Camera kPanoramicCamera{{120, 25}};

Unwrapper usualUnwrapper() { return orThrow(Unwrapper::of(kPanoramicCamera, 120)); }

/// A hall that is long enough for any number of views, and whose walls never repeat.
View viewInHall(double along_m, double heading_rad) {
  static const sim::Scene kHall = sim::Scene::room(2600, 4);
  static const SimulatedCamera kLens(kPanoramicCamera, 1);
  const Point position{10 + along_m, 1.8};
  return {kLens.shoot(kHall, {position, heading_rad}, 2, static_cast<uint64_t>(1000 * along_m) + 1), {position}};
}

std::vector<View> taughtViews(size_t count) {
  return parallelMap(count, {},
                     [](size_t i, const Progress&) { return viewInHall(kViewSpacingM * static_cast<double>(i), 0); });
}

std::vector<View> askedViews(size_t taught) {
  Random random(1);
  std::vector<View> views;
  while (views.size() < 64) {
    const double along_m = random.uniform(0, kViewSpacingM * static_cast<double>(taught - 1));
    views.push_back(viewInHall(along_m, random.uniform(-kPi, kPi)));
  }
  return views;
}

template <class Locate>
void timeLocating(benchmark::State& state, size_t taught, const Locate& locate) {
  const std::vector<View> asked = askedViews(taught);
  size_t next = 0;
  while (state.KeepRunning()) benchmark::DoNotOptimize(locate(asked[next++ % asked.size()].panorama));
  double error_m = 0;
  for (const View& view : asked) error_m += length(locate(view.panorama) - view.place.position);
  state.counters["mean_error_cm"] = 100 * error_m / static_cast<double>(asked.size());
}

std::map<size_t, Model>& taughtModels() {
  static std::map<size_t, Model> models;
  return models;
}

template <size_t kViews>
void teachRobust(benchmark::State& state) {
  taughtModels().erase(kViews);
  const double before_mb = bench::residentMegabytes();
  const std::vector<View> views = taughtViews(kViews);
  std::optional<Model> model;
  while (state.KeepRunning()) model = orThrow(Model::train(views, usualUnwrapper(), {}));
  state.counters["megabytes"] = bench::residentMegabytes() - before_mb;
  taughtModels().emplace(kViews, *model);
}

template <size_t kViews>
void locateRobust(benchmark::State& state) {
  if (!taughtModels().contains(kViews))
    taughtModels().emplace(kViews, orThrow(Model::train(taughtViews(kViews), usualUnwrapper(), {})));
  const Model& model = taughtModels().at(kViews);
  timeLocating(state, kViews,
               [&](const cv::Mat& panorama) { return orThrow(model.locatePanorama(panorama)).pose.position; });
}

cv::Mat greyOf(const cv::Mat& panorama) {
  cv::Mat grey;
  cv::cvtColor(panorama, grey, cv::COLOR_RGB2GRAY);
  return grey;
}

/// Stored column by column, every rotation is one run of bytes, for OpenCV's vectorised sum of absolute differences.
void locateByImageDifference(benchmark::State& state) {
  const std::vector<View> views = taughtViews(kUsualViews);
  cv::Mat memory;
  for (const View& view : views) memory.push_back(cv::Mat(greyOf(view.panorama).t()).reshape(1, 1));
  timeLocating(state, kUsualViews, [&](const cv::Mat& panorama) {
    const cv::Mat twice = cv::repeat(greyOf(panorama).t(), 2, 1);
    std::pair best{std::numeric_limits<int>::max(), 0};
    for (int view = 0; view < memory.rows; ++view) {
      for (int turn = 0; turn < panorama.cols; ++turn) {
        best = std::min(best, {cv::hal::normL1_(memory.ptr(view), twice.ptr(turn), memory.cols), view});
      }
    }
    return views[static_cast<size_t>(best.second)].place.position;
  });
}

template <size_t kViews>
void trainPaper(benchmark::State& state) {
  const std::vector<View> views = taughtViews(kViews);
  while (state.KeepRunning())
    benchmark::DoNotOptimize(orThrow(Model::train(views, usualUnwrapper(), Settings::paper())));
}

void trainByPcaAndLeastSquares(benchmark::State& state) {
  const std::vector<View> views = taughtViews(kUsualViews);
  while (state.KeepRunning()) {
    cv::Mat samples;
    cv::Mat positions;
    for (const View& view : views) {
      samples.push_back(greyOf(view.panorama).reshape(1, 1));
      positions.push_back(cv::Mat(cv::Matx12d(view.place.position.x_m, view.place.position.y_m)));
    }
    samples.convertTo(samples, CV_32F);
    positions.convertTo(positions, CV_32F);
    const cv::PCA pca(samples, cv::noArray(), cv::PCA::DATA_AS_ROW, Settings::paper().eigenvectors);
    cv::Mat projected;
    cv::hconcat(pca.project(samples), cv::Mat::ones(samples.rows, 1, CV_32F), projected);
    cv::Mat weights;
    cv::solve(projected, positions, weights, cv::DECOMP_NORMAL | cv::DECOMP_CHOLESKY);
    benchmark::DoNotOptimize(weights.data);
  }
}

Camera largeMirrorCamera() { return SimulatedCamera::withMirror(MirrorShape::kPolar, {1280, 960}); }

const cv::Mat& largeMirrorImage() {
  static const cv::Mat kImage = SimulatedCamera(largeMirrorCamera(), 1).shoot(sim::Scene::room(5, 4), {{2, 2}});
  return kImage;
}

void unwrapByMap(benchmark::State& state) {
  const Unwrapper unwrapper = orThrow(Unwrapper::of(largeMirrorCamera(), 120));
  const cv::Mat& image = largeMirrorImage();
  while (state.KeepRunning()) benchmark::DoNotOptimize(orThrow(unwrapper.unwrap(image)).data);
}

/// The polar image has a sample for every second pixel of the rim, and sizes that the area resize divides exactly.
void unwrapByWarpPolar(benchmark::State& state) {
  const Mirror mirror = *largeMirrorCamera().mirror;
  const cv::Size size = orThrow(Unwrapper::of(largeMirrorCamera(), 120)).size();
  const int ring_samples = 6 * size.height;
  const cv::Size polar_size(cvRound(ring_samples * mirror.outer_px / (mirror.outer_px - mirror.inner_px)),
                            12 * size.width);
  const cv::Mat& image = largeMirrorImage();
  cv::Mat polar;
  cv::Mat panorama;
  while (state.KeepRunning()) {
    cv::warpPolar(image, polar, polar_size, cv::Point2d(mirror.centre_x_px, mirror.centre_y_px), mirror.outer_px,
                  cv::INTER_LINEAR);
    cv::resize(polar.colRange(polar.cols - ring_samples, polar.cols), panorama, {size.height, size.width}, 0, 0,
               cv::INTER_AREA);
    benchmark::DoNotOptimize(panorama.data);
  }
}

const bench::Case kUnwrapCase("omni.unwrap", unwrapByMap, "warpPolar and resize", unwrapByWarpPolar);
const bench::Case kTrainCase("omni.train", trainPaper<kUsualViews>, "cv::PCA and least squares",
                             trainByPcaAndLeastSquares);
const bench::Case kTrainManyCase("omni.train.10000", trainPaper<10'000>);
const bench::Case kTeachCase("omni.train.robust", teachRobust<kUsualViews>);
const bench::Case kTeachManyCase("omni.train.robust.10000", teachRobust<10'000>);
const bench::Case kLocateCase("omni.locate", locateRobust<kUsualViews>, "image difference", locateByImageDifference);
const bench::Case kLocateManyCase("omni.locate.10000", locateRobust<10'000>);

}  // namespace
}  // namespace cairn::omni
