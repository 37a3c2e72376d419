#include "core/locate/plan_map.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace cairn::locate {
namespace {

constexpr double kFinestPlanCellM = 0.04;
constexpr double kMostPlanCellsAlong = 5000;
constexpr double kThinnestWallM = 0.07;
constexpr double kThinnestPillarM = 0.18;
constexpr double kLargestLetterM = 0.7;
constexpr double kErrorOfDrawingM = 0.07;
constexpr double kFarthestStandFromWallM = 8;

/// A robot's map leaves what it never saw unknown, as behind walls; on a drawing only the edges of strokes are grey.
bool isDrawing(const plan::Grid& grid) {
  cv::Mat unknown;
  cv::erode(grid.cells == plan::kUnknown, unknown, cv::Mat::ones(5, 5, CV_8U));
  return 100.0 * cv::countNonZero(unknown) < static_cast<double>(grid.cells.total());
}

/// What a square of this side fits into. It is worked from opposite corners, since an even side has no middle.
cv::Mat1b opened(const cv::Mat1b& ink, int side_px) {
  const int side = std::clamp(side_px, 2, 200);
  const cv::Mat square = cv::Mat::ones(side, side, CV_8U);
  cv::Mat1b kept;
  cv::erode(ink, kept, square, {0, 0});
  cv::dilate(kept, kept, square, {side - 1, side - 1});
  return kept;
}

/// Without the marks that stand alone and are no larger than a letter.
cv::Mat1b withoutLetters(const cv::Mat1b& ink, double m_per_px) {
  cv::Mat1i labels;
  cv::Mat1i boxes;
  cv::Mat centres;
  cv::connectedComponentsWithStats(ink, labels, boxes, centres);
  cv::Mat1b kept(ink.size());
  std::transform(labels.begin(), labels.end(), kept.begin(), [&](int label) -> uint8_t {
    const int side_px = std::max(boxes(label, cv::CC_STAT_WIDTH), boxes(label, cv::CC_STAT_HEIGHT));
    return label > 0 && side_px * m_per_px > kLargestLetterM ? 255 : 0;
  });
  return kept;
}

/// The share of each cell that `mask` covers, bottom row first.
cv::Mat inCells(const cv::Mat& mask, double cells_per_px) {
  cv::Mat cells;
  cv::flip(mask, cells, 0);
  if (cells_per_px < 1) {
    const int pad = cvCeil(1 / cells_per_px);
    cv::copyMakeBorder(cells, cells, 0, pad, 0, pad, cv::BORDER_CONSTANT);
  }
  cv::resize(cells, cells, {}, cells_per_px, cells_per_px, cv::INTER_AREA);
  return cells;
}

/// Only the faces count, or any reading would fit inside a solid block.
cv::Mat facesOf(const cv::Mat& walls) {
  cv::Mat cores;
  cv::erode(walls, cores, {});
  return walls & ~cores;
}

/// A laser cannot see into a wall, so where a survey draws walls thick, they may be thin ones that its errors smeared.
std::optional<WallGrid> sharpened(const WallGrid& grid) {
  constexpr double kThinnestSmearM = 0.2;
  constexpr double kWidestSmearM = 0.6;
  constexpr double kErrorOfSmear = 0.15;
  const double cell_m = grid.faces.lattice().cell_m;
  const cv::Mat walls = grid.cells == WallGrid::kSolid;
  cv::Mat1f depths;
  cv::distanceTransform(walls, depths, cv::DIST_L2, cv::DIST_MASK_3);
  cv::Mat1f deepest;
  cv::dilate(depths, deepest, {});
  const cv::Mat ridges = walls & (depths >= deepest - 0.45);
  const double thickness_m = (2 * cv::mean(depths, ridges)[0] - 0.5) * cell_m;
  if (thickness_m < kThinnestSmearM || thickness_m > kWidestSmearM) return std::nullopt;
  const cv::Mat inner = ridges | (depths > std::max(thickness_m / 3 / cell_m, 1.45));
  return WallGrid{grid.frame,
                  {facesOf(inner), {}, cell_m, WallGrid::kReachM},
                  grid.cells,
                  std::max(grid.error_m, kErrorOfSmear * thickness_m),
                  true};
}

WallGrid wallGridOf(const plan::Grid& plan, MapSource source) {
  const double m_per_px = plan.frame.m_per_px;
  const double cell_m = std::max(
      {m_per_px, kFinestPlanCellM, std::max(plan.cells.cols, plan.cells.rows) * m_per_px / kMostPlanCellsAlong});
  const cv::Mat walls_px = wallsOf(plan);
  const cv::Mat floor_px = source == MapSource::kDrawing ? cv::Mat(~walls_px) : cv::Mat(plan.cells == plan::kFree);
  const cv::Mat walls = inCells(walls_px, m_per_px / cell_m) > std::min(100.0, 128 * m_per_px / cell_m);
  cv::Mat1b cells(walls.size(), WallGrid::kUnseen);
  cells.setTo(WallGrid::kFloor, inCells(floor_px, m_per_px / cell_m) > 127);
  cells.setTo(WallGrid::kSolid, walls);
  if (cv::countNonZero(walls) == 0 || cv::countNonZero(cells == WallGrid::kFloor) == 0)
    throw Error("the plan shows no dark walls on a light floor");
  return {plan.frame.origin,
          {facesOf(walls), {}, cell_m, WallGrid::kReachM},
          cells,
          std::max(0.6 * cell_m, source == MapSource::kDrawing ? kErrorOfDrawingM : 0)};
}

std::vector<WallGrid> layersOf(const plan::Grid& plan, MapSource source) {
  std::vector<WallGrid> layers{wallGridOf(plan, source)};
  if (auto sharp = source == MapSource::kSurvey ? sharpened(layers.front()) : std::nullopt)
    layers.push_back(std::move(*sharp));
  return layers;
}

/// Where a robot has room, and can see a wall.
PlaceSearch searchOf(const WallGrid& grid) {
  const matching::DistanceField far(grid.cells == WallGrid::kSolid, {}, grid.faces.lattice().cell_m,
                                    kFarthestStandFromWallM);
  return {grid, [&](Point place) { return grid.faces.at(place) > 0.1 && far.at(place) < far.reachM(); }};
}

}  // namespace

cv::Mat1b wallsOf(const plan::Grid& grid) {
  cv::Mat1b ink = grid.cells == plan::kOccupied;
  if (!isDrawing(grid)) {
    // Walls are a third or more of the rim of a robot's map. Where it was scaled down, they fade below the threshold
    // and count as unknown, and only the rim still shows them.
    constexpr int kRimCellsPerFadedWallCell = 10;
    cv::Mat1b rim;
    cv::dilate(grid.cells == plan::kFree, rim, {});
    rim &= grid.cells != plan::kFree;
    return kRimCellsPerFadedWallCell * cv::countNonZero(rim & ink) < cv::countNonZero(rim) ? cv::Mat1b(ink | rim) : ink;
  }
  const cv::Mat1b bold = opened(ink, cvCeil(kThinnestWallM / grid.frame.m_per_px));
  // Where walls are drawn as thin as the rest, only its size tells a letter from a wall.
  cv::Mat1b long_bold = withoutLetters(bold, grid.frame.m_per_px);
  cv::Mat1b long_ink = withoutLetters(ink, grid.frame.m_per_px);
  if (3 * cv::countNonZero(long_bold) >= 2 * cv::countNonZero(long_ink))
    return long_bold | (bold & long_ink) | opened(ink, cvCeil(kThinnestPillarM / grid.frame.m_per_px));
  return long_ink | bold;
}

PlanMap::PlanMap(const plan::Grid& grid)
    : frame_(grid.frame),
      source_(isDrawing(grid) ? MapSource::kDrawing : MapSource::kSurvey),
      layers_(layersOf(grid, source_)),
      search_(searchOf(layers_.back())) {}

Map::Prior PlanMap::priorOf(size_t /*node*/, const Pose& pose) const {
  return layers_.front().cellAt(frame_.origin.toInner(pose.position)) == WallGrid::kFloor ? Prior() : Prior{2, 2};
}

std::vector<Candidate> PlanMap::propose(const Outline& outline) const {
  std::vector<Candidate> candidates;
  search_.propose(outline, 0, 0.55, candidates);
  keepBest(candidates, kCandidates);
  std::vector<Candidate> on_layers;
  for (const Candidate& candidate : candidates) {
    for (size_t layer = layers_.size(); layer-- > 0;) on_layers.push_back({layer, candidate.pose, candidate.merit});
  }
  return on_layers;
}

}  // namespace cairn::locate
