#include "core/omni/morph/morph_localiser.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "core/common/parallel.h"
#include "core/common/statistics.h"
#include "core/omni/morph/appearance.h"
#include "core/omni/morph/sideways.h"

namespace cairn::omni {
namespace {

constexpr double kSteepestRad = radians(75);
constexpr size_t kMostCellsTried = 8;
/// A fit that leaves less than this unexplained gains nothing from weighing the pixels again.
constexpr double kSettledCost = 0.02;
/// Where the ends of a link mismatch by this much, a view from between them may resemble neither.
constexpr double kUnlikeEnds = 0.2;
/// With more than this share of the belief at other places, the place is unknown.
constexpr double kMostFarBelief = 0.2;
constexpr double kSamePlaceM = 0.5;
/// The usual mismatch of a view from between two taught ones, as a share of what the flow leaves between those.
constexpr double kNoisePerRoughness = 0.7;
/// Lower odds are chance resemblance, which many views have.
constexpr double kLeastOdds = 0.05;
/// If the first candidates give no place, this many times as many are tried.
constexpr size_t kSecondLook = 8;
/// The squared error, as a share of a fit's spread. Measured on real and simulated views.
constexpr double kErrorPerSpread = 0.021;
/// The error that bends in the route and in the flow leave even in a perfect fit, as a share of the cell's size.
constexpr double kErrorPerCell = 0.035;

std::vector<double> elevationsOf(const Unwrapper& unwrapper, double horizon) {
  const Band band = unwrapper.band();
  const double span_rad = band.top_rad - band.bottom_rad;
  const double top_rad = band.is_known ? band.top_rad : horizon * span_rad;
  std::vector<double> elevations_rad;
  for (int row = 0; row < unwrapper.size().height; ++row) {
    elevations_rad.push_back(
        std::clamp(top_rad - span_rad * (row + 0.5) / unwrapper.size().height, -kSteepestRad, kSteepestRad));
  }
  return elevations_rad;
}

Ring turnedBack(const Ring& appearance, double heading_rad) {
  return appearance.turned(-heading_rad * appearance.width() / (2 * kPi));
}

std::vector<Sector> sectorsOf(const Difference& difference, int width, double heading_rad) {
  const int turn = cvRound(heading_rad * width / (2 * kPi)) + width;
  std::vector<Sector> sectors;
  for (int sector = 0; sector < Difference::kSectorCount; ++sector) {
    const int first = Difference::firstColumnOf(sector, width);
    sectors.push_back(
        {(first + turn) % width, Difference::firstColumnOf(sector + 1, width) - first, difference.isBlocked(sector)});
  }
  return sectors;
}

}  // namespace

struct MorphLocaliser::Solution {
  size_t cell = 0;
  CellFitter::Fit fit;
  Pose pose;
  double mismatch = 1;
  double cell_size_m = 0;
  /// How far beside a link the picture was taken; zero in a triangle.
  double aside_m = 0;
  std::vector<Sector> sectors;

  /// Whether a position is another place, and not just this one seen through noise.
  [[nodiscard]] bool isFarFrom(Point position) const {
    return length(position - pose.position) > std::max(2 * cell_size_m + std::sqrt(fit.spread_m2), kSamePlaceM);
  }
};

MorphLocaliser::MorphLocaliser(std::span<const View> views, const Unwrapper& unwrapper, const Settings& settings,
                               std::optional<Survey> survey, const Progress& progress)
    : settings_(settings), hidden_(cv::countNonZero(unwrapper.hidden()) > 0 ? unwrapper.hidden() : cv::Mat()) {
  std::vector<Viewpoint> places(views.size());
  std::ranges::transform(views, places.begin(), &View::place);
  positions_ = positionsOf(places);
  const Progress cancelling([&](double) {
    progress.report(memory_.size() == 0 ? 0 : 1);
    return true;
  });
  const std::vector<Ring> appearances = parallelMap(views.size(), cancelling, [&](size_t i, const Progress&) {
    return appearanceOf(views[i].panorama, settings_, hidden_);
  });
  survey_ = survey ? std::move(*survey) : Survey::of(appearances, places, progress);
  elevations_rad_ = elevationsOf(unwrapper, survey_.horizon);
  for (size_t i = 0; i < views.size(); ++i) {
    memory_.add(turnedBack(appearances[i], survey_.headings_rad[i]));
    entries_.push_back({i, i});
  }
  for (size_t link = 0; link < survey_.middles.size(); ++link) {
    const auto [from, to] = survey_.mesh.links[link];
    if (Difference(memory_[from], memory_[to]).mismatch() < kUnlikeEnds) continue;
    memory_.add(Ring::unpacked(survey_.middles[link], unwrapper.size().height));
    entries_.push_back({from, to});
  }
  usual_roughness_ = quantile(survey_.roughnesses, 0.5);
  outlineCells();
  const auto between = [this](size_t one, size_t other) { return MorphLocaliser::distance(one, other); };
  situations_ = Situations::of(places, survey_.mesh, between, settings, cancelling);
}

double MorphLocaliser::distance(size_t one, size_t other) const {
  const Ring difference = pointwise(std::minus(), memory_[one], memory_[other]);
  return std::sqrt(sumOfProducts(difference.values(), difference.values()));
}

void MorphLocaliser::outlineCells() {
  const Mesh& mesh = survey_.mesh;
  links_of_view_ = mesh.linksByPlace(positions_.size());
  std::vector<bool> is_side(mesh.links.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    outlines_.push_back({{a, b, c}, {mesh.find(a, b), mesh.find(b, c), mesh.find(c, a)}});
    for (const size_t link : outlines_.back().links) is_side[link] = true;
  }
  for (size_t link = 0; link < mesh.links.size(); ++link) {
    if (!is_side[link]) outlines_.push_back({{mesh.links[link].from, mesh.links[link].to}, {link}});
  }
  cells_of_view_.resize(positions_.size());
  for (size_t cell = 0; cell < outlines_.size(); ++cell) {
    for (const size_t view : outlines_[cell].views) cells_of_view_[view].push_back(cell);
  }
}

/// Along a route that bends the same way at both ends of a link, the robot drove an arc and not the chord.
Point MorphLocaliser::middleOf(size_t link) const {
  const auto [from, to] = survey_.mesh.links[link];
  const Point chord = positions_[to] - positions_[from];
  const auto bend_at = [&](size_t end, double sense) {
    const std::vector<size_t>& links = links_of_view_[end];
    if (links.size() != 2) return std::nan("");
    const Point onward =
        sense * (positions_[survey_.mesh.links[links[0] + links[1] - link].otherThan(end)] - positions_[end]);
    const double turn_rad = sense * std::atan2(cross(chord, onward), dot(chord, onward));
    return std::abs(turn_rad) < radians(70) ? 2 * turn_rad * length(chord) / (length(chord) + length(onward)) : 0;
  };
  const Summary bend_rad = summarise(std::array{bend_at(from, -1), bend_at(to, 1)});
  const double bulge = bend_rad.count > 0 ? std::tan(bend_rad.mean / 4) / 2 : 0;
  return positions_[from] + 0.5 * chord + bulge * Point{chord.y_m, -chord.x_m};
}

Point MorphLocaliser::positionOf(const Match& match) const {
  return 0.5 * (positions_[entries_[match.view].from] + positions_[entries_[match.view].to]);
}

Cell MorphLocaliser::cellOf(const Outline& outline) const {
  Cell cell{.corners = outline.views.size()};
  for (const size_t view : outline.views) {
    cell.views.push_back(memory_[view]);
    cell.positions.push_back(positions_[view]);
  }
  for (const size_t link : outline.links) {
    const auto [from, to] = survey_.mesh.links[link];
    cell.views.push_back(Ring::unpacked(survey_.middles[link], cell.views[0].height()));
    cell.positions.push_back(cell.corners == 2 ? middleOf(link) : 0.5 * (positions_[from] + positions_[to]));
    cell.roughnesses.push_back(survey_.roughnesses[link]);
  }
  return cell;
}

/// A fit near the border of its cell may be better in the cells that share that border.
void MorphLocaliser::addCellsBeyond(const Solution& solution, std::vector<size_t>& open) const {
  const std::vector<size_t>& corners = outlines_[solution.cell].views;
  for (const size_t next : cells_of_view_[corners[solution.fit.nearestCorner()]]) {
    double shared = 0;
    for (size_t corner = 0; corner < corners.size(); ++corner) {
      if (std::ranges::count(outlines_[next].views, corners[corner]) > 0) shared += solution.fit.shares[corner];
    }
    if (shared > 0.9 && std::ranges::count(open, next) == 0) open.push_back(next);
  }
}

MorphLocaliser::Solution MorphLocaliser::solveFrom(const Ring& appearance, const Match& start) const {
  Solution best{.pose = {.heading_rad = start.turn_rad}};
  Ring seen = turnedBack(appearance, start.turn_rad);
  best.fit.expected = memory_[start.view];
  Cell best_cell;
  const auto [from, to] = entries_[start.view];
  std::vector<size_t> open;
  std::ranges::set_intersection(cells_of_view_[from], cells_of_view_[to], std::back_inserter(open));
  for (int pass = 0; pass < 2; ++pass) {
    const CellFitter fitter(seen, best.fit.expected, elevations_rad_);
    best.fit.cost = std::numeric_limits<double>::infinity();
    for (size_t i = 0; i < open.size() && i < kMostCellsTried; ++i) {
      Cell cell = cellOf(outlines_[open[i]]);
      CellFitter::Fit fit = fitter.fit(cell);
      if (i > 0 && !(fit.cost < best.fit.cost)) continue;
      best.cell = open[i];
      best.fit = std::move(fit);
      best_cell = std::move(cell);
      addCellsBeyond(best, open);
    }
    best.pose = {best_cell.positionAt(best.fit.shares), wrapped(best.pose.heading_rad + best.fit.turn_rad)};
    seen = turnedBack(appearance, best.pose.heading_rad);
    open = {best.cell};
    if (best.fit.cost < kSettledCost) break;
  }
  const Difference difference(seen, best.fit.expected);
  best.mismatch = difference.mismatch();
  best.sectors = sectorsOf(difference, seen.width(), best.pose.heading_rad);
  best.cell_size_m = length(best_cell.positions[1] - best_cell.positions[0]);
  if (best_cell.corners == 2) best.aside_m = offsetAsideM(seen, best.fit.expected, difference, best_cell);
  return best;
}

std::vector<Match> MorphLocaliser::shortlist(const Ring& appearance, std::vector<Match>& rough, size_t count) const {
  const auto end = rough.begin() + static_cast<ptrdiff_t>(std::min(count, rough.size()));
  std::ranges::partial_sort(rough, end, {}, &Match::mismatch);
  std::vector<Match> matches(rough.begin(), end);
  std::erase_if(matches, [&](const Match& match) { return match.mismatch > 2 * rough[0].mismatch + 0.1; });
  for (Match& match : matches) match = memory_.compare(appearance, match);
  std::ranges::sort(matches, {}, &Match::mismatch);
  return matches;
}

/// The taught views show how well this camera can be predicted here at best; other light and people add to that.
double MorphLocaliser::mostMismatchIn(const Outline& outline) const {
  const double roughness = std::clamp(survey_.roughnesses[outline.links[0]], usual_roughness_, 1.25 * usual_roughness_);
  return settings_.tolerance * std::min(0.09 + 1.3 * roughness, 0.35);
}

Estimate MorphLocaliser::judge(const Ring& appearance, const std::vector<Match>& matches) const {
  Solution best = solveFrom(appearance, matches[0]);
  const auto is_far = [&](const Match& match) { return best.isFarFrom(positionOf(match)); };

  // Another place may look alike.
  double rival_belief = 0;
  Point to_rival;
  if (const auto rival = std::ranges::find_if(matches, is_far);
      rival != matches.end() && rival->mismatch < 1.5 * matches[0].mismatch + 0.03) {
    Solution other = solveFrom(appearance, *rival);
    if (other.mismatch < best.mismatch) std::swap(best, other);
    const double odds = likelihoodRatio(other.mismatch, best.mismatch);
    to_rival = other.pose.position - best.pose.position;
    rival_belief = best.isFarFrom(other.pose.position) && odds > kLeastOdds ? odds / (1 + odds) : 0;
  }

  // Where taught views lie closer together than noise can tell apart, all that fit count, and one cell says too little.
  const double noise = std::max(best.mismatch, kNoisePerRoughness * usual_roughness_);
  double spread_m2 = best.fit.spread_m2;
  double total = 1;
  Point pull;
  for (const Match& match : matches) {
    const Point offset = positionOf(match) - best.pose.position;
    if (is_far(match) || length(offset) <= best.cell_size_m) continue;
    if (match.mismatch < 2 * noise) spread_m2 = std::max(spread_m2, dot(offset, offset));
    const double odds = std::clamp(likelihoodRatio(match.mismatch, best.mismatch) - kLeastOdds, 0.0, 1.0);
    pull = pull + odds * offset;
    total += odds;
  }

  const Outline& outline = outlines_[best.cell];
  const size_t nearest = outline.views[best.fit.nearestCorner()];
  // A fit that presses against the border of what was taught lies beyond it, by as much as its excess cost suggests.
  const double usual_cost = kNoisePerRoughness * usual_roughness_ / 2;
  double beyond_m2 = dot(best.fit.overshoot, best.fit.overshoot);
  if (beyond_m2 > 0 && best.fit.cost > usual_cost) {
    beyond_m2 = std::max(beyond_m2, best.fit.spread_m2 * (1 - usual_cost / best.fit.cost));
  }
  const double variance_m2 = kErrorPerSpread * spread_m2 + std::pow(kErrorPerCell * best.cell_size_m, 2) + beyond_m2 +
                             best.aside_m * best.aside_m + rival_belief * dot(to_rival, to_rival);
  return {.pose = {best.pose.position + (1 / total) * pull, best.pose.heading_rad},
          .sigma_m = std::sqrt(variance_m2),
          .is_located = best.mismatch < mostMismatchIn(outline) && rival_belief < kMostFarBelief,
          .mismatch = best.mismatch,
          .situation = situations_.labels[situations_.of_view[nearest]],
          .nearest_view = nearest,
          .sectors = std::move(best.sectors)};
}

Estimate MorphLocaliser::locate(const cv::Mat& panorama, const std::optional<Vicinity>& vicinity) const {
  const Ring appearance = appearanceOf(panorama, settings_, hidden_);
  std::vector<Match> rough = memory_.glance(appearance);
  if (vicinity && std::ranges::any_of(positions_, [&](Point position) { return vicinity->holds(position); })) {
    std::erase_if(rough, [&](const Match& match) { return !vicinity->holds(positionOf(match)); });
  }
  const auto count = static_cast<size_t>(settings_.candidates);
  Estimate estimate = judge(appearance, shortlist(appearance, rough, count));
  if (estimate.is_located || rough.size() <= count) return estimate;
  return judge(appearance, shortlist(appearance, rough, kSecondLook * count));
}

}  // namespace cairn::omni
