#include "core/mapping/voting.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/matching/occupancy_counter.h"

namespace cairn::mapping {
namespace {

constexpr double kBallotCellM = 0.2;
constexpr int kDirections = 180;
constexpr double kDirectionRad = 2 * kPi / kDirections;
// Surfels are paired if their normals differ by at most this many directions.
constexpr int kPairedDirections = 6;
constexpr size_t kMostHeadings = 20;
constexpr double kDistinctM = 0.7;
constexpr double kDistinctRad = radians(8);

size_t directionAt(int index) { return static_cast<size_t>((index % kDirections + kDirections) % kDirections); }

/// The places of the flat surfels, by the direction that they face.
struct Facings {
  explicit Facings(const Scan& scan) {
    for (const Surfel& surfel : scan) {
      if (surfel.is_flat)
        places.at(directionAt(cvRound(directionOf(surfel.normal) / kDirectionRad))).push_back(surfel.place);
    }
  }

  [[nodiscard]] double countNear(int direction, int within) const {
    size_t count = 0;
    for (int i = -within; i <= within; ++i) count += places.at(directionAt(direction + i)).size();
    return static_cast<double>(count);
  }

  std::array<std::vector<Point>, kDirections> places;
};

/// Of the headings in the window, those at which the walls' directions agree best.
std::vector<int> likelyHeadings(const Facings& moved, const Facings& fixed, const SearchWindow& window) {
  std::array<double, kDirections> own{};
  std::array<double, kDirections> known{};
  for (int i = 0; i < kDirections; ++i) {
    own.at(directionAt(i)) = moved.countNear(i, 1);
    known.at(directionAt(i)) = std::sqrt(fixed.countNear(i, 1));
  }
  const int half = std::min(cvCeil(window.turn_rad / kDirectionRad), kDirections / 2);
  const int middle = cvRound(window.centre.heading_rad / kDirectionRad);
  std::vector<std::pair<double, int>> ranked;
  for (int heading = middle - half; heading <= middle + half; ++heading) {
    double likeness = 0;
    for (int i = 0; i < kDirections; ++i) likeness += own.at(directionAt(i)) * known.at(directionAt(i + heading));
    ranked.emplace_back(-likeness, heading);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), half > kDirections / 4 ? 2 * kMostHeadings : kMostHeadings));
  std::vector<int> headings;
  for (const auto& entry : ranked) headings.push_back(entry.second);
  return headings;
}

struct VotedPose {
  float votes = 0;
  Pose pose;
};

/// Adds it to the best few, unless a better one lies near.
void keepIfDistinct(std::vector<VotedPose>& best, const VotedPose& offered, size_t most) {
  const auto is_near = [&](const VotedPose& other) {
    return length(other.pose.position - offered.pose.position) < kDistinctM &&
           std::abs(wrapped(other.pose.heading_rad - offered.pose.heading_rad)) < kDistinctRad;
  };
  if (std::ranges::any_of(best, [&](const VotedPose& other) { return other.votes >= offered.votes && is_near(other); }))
    return;
  std::erase_if(best, is_near);
  best.insert(std::ranges::upper_bound(best, offered.votes, std::greater(), &VotedPose::votes), offered);
  best.resize(std::min(best.size(), most));
}

}  // namespace

std::vector<Pose> votedPoses(const Scan& moved, const Scan& fixed, const SearchWindow& window, size_t most) {
  matching::Bounds bounds;
  for (const Surfel& surfel : fixed) bounds.include(surfel.place);
  const Point centre = window.centre.position;
  constexpr double kBeyondM = 3;
  const Point low{std::max(bounds.low.x_m - kBeyondM, centre.x_m - window.radius_m),
                  std::max(bounds.low.y_m - kBeyondM, centre.y_m - window.radius_m)};
  const Point high{std::min(bounds.high.x_m + kBeyondM, centre.x_m + window.radius_m),
                   std::min(bounds.high.y_m + kBeyondM, centre.y_m + window.radius_m)};
  if (!(low.x_m < high.x_m && low.y_m < high.y_m)) return {};
  cv::Mat1f votes(cvCeil((high.y_m - low.y_m) / kBallotCellM) + 1, cvCeil((high.x_m - low.x_m) / kBallotCellM) + 1);
  const Facings own(moved);
  const Facings known(fixed);
  std::vector<VotedPose> best;
  for (const int heading : likelyHeadings(own, known, window)) {
    const matching::Transform turn({{}, heading * kDirectionRad});
    votes = 0;
    for (int direction = 0; direction < kDirections; ++direction) {
      // What faces a rare way says more than the long walls of a corridor.
      const auto weight = static_cast<float>(1 / std::sqrt(3 + own.countNear(direction, kPairedDirections)));
      for (const Point place : own.places.at(directionAt(direction))) {
        const Point shift = turn.turn(place) + low;
        for (int near = -kPairedDirections; near <= kPairedDirections; ++near) {
          for (const Point partner : known.places[directionAt(direction + heading + near)]) {
            const auto [x, y] = (1 / kBallotCellM) * (partner - shift);
            if (x >= 0 && y >= 0 && x < votes.cols && y < votes.rows) {
              votes(static_cast<int>(y), static_cast<int>(x)) += weight;
            }
          }
        }
      }
    }
    for (int row = 1; row < votes.rows; ++row) {
      const float* const below = votes[row - 1];
      const float* const above = votes[row];
      for (int column = 1; column < votes.cols; ++column) {
        const float sum = below[column - 1] + below[column] + above[column - 1] + above[column];
        if (sum <= (best.size() < most ? 1 : best.back().votes)) continue;
        const Point place = low + kBallotCellM * Point{static_cast<double>(column), static_cast<double>(row)};
        keepIfDistinct(best, {sum, {place, wrapped(heading * kDirectionRad)}}, most);
      }
    }
  }
  std::vector<Pose> poses;
  for (const VotedPose& voted : best) poses.push_back(voted.pose);
  return poses;
}

}  // namespace cairn::mapping
