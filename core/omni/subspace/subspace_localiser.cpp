#include "core/omni/subspace/subspace_localiser.h"

#include <numeric>
#include <opencv2/core.hpp>
#include <opencv2/core/hal/hal.hpp>

#include "core/common/parallel.h"
#include "core/common/statistics.h"

namespace cairn::omni {
namespace {

/// Projections that serve as features are learned from about this many images, as an ORF costs their cube.
constexpr size_t kMostProjectedViews = 1000;
constexpr size_t kLargestSituation = 3000;
/// A place is unknown if its situation leaves more of the image unexplained than this many steps between neighbours.
constexpr double kUnknownSteps = 0.55;

/// The paper's pairs of sectors; with a single sector, that one.
std::vector<std::vector<size_t>> pseudoSegments(size_t sectors) {
  std::vector<std::vector<size_t>> segments;
  for (size_t second = 1; second < sectors; ++second) {
    for (size_t first = 0; first < second; ++first) segments.push_back({first, second});
  }
  return sectors == 1 ? decltype(segments){{0}} : segments;
}

cv::Mat1f rowsOf(const cv::Mat1f& matrix, const std::vector<size_t>& rows) {
  cv::Mat1f chosen;
  chosen.reserve(rows.size());
  for (const size_t row : rows) chosen.push_back(cv::Mat1f(matrix.row(static_cast<int>(row))));
  return chosen;
}

cv::Mat1f sideBySide(const std::vector<cv::Mat1f>& by_sector, const std::vector<size_t>& segment) {
  cv::Mat1f joined = by_sector[segment.front()];
  if (segment.size() > 1) cv::hconcat(by_sector[segment.front()], by_sector[segment.back()], joined);
  return joined;
}

/// The squared distance from a point to the straight piece of a manifold between two taught images.
double distanceToPiece(const std::vector<cv::Mat1d>& point, const std::vector<cv::Mat1d>& projected, Link piece,
                       const std::vector<bool>& open) {
  double offset = 0;
  double along = 0;
  double span = 1e-30;
  for (size_t sector = 0; sector < open.size(); ++sector) {
    for (int k = 0; open[sector] && k < projected[sector].cols; ++k) {
      const double from = projected[sector](static_cast<int>(piece.from), k);
      const double step = projected[sector](static_cast<int>(piece.to), k) - from;
      offset += (point[sector](k) - from) * (point[sector](k) - from);
      along += (point[sector](k) - from) * step;
      span += step * step;
    }
  }
  const double share = std::clamp(along / span, 0.0, 1.0);
  return std::max(0.0, offset - 2 * share * along + share * share * span);
}

}  // namespace

SubspaceLocaliser::SubspaceLocaliser(std::span<const View> views, const Settings& settings, const Progress& progress)
    : settings_(settings),
      size_(views[0].panorama.size()),
      features_(parseFeatures(settings.features)),
      sectors_(layOutSectors(settings, size_.width)),
      segments_(pseudoSegments(sectors_.size())) {
  for (const View& view : views) places_.push_back(view.place);
  for (const Sector& sector : sectors_)
    describers_.emplace_back(features_, sector, views, views.size() / kMostProjectedViews + 1, settings,
                             progress.step(0, 4));
  for (const cv::Mat1f& first : describe(views[0].panorama))
    taught_.emplace_back(static_cast<int>(views.size()), first.cols);
  parallelFor(views.size(), progress.step(0, 4), [&](size_t i, const Progress&) {
    const BySector seen = describe(views[i].panorama);
    for (size_t sector = 0; sector < seen.size(); ++sector)
      seen[sector].copyTo(taught_[sector].row(static_cast<int>(i)));
  });
  const Mesh mesh = Mesh::of(positionsOf(places_));
  links_of_view_ = mesh.linksByPlace(views.size());
  // A histogram of the whole circle is the same at every heading.
  if (sectors_.size() > 1 || features_ != std::vector{Feature::kHistogram}) heading_check_.emplace(views, mesh);
  const auto between = [this](size_t one, size_t other) { return SubspaceLocaliser::distance(one, other); };
  situations_ = Situations::of(places_, mesh, between, settings, progress.step(1, 4));
  if (const size_t most = std::ranges::max(situations_.members, {}, &std::vector<size_t>::size).size();
      most > kLargestSituation) {
    throw Error("a situation of {} images is more than the limit of {}; let it be cut into several", most,
                kLargestSituation);
  }
  models_ = parallelMap(situations_.members.size(), progress.step(2, 4),
                        [&](size_t i, const Progress& own) { return learn(situations_.members[i], mesh, own); });
  if (settings.recognition == Recognition::kManifold && models_.size() > 1) learnGlobalEigenspaces(progress.step(3, 4));
}

SubspaceLocaliser::BySector SubspaceLocaliser::describe(const cv::Mat& panorama) const {
  BySector described;
  for (const Describer& describer : describers_) described.push_back(describer.of(panorama));
  return described;
}

double SubspaceLocaliser::distance(size_t one, size_t other) const {
  double sum = 0;
  for (const cv::Mat1f& rows : taught_) {
    sum += cv::hal::normL2Sqr_(rows[static_cast<int>(one)], rows[static_cast<int>(other)], rows.cols);
  }
  return std::sqrt(sum);
}

SubspaceLocaliser::LocalModel SubspaceLocaliser::learn(const std::vector<size_t>& members, const Mesh& mesh,
                                                       const Progress& progress) const {
  LocalModel model;
  cv::Mat1d targets(static_cast<int>(members.size()), 2);
  for (int i = 0; i < targets.rows; ++i) {
    const size_t view = members[static_cast<size_t>(i)];
    targets(i, 0) = places_[view].position.x_m;
    targets(i, 1) = places_[view].position.y_m;
    for (const size_t index : links_of_view_[view]) {
      const Link link = mesh.links[index];
      if (link.from == view && std::ranges::binary_search(members, link.to)) model.manifold.push_back(link);
    }
  }
  if (model.manifold.empty()) model.manifold.push_back({members.front(), members.back()});
  for (const Link link : model.manifold) model.step += std::pow(SubspaceLocaliser::distance(link.from, link.to), 2);
  model.step /= static_cast<double>(model.manifold.size());

  BySector own;
  for (const cv::Mat1f& rows : taught_) {
    own.push_back(rowsOf(rows, members));
    model.eigenspaces.push_back(eigenspaceOf(own.back(), settings_.eigenvectors));
  }
  for (const std::vector<size_t>& segment : segments_) {
    progress.report(static_cast<double>(model.regressions.size()) / static_cast<double>(segments_.size()));
    const cv::Mat1f samples = sideBySide(own, segment);
    const Projection features = settings_.method == Method::kPca ? eigenspaceOf(samples, settings_.eigenvectors)
                                                                 : orfOf(samples, targets, settings_, progress);
    model.regressions.push_back(Regression::through(features, samples, targets));
  }
  // Leaving an image out doubles the spacing, which about triples the error on real routes.
  if (targets.rows > 1) {
    model.sigma_m =
        0.35 * cv::norm(leaveOneOutMisses(sideBySide(own, segments_[0]), targets)) / std::sqrt(targets.rows);
  }
  return model;
}

void SubspaceLocaliser::learnGlobalEigenspaces(const Progress& progress) {
  global_ = parallelMap(taught_.size(), progress, [&](size_t sector, const Progress& own) {
    return eigenspaceOf(taught_[sector], settings_.eigenvectors, own);
  });
  for (size_t sector = 0; sector < taught_.size(); ++sector) projected_.push_back(global_[sector].of(taught_[sector]));
}

/// A vote cannot find the blocked sector, since it spoils all pseudo-segments but one. Its image residual can.
SubspaceLocaliser::Open SubspaceLocaliser::openSectors(const cv::Mat1d& residuals) const {
  Open open(sectors_.size(), true);
  if (open.size() < 3) return open;
  std::vector<double> least;
  for (int row = 0; row < residuals.rows; ++row) {
    const std::vector<double> own = residuals.row(row);
    const auto without_worst = [](const std::vector<double>& all) {
      return std::reduce(all.begin(), all.end()) - std::ranges::max(all);
    };
    if (least.empty() || without_worst(own) < without_worst(least)) least = own;
  }
  const auto worst = std::ranges::max_element(least);
  const double highest = std::exchange(*worst, 0.0);
  const auto index = static_cast<size_t>(worst - least.begin());
  constexpr double kRounding = 1e-3;
  open[index] = highest <= settings_.blocked_ratio * std::ranges::max(least) + kRounding;
  return open;
}

SubspaceLocaliser::Vote SubspaceLocaliser::vote(const LocalModel& model, const BySector& seen, const Open& open) const {
  std::vector<Point> positions;
  for (size_t i = 0; i < segments_.size(); ++i) {
    if (!open[segments_[i].front()] || !open[segments_[i].back()]) continue;
    const cv::Mat1d position = model.regressions[i].of(sideBySide(seen, segments_[i]));
    positions.push_back({position(0), position(1)});
  }
  const double share = 1 / static_cast<double>(positions.size());
  Vote vote{share * std::reduce(positions.begin(), positions.end(), Point(), [](Point a, Point b) { return a + b; })};
  for (const Point position : positions)
    vote.variance_m2 += share * dot(position - vote.position, position - vote.position);
  return vote;
}

std::vector<double> SubspaceLocaliser::misfits(const std::vector<size_t>& candidates, const BySector& seen,
                                               const cv::Mat1d& residuals, const Open& open) const {
  std::vector<cv::Mat1d> point;
  for (size_t sector = 0; sector < global_.size(); ++sector) point.push_back(global_[sector].of(seen[sector]));
  // A single pseudo-segment has no variance, and the residual then decides.
  const bool by_variance = settings_.recognition == Recognition::kVariance && std::ranges::count(open, true) > 2;
  std::vector<double> misfits;
  for (const size_t situation : candidates) {
    const LocalModel& model = models_[situation];
    double misfit = 0;
    if (!point.empty()) {
      misfit = std::numeric_limits<double>::infinity();
      for (const Link piece : model.manifold)
        misfit = std::min(misfit, distanceToPiece(point, projected_, piece, open));
    } else if (by_variance) {
      misfit = vote(model, seen, open).variance_m2;
    } else {
      for (size_t sector = 0; sector < open.size(); ++sector) {
        misfit += open[sector] ? residuals(static_cast<int>(misfits.size()), static_cast<int>(sector)) : 0;
      }
    }
    misfits.push_back(misfit);
  }
  return misfits;
}

Estimate SubspaceLocaliser::locate(const cv::Mat& panorama, const std::optional<Vicinity>& vicinity) const {
  const BySector seen = describe(panorama);
  std::vector<size_t> candidates(models_.size());
  std::iota(candidates.begin(), candidates.end(), 0);
  const auto is_far = [&](size_t situation) {
    return std::ranges::none_of(situations_.members[situation],
                                [&](size_t view) { return vicinity->holds(places_[view].position); });
  };
  if (vicinity && !std::ranges::all_of(candidates, is_far)) std::erase_if(candidates, is_far);

  cv::Mat1d residuals(static_cast<int>(candidates.size()), static_cast<int>(seen.size()));
  auto residual = residuals.begin();
  for (const size_t situation : candidates) {
    for (size_t sector = 0; sector < seen.size(); ++sector)
      *residual++ = models_[situation].eigenspaces[sector].residualOf(seen[sector]);
  }
  const Open open = openSectors(residuals);
  const std::vector<double> misfit = misfits(candidates, seen, residuals, open);
  const auto best = static_cast<size_t>(std::ranges::min_element(misfit) - misfit.begin());
  const LocalModel& model = models_[candidates[best]];
  const std::vector<size_t>& members = situations_.members[candidates[best]];

  const Vote own = vote(model, seen, open);
  Point pull;
  double total = 1;
  for (size_t i = 0; i < candidates.size() && settings_.softness > 0; ++i) {
    const std::vector<size_t>& others = situations_.members[candidates[i]];
    if (i == best || std::ranges::find_first_of(others, members) == others.end()) continue;
    const double weight = std::exp(-(misfit[i] - misfit[best]) / (settings_.softness * misfit[best] + 1e-12));
    pull = pull + weight * (vote(models_[candidates[i]], seen, open).position - own.position);
    total += weight;
  }
  const Point position = own.position + (1 / total) * pull;

  Estimate estimate{.sigma_m = std::sqrt(model.sigma_m * model.sigma_m + own.variance_m2),
                    .situation = situations_.labels[candidates[best]],
                    .nearest_view = std::ranges::min(
                        members, {}, [&](size_t view) { return length(places_[view].position - position); }),
                    .sectors = sectors_};
  estimate.pose = {position, places_[estimate.nearest_view].heading_rad.value_or(0)};
  std::vector<double> unexplained;
  for (size_t sector = 0; sector < open.size(); ++sector) {
    estimate.sectors[sector].is_dropped = !open[sector];
    if (open[sector]) unexplained.push_back(residuals(static_cast<int>(best), static_cast<int>(sector)));
  }
  const double per_sector = summarise(unexplained).mean;
  estimate.mismatch = per_sector / static_cast<double>(features_.size());
  // A blank sector lies near the mean of all images, and so would seem to fit.
  const auto is_blank = [](const cv::Mat1f& sector) { return cv::countNonZero(sector) == 0; };
  estimate.is_located =
      std::ranges::count_if(seen, is_blank) <= std::ranges::count(open, false) &&
      per_sector * static_cast<double>(open.size()) <= kUnknownSteps * settings_.tolerance * model.step &&
      (!heading_check_ || heading_check_->confirms(panorama, position, vicinity));
  return estimate;
}

cv::Mat1f SubspaceLocaliser::weights(size_t situation, Point direction) const {
  const int length = taught_[0].cols;
  cv::Mat1f sums = cv::Mat1f::zeros(static_cast<int>(sectors_.size()), length);
  for (size_t i = 0; i < segments_.size(); ++i) {
    const cv::Mat1f& vectors = models_.at(situation).regressions[i].projection.vectors;
    const cv::Mat1f along =
        (direction.x_m * vectors.row(0) + direction.y_m * vectors.row(1)) / static_cast<double>(segments_.size());
    for (int part = 0; part * length < along.cols; ++part) {
      sums.row(static_cast<int>(segments_[i][static_cast<size_t>(part)])) +=
          along.colRange(part * length, (part + 1) * length);
    }
  }
  cv::Mat1f picture(size_, std::nanf(""));
  for (int row = 0; row < sums.rows; ++row) {
    const Sector& sector = sectors_[static_cast<size_t>(row)];
    const cv::Mat part = pictureOf({sums[row], static_cast<size_t>(length)}, features_, {sector.columns, size_.height});
    if (!part.empty()) part.copyTo(picture.colRange(sector.first_column, sector.first_column + sector.columns));
  }
  return picture;
}

}  // namespace cairn::omni
