#include "core/locate/place_search.h"

#include <algorithm>

#include "core/locate/kernels/rewards.h"

namespace cairn::locate {
namespace {

constexpr double kSearchCellM = 0.2;
constexpr double kFarthestOutlineM = 7.5;
constexpr int kMarginCells = 40;
static_assert(kMarginCells * kSearchCellM > kFarthestOutlineM + kSearchCellM);
constexpr size_t kSectors = 8;
constexpr size_t kHeadings = kHeadingsPerSector * kSectors;

// Chosen so that a whole outline's rewards fit in a byte.
constexpr size_t kOutlineEchoes = 34;
constexpr size_t kOutlinePassages = 12;
constexpr int kEchoReward = 6;
constexpr int kPassageReward = 4;
static_assert(kOutlineEchoes * kEchoReward + kOutlinePassages * kPassageReward <= 255);

constexpr double kRunsOfUsualFloor = 1500;

double headingOf(size_t index) { return wrapped(2 * kPi * static_cast<double>(index) / kHeadings); }

void addIfApart(std::vector<Point>& points, Point point, double spacing_m) {
  const auto is_near = [&](Point other) { return dot(other - point, other - point) < spacing_m * spacing_m; };
  if (length(point) < kFarthestOutlineM && std::ranges::none_of(points, is_near)) points.push_back(point);
}

}  // namespace

Outline::Outline(const std::vector<matching::Ray>& rays) {
  std::vector<Point> points;
  std::vector<Point> passages;
  for (const matching::Ray& ray : rays) {
    if (ray.echoes) addIfApart(points, ray.end(), 0.22);
    if (ray.range_m > 1) addIfApart(passages, ray.at(std::min(0.7 * ray.range_m, 5.0)), 0.5);
  }
  points = matching::evenlyChosen(points, kOutlineEchoes);
  echoes_ = points.size();
  for (const Point passage : matching::evenlyChosen(passages, kOutlinePassages)) points.push_back(passage);
  points_ = points.size();
  for (size_t heading = 0; heading < kHeadings; ++heading) {
    const matching::Transform robot({{}, headingOf(heading)});
    for (const Point point : points) {
      const Point cell = (1 / kSearchCellM) * robot.turn(point);
      cells_.emplace_back(cvRound(cell.x_m), cvRound(cell.y_m));
    }
  }
}

PlaceSearch::PlaceSearch(const WallGrid& grid, const std::function<bool(Point)>& may_stand) : frame_(grid.frame) {
  const matching::Lattice& fine = grid.faces.lattice();
  const matching::Lattice inner =
      matching::Lattice::over(fine.corner, fine.centreOf(fine.columns, fine.rows), kSearchCellM);
  std::vector<cv::Point> stands;
  for (int row = 0; row < inner.rows; ++row) {
    for (int column = 0; column < inner.columns; ++column) {
      const Point place = inner.centreOf(column, row);
      if (grid.cellAt(place) == WallGrid::kFloor && may_stand(place)) stands.emplace_back(column, row);
    }
  }
  if (stands.empty()) return;
  const auto [left, right] = std::ranges::minmax(stands, {}, &cv::Point::x);
  const cv::Point first(left.x - kMarginCells, stands.front().y - kMarginCells);
  lattice_ = {inner.corner + kSearchCellM * Point{1.0 * first.x, 1.0 * first.y}, kSearchCellM,
              right.x - first.x + kMarginCells + static_cast<int>(kRunCells),
              stands.back().y - first.y + kMarginCells + 1};
  for (const cv::Point& stand : stands) {
    const int index = (stand.y - first.y) * lattice_.columns + stand.x - first.x;
    if (runs_.empty() || index >= runs_.back().first + static_cast<int>(kRunCells)) runs_.push_back({index});
    runs_.back().stands[static_cast<size_t>(index - runs_.back().first)] = 255;
  }

  rewards_.resize(2 * lattice_.size());
  size_t index = 0;
  for (int row = 0; row < lattice_.rows; ++row) {
    for (int column = 0; column < lattice_.columns; ++column, ++index) {
      const Point place = lattice_.centreOf(column, row);
      const double gap_m = grid.faces.at(place);
      const WallGrid::Cell cell = grid.cellAt(place);
      const double near = std::clamp((0.42 - gap_m) / 0.32, cell == WallGrid::kFloor ? 0 : 1.0 / kEchoReward, 1.0);
      rewards_[index] = static_cast<uint8_t>(cvRound(kEchoReward * near));
      const double clear = cell == WallGrid::kFloor ? std::min(0.4 + 3 * gap_m, 1.0) : 0;
      rewards_[lattice_.size() + index] = static_cast<uint8_t>(cvRound(kPassageReward * clear));
    }
  }
}

double PlaceSearch::cost() const { return static_cast<double>(runs_.size()) / kRunsOfUsualFloor; }

void PlaceSearch::propose(const Outline& outline, size_t node, double least_merit,
                          std::vector<Candidate>& candidates) const {
  if (outline.empty()) return;
  const size_t points = outline.points_;
  std::vector<int> offsets(outline.cells_.size());
  for (size_t first = 0; first < offsets.size(); first += points) {
    for (size_t i = 0; i < points; ++i) {
      const cv::Point& cell = outline.cells_[first + i];
      offsets[first + i] =
          cell.y * lattice_.columns + cell.x + (i < outline.echoes_ ? 0 : static_cast<int>(lattice_.size()));
    }
  }
  const auto perfect = static_cast<double>(kEchoReward * outline.echoes_ + kPassageReward * (points - outline.echoes_));
  static_assert(kRunCells == RunBytes().size());
  std::array<SectorRewards, kSectors> sectors{};
  for (const Run& run : runs_) {
    sumRewards(rewards_.data() + run.first, offsets, points, sectors);
    for (size_t sector = 0; sector < kSectors; ++sector) {
      auto& [sums, best] = sectors[sector];
      std::ranges::transform(best, run.stands, best.begin(), std::bit_and());
      // The best of each half, as a corridor's stands are nearly alike.
      for (const size_t half : {size_t{0}, kRunCells / 2}) {
        const auto lane = static_cast<size_t>(std::max_element(&best[half], &best[half] + kRunCells / 2) - best.data());
        if (best[lane] <= least_merit * perfect) continue;
        size_t turn = 0;
        while (sums[turn][lane] != best[lane]) ++turn;
        const int index = run.first + static_cast<int>(lane);
        const Pose pose{lattice_.centreOf(index % lattice_.columns, index / lattice_.columns),
                        headingOf(sector * kHeadingsPerSector + turn)};
        candidates.push_back({node, frame_.toOuter(pose), best[lane] / perfect});
      }
    }
  }
}

}  // namespace cairn::locate
