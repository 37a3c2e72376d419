#include "core/formats/stereo/evaluation.h"

#include <opencv2/core.hpp>
#include <set>

#include "core/common/parallel.h"
#include "core/common/statistics.h"
#include "core/formats/picture.h"
#include "core/formats/stereo/calibration_file.h"
#include "core/formats/stereo/disparity_file.h"
#include "core/formats/stereo/file_names.h"

namespace cairn::stereo {
namespace {

enum Disturbance { kNoise, kDarkness, kShift, kDisturbanceCount };

struct Score {
  int scenes = 1;
  /// One for each landmark asked for, except those without truth. A slot that stayed empty is infinitely wrong.
  std::vector<double> errors;
  size_t landmarks = 0;
  size_t regions = 0;
  std::array<size_t, kDisturbanceCount> found_again{};
  std::string refusal;
};

std::optional<TruthFiles> sceneIn(const Path& folder) {
  std::vector<Path> files = filesIn(folder);
  std::erase_if(files, isFolder);
  const auto named = [&](std::initializer_list<std::string_view> stems) {
    for (const std::string_view stem : stems) {
      const auto found = std::ranges::find(files, Path(stem), [](const Path& file) { return file.stem(); });
      if (found != files.end()) return *found;
    }
    return Path();
  };
  const TruthFiles scene{folder.string(), named({"left", "im0", "view1"}), named({"right", "im1", "view5"}),
                         named({"disp", "disp0GT", "disp0", "disp1"}), named({"calib"})};
  return scene.left.empty() || scene.right.empty() || scene.truth.empty() ? std::nullopt : std::optional(scene);
}

cv::Mat disturbed(const cv::Mat& picture, Disturbance disturbance, cv::RNG& random) {
  cv::Mat1f levels(1, 256);
  for (int i = 0; i < levels.cols; ++i)
    levels(i) = static_cast<float>(disturbance == kDarkness ? 0.6 * 255 * std::pow(i / 255.0, 1.2) : i);
  cv::Mat changed;
  cv::LUT(picture, levels, changed);
  cv::Mat noise(changed.size(), changed.type());
  random.fill(noise, cv::RNG::NORMAL, cv::Scalar::all(0), cv::Scalar::all(disturbance == kNoise ? 5 : 2));
  cv::Mat bytes;
  cv::add(changed, noise, bytes, cv::noArray(), CV_8U);
  return bytes;
}

size_t countFoundAgain(Detector& detector, const PicturePair& pictures, const std::vector<Landmark>& before,
                       Disturbance disturbance, cv::RNG& random) {
  cv::Rect view({}, pictures.left.size());
  const double tolerance_px = spacingPx(view.width, view.height, {}) / 5;
  const auto margin = [&] { return cv::Point{random.uniform(3, 11), random.uniform(3, 11)}; };
  if (disturbance == kShift) view = cv::Rect{margin(), view.br() - margin()};
  const auto after =
      detector.detect(disturbance == kShift ? PicturePair{pictures.left(view), pictures.right(view)}
                                            : PicturePair{disturbed(pictures.left, disturbance, random),
                                                          disturbed(pictures.right, disturbance, random)});
  return static_cast<size_t>(std::ranges::count_if(before, [&](const Landmark& old) {
    return after && std::ranges::any_of(*after, [&](const Landmark& now) {
             return std::hypot(now.pixel.x + view.x - old.pixel.x, now.pixel.y + view.y - old.pixel.y,
                               now.match.disparity_px - old.match.disparity_px) <= tolerance_px;
           });
  }));
}

Score scorePictures(const PicturePair& pictures, const cv::Mat& truth, const StereoRig& rig, const Settings& settings,
                    int trials, uint64_t seed) {
  Detector detector(settings, rig.farthest_px);
  Score score;
  if (const auto found = detector.detect(pictures); !found) score.refusal = found.error().what();
  const std::vector<Landmark> landmarks = detector.landmarks();
  score.landmarks = landmarks.size();
  score.errors.assign(static_cast<size_t>(settings.count) - landmarks.size(), std::numeric_limits<double>::infinity());
  std::set<std::pair<int, int>> regions;
  for (const Landmark& landmark : landmarks) {
    const double error = truth.empty() ? std::nan("") : distanceError(landmark, truth, rig.offset_px);
    if (!std::isnan(error)) score.errors.push_back(error);
    if (error <= 0.05)
      regions.emplace(static_cast<int>(4 * landmark.pixel.x / truth.cols),
                      static_cast<int>(4 * landmark.pixel.y / truth.rows));
  }
  score.regions = regions.size();
  cv::RNG random(seed);
  for (int trial = 0; trial < trials; ++trial) {
    for (const Disturbance kind : {kNoise, kDarkness, kShift})
      score.found_again[kind] += countFoundAgain(detector, pictures, landmarks, kind, random);
  }
  return score;
}

Score scoreScene(const TruthFiles& files, const Settings& settings, const EvaluationOptions& options, uint64_t seed) {
  const PicturePair pictures{orThrow(loadPicture(files.left)), orThrow(loadPicture(files.right))};
  const cv::Mat truth = orThrow(loadDisparities(files.truth, options.levels_per_px));
  StereoRig rig;
  if (!files.calibration.empty()) rig = orThrow(loadCalibration(files.calibration));
  orThrow(guarded([&] {
            checkPictures(pictures);
            if (truth.size() != pictures.left.size())
              throw Error("the truth is {} x {}, unlike the pictures", truth.cols, truth.rows);
            if (!rig.size.empty()) rig.raw.reset();
            if (rig.needsRectifying(truth.size()))
              throw Error("its calibration is for pictures that are not yet rectified");
          }),
          files.name);

  return scorePictures(pictures, truth, rig, settings, options.trials, seed);
}

Table::Row scoreRow(const std::string& name, const Score& score, int slots) {
  const auto share = [](auto part, auto whole) {
    return rounded(static_cast<double>(part) / static_cast<double>(whole), 3);
  };
  const auto within = [&](double bound) {
    return share(std::ranges::count_if(score.errors, [&](double error) { return error <= bound; }),
                 score.errors.size());
  };
  std::vector<double> measured = score.errors;
  std::erase_if(measured, [](double error) { return std::isinf(error); });
  Table::Row row = {name,
                    score.landmarks,
                    measured.size(),
                    within(0.1),
                    within(0.05),
                    within(0.01),
                    rounded(100 * quantile(measured, 0.5), 3),
                    share(score.regions, score.scenes)};
  for (const size_t count : score.found_again) row.emplace_back(share(count, slots * score.scenes));
  row.emplace_back(score.refusal);
  return row;
}

}  // namespace

PairScore scorePair(const PicturePair& pictures, const cv::Mat& truth, const StereoRig& rig, const Settings& settings) {
  const Score score = scorePictures(pictures, truth, rig, settings, 1, 1);
  const auto accurate = std::ranges::count_if(score.errors, [](double error) { return error <= 0.05; });
  const size_t found_again = score.found_again[kNoise] + score.found_again[kDarkness] + score.found_again[kShift];
  return {truth.empty() ? std::nan("") : static_cast<double>(accurate) / static_cast<double>(score.errors.size()),
          static_cast<double>(found_again) / (3.0 * settings.count)};
}

Path truthBeside(const Path& left) {
  const auto scene = sceneIn(left.parent_path());
  return scene && scene->left == left ? scene->truth : Path();
}

Result<std::vector<TruthFiles>> findScenes(const Path& folder) {
  return guarded([&] {
    if (const auto scene = sceneIn(folder)) return std::vector{*scene};
    std::vector<TruthFiles> scenes;
    for (const Path& inner : filesIn(folder)) {
      if (const auto scene = isFolder(inner) ? sceneIn(inner) : std::nullopt) scenes.push_back(*scene);
    }
    if (scenes.empty())
      throw Error("{}: neither it nor its subfolders hold files named left, right and disp, or im0, im1 and disp0",
                  folder.string());
    return scenes;
  });
}

double distanceError(const Landmark& landmark, const cv::Mat& truth, double offset_px) {
  constexpr int kReachPx = 2;
  constexpr double kDepthEdgePx = 2;
  const cv::Point at(cvRound(landmark.pixel.x), cvRound(landmark.pixel.y));
  const cv::Rect around =
      cv::Rect(at.x - kReachPx, at.y - kReachPx, 2 * kReachPx + 1, 2 * kReachPx + 1) & cv::Rect({}, truth.size());
  const cv::Mat1f window = truth(around);
  const std::vector<double> near(window.begin(), window.end());
  const Summary known = summarise(near);
  if (known.count == 0) return std::nan("");
  const double measured = landmark.match.disparity_px;
  const double own = truth.at<float>(at);
  double miss_px = std::abs(measured - (std::isnan(own) ? quantile(near, 0.5) : own));
  if (known.most - known.least > kDepthEdgePx)
    miss_px = std::min({miss_px, std::abs(measured - known.least), std::abs(measured - known.most)});
  return miss_px / (measured + offset_px);
}

Result<Table> evaluate(const std::vector<TruthFiles>& scenes, const Settings& settings,
                       const EvaluationOptions& options, const Progress& progress) {
  return guarded([&] {
    const auto scores = parallelMap(scenes.size(), progress, [&](size_t i, const Progress&) {
      return scoreScene(scenes[i], settings, options, options.seed * 1'000'003 + i);
    });
    Score total{.scenes = static_cast<int>(scenes.size())};
    std::vector<Table::Row> rows;
    for (size_t i = 0; i < scores.size(); ++i) {
      rows.push_back(scoreRow(scenes[i].name, scores[i], settings.count * options.trials));
      total.errors.insert(total.errors.end(), scores[i].errors.begin(), scores[i].errors.end());
      total.landmarks += scores[i].landmarks;
      total.regions += scores[i].regions;
      for (size_t kind = 0; kind < kDisturbanceCount; ++kind) total.found_again[kind] += scores[i].found_again[kind];
    }
    rows.push_back(scoreRow("all", total, settings.count * options.trials));
    return Table::of({"scene", "landmarks", "with_truth", "within_10pc", "within_5pc", "within_1pc", "median_error_pc",
                      "regions", "again_noisy", "again_dark", "again_shifted", "refused"},
                     rows);
  });
}

}  // namespace cairn::stereo
