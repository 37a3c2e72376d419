#include <QByteArray>
#include <map>
#include <opencv2/imgproc.hpp>

#include "core/common/parallel.h"
#include "core/common/random.h"
#include "core/omni/camera/simulated_camera.h"
#include "core/omni/kernels/rows.h"
#include "core/omni/model.h"
#include "core/omni/subspace/features.h"
#include "core/omni/subspace/projections.h"
#include "tests/bench/bench.h"
#include "tests/bench/one_thread.h"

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
  if (error_m > kViewSpacingM * static_cast<double>(asked.size())) state.SkipWithError("the places are wrong");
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

/// The spectrum of each row of the grey picture, less its mean.
cv::Mat rowSpectra(const cv::Mat& panorama) {
  cv::Mat1f grey;
  greyOf(panorama).convertTo(grey, CV_32F);
  cv::Mat spectra;
  cv::dft(grey - cv::mean(grey), spectra, cv::DFT_ROWS | cv::DFT_COMPLEX_OUTPUT);
  return spectra;
}

/// The least squared difference over all views and turns. For each frequency, one product of a matrix with a vector
/// sums the cross spectra over the rows; one inverse FFT a view then gives all its turns.
void locateByFourierDifferences(benchmark::State& state) {
  const bench::OneThread one_thread;
  const std::vector<View> views = taughtViews(kUsualViews);
  const int count = static_cast<int>(views.size());
  const auto [width, height] = views[0].panorama.size();
  // By frequency, then row with its real and imaginary part, then view.
  std::vector<cv::Mat1f> memory;
  for (int k = 0; k <= width / 2; ++k) memory.emplace_back(2 * height, count);
  cv::Mat1f energies(count, 1);
  for (int view = 0; view < count; ++view) {
    const cv::Mat2f spectra = rowSpectra(views[static_cast<size_t>(view)].panorama);
    energies(view) = static_cast<float>(cv::norm(spectra, cv::NORM_L2SQR));
    for (int k = 0; k <= width / 2; ++k)
      spectra.col(k).clone().reshape(1, 2 * height).copyTo(memory[static_cast<size_t>(k)].col(view));
  }
  cv::Mat1f packed(width + 2, count);
  cv::Mat1f by_view;
  cv::Mat1f products;
  cv::Mat1f best;
  std::array<std::vector<ScaledRow>, 2> terms;
  timeLocating(state, kUsualViews, [&](const cv::Mat& panorama) {
    const cv::Mat2f seen = rowSpectra(panorama);
    for (int k = 0; k <= width / 2; ++k) {
      const cv::Mat1f& taught = memory[static_cast<size_t>(k)];
      for (auto& part : terms) part.clear();
      for (int y = 0; y < height; ++y) {
        terms[0].insert(terms[0].end(), {{taught[2 * y], seen(y, k)[0]}, {taught[2 * y + 1], seen(y, k)[1]}});
        terms[1].insert(terms[1].end(), {{taught[2 * y], seen(y, k)[1]}, {taught[2 * y + 1], -seen(y, k)[0]}});
      }
      // OpenCV's packed order, which has no imaginary part at the lowest and the highest frequency.
      sumRows(terms[0], {packed[std::max(2 * k - 1, 0)], views.size()});
      if (k > 0) sumRows(terms[1], {packed[2 * k], views.size()});
    }
    cv::transpose(packed.rowRange(0, width), by_view);
    cv::idft(by_view, products, cv::DFT_ROWS | cv::DFT_REAL_OUTPUT);
    cv::reduce(products, best, 1, cv::REDUCE_MAX);
    cv::Point nearest;
    cv::minMaxLoc(energies - 2 * best, nullptr, nullptr, &nearest);
    return views[static_cast<size_t>(nearest.y)].place.position;
  });
}

template <size_t kViews>
void trainInSituations(benchmark::State& state) {
  const std::vector<View> views = taughtViews(kViews);
  Settings settings = Settings::paper();
  settings.grouping = Grouping::kOverlap;
  settings.recognition = Recognition::kManifold;
  while (state.KeepRunning()) benchmark::DoNotOptimize(orThrow(Model::train(views, usualUnwrapper(), settings)));
}

struct TrainingSet {
  cv::Mat1f samples;
  cv::Mat1d positions;

  TrainingSet() {
    for (const View& view : taughtViews(kUsualViews)) {
      samples.push_back(cv::Mat1f(cv::Mat(featuresOf(view.panorama, {Feature::kIntensity})).reshape(1, 1)));
      positions.push_back(cv::Mat1d(cv::Matx12d(view.place.position.x_m, view.place.position.y_m)));
    }
  }
  [[nodiscard]] Regression trained() const {
    return Regression::through(eigenspaceOf(samples, Settings::paper().eigenvectors), samples, positions);
  }
};

void trainByPca(benchmark::State& state) {
  const TrainingSet set;
  while (state.KeepRunning()) benchmark::DoNotOptimize(set.trained().mean_target.data);
}

/// The script gets a row for each image: its features, its position, and the position that Cairn fits.
void trainByPcaInNumpy(benchmark::State& state) {
  const TrainingSet set;
  const Regression ours = set.trained();
  cv::Mat1d fitted;
  for (int i = 0; i < set.samples.rows; ++i) fitted.push_back(ours.of(set.samples.row(i)));
  cv::Mat table;
  cv::hconcat(std::vector<cv::Mat>{set.samples, cv::Mat1f(set.positions), cv::Mat1f(fitted)}, table);
  const Path file = bench::scratchFolder() / "training.bin";
  orThrow(writeFile(file, {table.ptr<char>(), table.total() * sizeof(float)}));
  qputenv("OPENBLAS_NUM_THREADS", "1");
  bench::timeScript(state, "omni/train_peer.py",
                    {file.string(), std::to_string(table.rows), std::to_string(Settings::paper().eigenvectors)});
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

/// The map is made beforehand, in OpenCV's fast fixed-point form, with 4 x 4 samples for each pixel of the panorama.
void unwrapByRemap(benchmark::State& state) {
  constexpr int kSamples = 4;
  const bench::OneThread one_thread;
  const Unwrapper unwrapper = orThrow(Unwrapper::of(largeMirrorCamera(), 120));
  const Optics optics(*largeMirrorCamera().mirror);
  const Band band = unwrapper.band();
  cv::Mat2f places(unwrapper.size() * kSamples);
  for (int y = 0; y < places.rows; ++y) {
    const double radius_px = optics.radiusAt(std::lerp(band.top_rad, band.bottom_rad, (y + 0.5) / places.rows));
    for (int x = 0; x < places.cols; ++x)
      places(y, x) = cv::Point2f(optics.pixelAt(bearingOfColumn(x, places.cols), radius_px));
  }
  cv::Mat whole;
  cv::Mat fractions;
  cv::convertMaps(places, cv::noArray(), whole, fractions, CV_16SC2);
  const cv::Mat& image = largeMirrorImage();
  cv::Mat samples;
  cv::Mat panorama;
  while (state.KeepRunning()) {
    cv::remap(image, samples, whole, fractions, cv::INTER_LINEAR);
    cv::resize(samples, panorama, unwrapper.size(), 0, 0, cv::INTER_AREA);
  }
  const double miss = cv::norm(panorama, orThrow(unwrapper.unwrap(image)), cv::NORM_L1);
  if (miss > 3.0 * static_cast<double>(panorama.total() * panorama.elemSize()))
    state.SkipWithError("the panoramas differ by more than three grey levels");
}

const bench::Case kUnwrapCase("omni.unwrap", unwrapByMap, "cv::remap", unwrapByRemap);
const bench::Case kTrainCase("omni.train", trainByPca, "NumPy on OpenBLAS", trainByPcaInNumpy);
const bench::Case kTrainPaperCase("omni.train.situations", trainInSituations<kUsualViews>);
const bench::Case kTrainManyCase("omni.train.situations.10000", trainInSituations<10'000>);
const bench::Case kTeachCase("omni.train.robust", teachRobust<kUsualViews>);
const bench::Case kTeachManyCase("omni.train.robust.10000", teachRobust<10'000>);
const bench::Case kLocateCase("omni.locate", locateRobust<kUsualViews>, "image differences by FFT",
                              locateByFourierDifferences);
const bench::Case kLocateManyCase("omni.locate.10000", locateRobust<10'000>);

}  // namespace
}  // namespace cairn::omni
