#include "core/navigate/planner.h"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>

// A* on the floor's lattice, then shortcuts, then an elastic band. All three lower one cost: the length, with each
// metre weighted by how near it comes to an obstacle.
namespace cairn::navigate {
namespace {

// A metre at the least clearance costs this much more than one in the open. More would send the robot far round.
constexpr double kNarrowPenalty = 1;

// Costs are whole numbers, so that the queue can be a ring of buckets.
constexpr int kOpenWeight = 16;
constexpr int kEscapeWeight = 255;
constexpr int kStraightCost = 5;
constexpr int kDiagonalCost = 7;
constexpr size_t kBuckets = 2048;
static_assert(kDiagonalCost * (kEscapeWeight + kOpenWeight) < kBuckets);
constexpr int kUnreached = std::numeric_limits<int>::max();

constexpr size_t kLongestShortcut = 200;
constexpr int kBandRounds = 40;

/// How the cost of a metre depends on the clearance.
struct Weighting {
  Margins margins;
  bool prefers_room;

  [[nodiscard]] double at(double clearance_m) const {
    const double nearness = std::max(0.0, (margins.comfort_m - clearance_m) / (margins.comfort_m - margins.pass_m));
    return 1 + (prefers_room ? kNarrowPenalty * nearness * nearness : 0);
  }
};

template <class Visit>
void visitNodesNear(const Floor::Lattice& lattice, Point place, double radius_m, const Visit& visit) {
  const Point middle = (1 / lattice.step_m) * lattice.origin.toInner(place);
  const cv::Point centre = lattice.nodeAt(place);
  const int reach = cvCeil(radius_m / lattice.step_m);
  const cv::Rect area = cv::Rect(centre.x - reach, centre.y - reach, 2 * reach + 1, 2 * reach + 1) &
                        cv::Rect(1, 1, lattice.clearances.cols - 2, lattice.clearances.rows - 2);
  for (int y = area.y; y < area.br().y; ++y) {
    for (int x = area.x; x < area.br().x; ++x) {
      const double distance_m = lattice.step_m * length(Point{1.0 * x, 1.0 * y} - middle);
      if (distance_m <= radius_m) visit(cv::Point(x, y), distance_m);
    }
  }
}

class Search {
 public:
  Search(const Floor& floor, const PathOptions& options, Point from)
      : lattice_(floor.lattice()),
        level_m_(floor.margins().comfort_m / 255),
        clearances_(lattice_.clearances.clone()),
        start_(lattice_.nodeAt(from)) {
    const Margins& margins = floor.margins();
    for (const Point obstacle : options.obstacles) {
      visitNodesNear(lattice_, obstacle, margins.comfort_m, [&](cv::Point node, double distance_m) {
        clearances_(node) = std::min(clearances_(node), cv::saturate_cast<uint8_t>(distance_m / level_m_));
      });
    }
    const Weighting weighting{margins, options.prefers_room};
    cv::Mat1b table(1, 256);
    for (int level = 0; level < 256; ++level) {
      const double clearance_m = level * level_m_;
      table(level) =
          cv::saturate_cast<uint8_t>(clearance_m < margins.pass_m ? 0 : kOpenWeight * weighting.at(clearance_m));
    }
    cv::LUT(clearances_, table, weights_);
    // A robot that stands too near something may leave, by any way that comes no nearer.
    const double least_m = std::max(clearanceM(start_) - lattice_.step_m / 4, margins.pass_m / 3);
    visitNodesNear(lattice_, from, margins.pass_m, [&](cv::Point node, double) {
      if (weights_(node) == 0 && clearanceM(node) >= least_m) weights_(node) = kEscapeWeight;
    });
  }

  [[nodiscard]] double clearanceM(cv::Point node) const { return clearances_(node) * level_m_; }
  [[nodiscard]] bool canStart() const { return weights_(start_) > 0; }
  [[nodiscard]] bool hasReached(cv::Point node) const { return costs_(node) != kUnreached; }

  /// Until the target is reached, or else everything that can be.
  void run(cv::Point target) {
    const int width = weights_.cols;
    costs_ = cv::Mat1i(weights_.size(), kUnreached);
    int* costs = costs_[0];
    const uint8_t* weights = weights_[0];
    const auto estimate = [&](int x, int y) {
      const int across = std::abs(x - target.x);
      const int up = std::abs(y - target.y);
      return kOpenWeight *
             (kStraightCost * std::max(across, up) + (kDiagonalCost - kStraightCost) * std::min(across, up));
    };
    struct Entry {
      int x;
      int y;
    };
    std::vector<std::vector<Entry>> buckets(kBuckets);
    size_t waiting = 0;
    const auto reach = [&](int x, int y, int cost) {
      costs[y * width + x] = cost;
      buckets[static_cast<size_t>(cost + estimate(x, y)) % kBuckets].push_back({x, y});
      ++waiting;
    };
    reach(start_.x, start_.y, 0);
    for (int total = estimate(start_.x, start_.y); waiting > 0; ++total) {
      for (std::vector<Entry>& bucket = buckets[static_cast<size_t>(total) % kBuckets]; !bucket.empty();) {
        const auto [x, y] = bucket.back();
        bucket.pop_back();
        --waiting;
        const int cost = costs[y * width + x];
        if (cost + estimate(x, y) != total) continue;
        if (x == target.x && y == target.y) return;
        for (const Move& move : kMoves) {
          const int next = (y + move.y) * width + x + move.x;
          const int through = cost + move.cost * weights[next];
          if (weights[next] > 0 && through < costs[next]) reach(x + move.x, y + move.y, through);
        }
      }
    }
  }

  /// From the start to a node that was reached, with corners cut wherever a straight line costs no more.
  [[nodiscard]] Polyline pathTo(cv::Point end) const {
    std::vector<cv::Point> nodes = {end};
    while (nodes.back() != start_) {
      const cv::Point node = nodes.back();
      const Move& last = std::ranges::min(kMoves, {}, [&](const Move& move) {
        return int64_t{costs_(node.y + move.y, node.x + move.x)} + move.cost * weights_(node);
      });
      nodes.push_back(node + cv::Point(last.x, last.y));
    }
    std::ranges::reverse(nodes);
    std::vector<double> costs = {0};
    for (size_t i = 1; i < nodes.size(); ++i) costs.push_back(costs.back() + lineCost(nodes[i - 1], nodes[i]));
    Polyline corners = {lattice_.placeOf(start_)};
    for (size_t from = 0; from + 1 < nodes.size();) {
      size_t to = from + 1;
      for (size_t far = from + 2; far < std::min(nodes.size(), from + kLongestShortcut); far += 1 + (far - from) / 16) {
        if (lineCost(nodes[from], nodes[far]) <= costs[far] - costs[from] + 1e-6) to = far;
      }
      corners.push_back(lattice_.placeOf(nodes[from = to]));
    }
    return corners;
  }

 private:
  struct Move {
    int x;
    int y;
    int cost;
  };
  static constexpr std::array<Move, 8> kMoves = {{{1, 0, kStraightCost},
                                                  {-1, 0, kStraightCost},
                                                  {0, 1, kStraightCost},
                                                  {0, -1, kStraightCost},
                                                  {1, 1, kDiagonalCost},
                                                  {-1, 1, kDiagonalCost},
                                                  {1, -1, kDiagonalCost},
                                                  {-1, -1, kDiagonalCost}}};

  [[nodiscard]] double lineCost(cv::Point from, cv::Point to) const {
    const cv::Point2d span = to - from;
    const int steps = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
    int sum = 0;
    for (int step = 1; step <= steps; ++step) {
      const int weight = weights_(from + cv::Point(span * step / steps));
      if (weight == 0) return std::numeric_limits<double>::infinity();
      sum += weight;
    }
    return cv::norm(span) * sum / steps;
  }

  const Floor::Lattice& lattice_;
  double level_m_;
  cv::Mat1b clearances_;
  /// Zero where the robot does not fit.
  cv::Mat1b weights_;
  cv::Mat1i costs_;
  cv::Point start_;
};

/// Moves each place sideways down the gradient of the cost: tension rounds the corners, and obstacles push back.
void relax(Polyline& path, const Floor& floor, std::span<const Point> obstacles) {
  const Weighting weighting{floor.margins(), true};
  const double step_m = floor.lattice().step_m;
  std::vector<Polyline> near(path.size());
  for (size_t i = 0; i < path.size(); ++i) {
    std::ranges::copy_if(obstacles, std::back_inserter(near[i]), [&](Point obstacle) {
      return length(obstacle - path[i]) < floor.margins().comfort_m + 2 * step_m;
    });
  }
  const auto weight = [&](size_t i, Point place) {
    double clearance_m = floor.clearanceM(place);
    for (const Point obstacle : near[i]) clearance_m = std::min(clearance_m, length(obstacle - place));
    return weighting.at(clearance_m);
  };
  std::vector<bool> is_open(path.size());
  for (int round = 0; round < kBandRounds; ++round) {
    for (size_t i = 1; i + 1 < path.size(); ++i) {
      const Point tension = path[i - 1] + path[i + 1] - 2 * path[i];
      // A straight stretch in the open feels no force, and most of a long path is that.
      if (is_open[i] && length(tension) < 1e-4 * step_m) continue;
      const Point along = 0.5 * (path[i + 1] - path[i - 1]);
      const Point aside{-along.y_m, along.x_m};
      const double left = weight(i, path[i] + 0.25 * aside);
      const double right = weight(i, path[i] - 0.25 * aside);
      is_open[i] = left == 1 && right == 1;
      path[i] = path[i] + 0.4 * (tension - 4 * (left - right) / (left + right) * aside);
    }
  }
}

}  // namespace

double lengthOf(std::span<const Point> line) {
  double length_m = 0;
  for (size_t i = 1; i < line.size(); ++i) length_m += length(line[i] - line[i - 1]);
  return length_m;
}

Polyline resampled(std::span<const Point> line, double step_m) {
  const double total_m = lengthOf(line);
  const double spacing_m = total_m / std::max(1.0, std::ceil(total_m / step_m));
  Polyline even = {line.front()};
  double along_m = 0;
  for (size_t i = 1; i < line.size(); ++i) {
    const double part_m = length(line[i] - line[i - 1]);
    for (double next_m = 0; (next_m = static_cast<double>(even.size()) * spacing_m) <
                            std::min(along_m + part_m, total_m - spacing_m / 2);) {
      even.push_back(line[i - 1] + (next_m - along_m) / part_m * (line[i] - line[i - 1]));
    }
    along_m += part_m;
  }
  even.push_back(line.back());
  return even;
}

Result<Polyline> planPath(const Floor& floor, Point from, const Goal& goal, const PathOptions& options) {
  return guarded([&] {
    const Floor::Lattice& lattice = floor.lattice();
    const std::string_view at_goal = floor.obstacleAt(goal.position);
    const double needed_m = options.stops ? floor.margins().stand_m : floor.margins().pass_m;
    Search search(floor, options, from);
    std::vector<std::pair<double, cv::Point>> ends;
    visitNodesNear(
        lattice, goal.position, std::max(goal.reach_m, lattice.step_m), [&](cv::Point node, double distance_m) {
          const bool fits =
              search.clearanceM(node) >= floor.margins().pass_m && floor.clearanceM(lattice.placeOf(node)) >= needed_m;
          if (fits) ends.emplace_back(distance_m, node);
        });
    if (ends.empty() && !at_goal.empty()) throw Error("{} lies {}", goal.name, at_goal);
    if (ends.empty()) throw Error("the robot has no room to stand at {}", goal.name);
    if (!search.canStart()) {
      const std::string_view at_start = floor.obstacleAt(from);
      throw Error("by the plan, the robot stands {}", at_start.empty() ? "too near a wall" : at_start);
    }
    std::ranges::stable_sort(ends, {}, [](const auto& end) { return end.first; });
    search.run(ends.front().second);
    const auto end = std::ranges::find_if(ends, [&](const auto& one) { return search.hasReached(one.second); });
    if (end == ends.end()) throw Error("no way to {} is wide enough for the robot", goal.name);

    Polyline path = search.pathTo(end->second);
    if (path.size() == 1) path.push_back(path.front());
    path.front() = from;
    if (end->first < lattice.step_m) path.back() = goal.position;
    path = resampled(path, lattice.step_m);
    if (options.prefers_room) relax(path, floor, options.obstacles);
    return path;
  });
}

}  // namespace cairn::navigate
