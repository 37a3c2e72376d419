#include "app/experiments/omni/experiment.h"

#include "app/experiments/omni/simulated_sets.h"
#include "core/formats/omni/evaluation.h"
#include "core/formats/omni/teaching.h"
#include "core/omni/subspace/ranking.h"

namespace cairn::omni {
namespace {

struct Variant {
  std::string name;
  Settings settings;
};

/// One ORF on the whole panorama, as in the paper's corridor.
Settings wholeImage(Method method = Method::kOrf) {
  Settings settings = Settings::paper();
  settings.method = method;
  settings.features = "intensity";
  settings.sectors = 1;
  settings.sector_deg = 360;
  return settings;
}

/// What the paper leaves as future work: situations that are cut where the features overlap.
Settings automaticSituations() {
  Settings settings = Settings::paper();
  settings.grouping = Grouping::kOverlap;
  settings.recognition = Recognition::kManifold;
  return settings;
}

class Experiment {
 public:
  Experiment(Path folder, uint64_t seed) : folder_(std::move(folder)), seed_(seed) {}

  void runCorridor(const std::string& size_name, cv::Size image_size, int paper_width_px, const Progress& progress) {
    const Shoot shoot = Shoot::corridor(seed_, image_size);
    ImageSet set = shoot.takeInto(folder_ / ("corridor-" + size_name), progress);
    std::vector<Variant> variants{
        {"orf", wholeImage()}, {"paper", Settings::paper()}, {"automatic-situations", automaticSituations()}};
    // An ORF is one vector for each coordinate. With as many eigenvectors as images, PCA would give the same answer.
    for (const int eigenvectors : {1, 2, 3}) {
      variants.push_back({fmt::format("pca-{}", eigenvectors), wholeImage(Method::kPca)});
      variants.back().settings.eigenvectors = eigenvectors;
    }
    for (Variant& variant : variants) variant.settings.width_px = paper_width_px;
    variants.push_back({"robust", {}});
    for (const size_t step : {5, 10}) {
      std::vector<bool> beyond(set.size());
      std::vector<bool> between(set.size());
      for (size_t i = 0; i < set.size(); ++i) {
        beyond[i] = i < kFirstTaught || i > kLastTaught;
        set.taught[i] = !beyond[i] && (i - kFirstTaught) % step == 0;
        between[i] = !beyond[i] && !set.taught[i];
      }
      for (const Variant& variant : variants) {
        progress.report(1);
        const std::string condition = fmt::format("{} size, every {}th", size_name, step);
        const Estimates estimates = run(set, shoot.camera, variant, fmt::format("{}-every-{}", variant.name, step));
        add("corridor", condition + ", interpolation", variant.name, Score::of(estimates, set.places, between));
        add("corridor", condition + ", extrapolation", variant.name, Score::of(estimates, set.places, beyond));
      }
    }
  }

  void runSectors(const Progress& progress) {
    Shoot shoot = Shoot::corridor(seed_, {320, 240});
    for (size_t i = 0; i < shoot.taught.size(); ++i) {
      if (!shoot.taught[i]) shoot.bystander_images.push_back(i);
    }
    const ImageSet set = shoot.takeInto(folder_ / "corridor-blocked", progress);
    std::vector<bool> between(set.size());
    for (size_t i = kFirstTaught; i < kLastTaught; ++i) between[i] = !set.taught[i];
    Settings keeping = Settings::paper();
    keeping.blocked_ratio = 100;
    for (const Variant& variant : {Variant{"orf", wholeImage()},
                                   {"paper-keeping-all-sectors", keeping},
                                   {"paper", Settings::paper()},
                                   {"robust", {}}}) {
      add("sectors", "a person beside the robot", variant.name,
          Score::of(run(set, shoot.camera, variant, variant.name), set.places, between));
    }
  }

  void rankCorridorFeatures(const Progress& progress) {
    const ImageSet set = orThrow(loadImageSet(folder_ / "corridor-small"));
    const Camera camera = cameraOf(set.files, CameraHint::besides(set.path));
    const auto views = viewsOf(set, orThrow(Unwrapper::of(camera, Settings().width_px)));
    std::vector<Table::Row> rows;
    for (const RankedFeature& feature :
         orThrow(rankFeatures(views, usualFeatureChoices(), Settings::paper(), progress))) {
      rows.push_back({feature.name, rounded(feature.overlap.total(), 4), "simulated"});
    }
    save("features.csv", Table::of({"features", "overlap", "source"}, rows));
  }

  void runDollsHouse(const Progress& progress) {
    const Shoot shoot = Shoot::dollsHouse(seed_);
    const ImageSet set = shoot.takeInto(folder_ / "dolls-house", progress);
    const std::vector<bool> tested = inverted(set.taught);
    for (const Variant& variant : {Variant{"paper", Settings::paper()}, {"robust", {}}}) {
      add("doll's house", "four walls, every 4th", variant.name,
          Score::of(run(set, shoot.camera, variant, variant.name), set.places, tested));
    }
    const Model paper = teach(set, shoot.camera, Settings::paper());
    const auto panoramas = unwrapAll(set.files, paper.unwrapper());
    std::vector<Table::Row> rows;
    const auto recognise = [&](const char* name, Recognition recognition, int eigenvectors) {
      Settings settings = paper.settings();
      settings.recognition = recognition;
      settings.eigenvectors = eigenvectors;
      const Estimates estimates = locateAll(orThrow(paper.retuned(settings)), panoramas);
      double right = 0;
      for (size_t i = 0; i < set.size(); ++i)
        right += tested[i] && orThrow(estimates[i]).situation == set.places[i].situation ? 1 : 0;
      rows.push_back(
          {name, eigenvectors, rounded(right / static_cast<double>(std::ranges::count(tested, true)), 3), "simulated"});
    };
    for (const int eigenvectors : {1, 2, 3, 6, 12}) recognise("manifold", Recognition::kManifold, eigenvectors);
    recognise("variance", Recognition::kVariance, paper.settings().eigenvectors);
    recognise("residual", Recognition::kResidual, paper.settings().eigenvectors);
    save("situations.csv", Table::of({"recognition", "eigenvectors", "share_right", "source"}, rows));
  }

  void runGrid(const Progress& progress) {
    const Shoot shoot = Shoot::grid(seed_);
    const ImageSet set = shoot.takeInto(folder_ / "grid", progress);
    const std::vector<bool> tested = inverted(set.taught);
    for (const Variant& variant : {Variant{"paper", Settings::paper()}, {"robust", {}}}) {
      add("grid", "45 cm, random headings", variant.name,
          Score::of(run(set, shoot.camera, variant, variant.name), set.places, tested));
    }
    ImageSet unoriented = set;
    for (Viewpoint& place : unoriented.places) place.heading_rad.reset();
    add("grid", "45 cm, random headings that are not given", "robust",
        Score::of(run(unoriented, shoot.camera, {"robust", {}}, "robust-without-headings"), set.places, tested));
  }

  Table finish() {
    Table summary = Table::of(Score::columnsAfter({"source", "experiment", "condition", "method"}), rows_);
    save("summary.csv", summary);
    return summary;
  }

 private:
  /// Images 6 and 46, as the paper counts them.
  static constexpr size_t kFirstTaught = 5;
  static constexpr size_t kLastTaught = 45;

  /// Leaves the model and each image's estimate beside the set.
  static Estimates run(const ImageSet& set, const Camera& camera, const Variant& variant, const std::string& stem) {
    const Model model = teach(set, camera, variant.settings);
    Estimates estimates = locateAll(model, set.files);
    orThrow(model.save(set.path.parent_path() / (stem + ".model")));
    orThrow(writeFile(set.path.parent_path() / (stem + "-estimates.csv"), toCsv(comparisonTable(set, estimates))));
    return estimates;
  }

  void add(const char* experiment, const std::string& condition, const std::string& method, const Score& score) {
    rows_.push_back(score.cellsAfter({"simulated", experiment, condition, method}));
  }

  void save(const std::string& name, const Table& table) const { orThrow(writeFile(folder_ / name, toCsv(table))); }

  Path folder_;
  uint64_t seed_;
  std::vector<Table::Row> rows_;
};

}  // namespace

Result<Table> runExperiment(const Path& folder, uint64_t seed, const Progress& progress) {
  return guarded([&] {
    constexpr size_t kSteps = 6;
    Experiment experiment(folder, seed);
    experiment.runCorridor("full", {612, 384}, 720, progress.step(0, kSteps));
    experiment.runCorridor("small", {128, 96}, 120, progress.step(1, kSteps));
    experiment.rankCorridorFeatures(progress.step(2, kSteps));
    experiment.runSectors(progress.step(3, kSteps));
    experiment.runDollsHouse(progress.step(4, kSteps));
    experiment.runGrid(progress.step(5, kSteps));
    return experiment.finish();
  });
}

}  // namespace cairn::omni
