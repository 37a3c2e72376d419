#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/common/least_squares.h"
#include "core/matching/scan.h"
#include "core/matching/uncertain_pose.h"

/// A true trajectory from raw drives: tracking, loop closing and the pose graph.
namespace cairn::mapping {

using matching::blended;
using matching::Matrix3;
using matching::Scan;
using matching::Surfel;
using matching::UncertainPose;

/// A pose of the graph, with what was seen since the node before.
struct Node {
  size_t run = 0;
  size_t record = 0;
  /// Along its run.
  double travel_m = 0;
  /// As the tracker had it: true over some metres, and adrift over many.
  Pose tracked;
  /// Both in its own frame. The outline is the scan, thinned for searching.
  Scan scan;
  Scan outline;
  /// From a few beams, not from a laser.
  bool is_sparse = false;
};

/// A measured pose of one node, as seen from another.
struct Edge {
  enum class Kind {
    /// To the next node of a run.
    kStep,
    /// To an earlier pass, whose place was already known.
    kLink,
    /// To an earlier pass that had to be searched for.
    kClosure
  };

  size_t from = 0;
  size_t to = 0;
  Kind kind = Kind::kStep;
  /// The covariance includes what was known before the measurement, so it is finite in every direction.
  UncertainPose measured;
  Matrix3 information;
};

/// Two points, each in the frame of a node, that a person says are one.
struct NodeTie {
  size_t from = 0;
  Point from_point;
  size_t to = 0;
  Point to_point;
};

/// The nodes of each run are consecutive. Runs that are joined form a part, and only within one do poses compare.
class Graph {
 public:
  /// `step` leads to it from the node before, unless it starts a run.
  void addNode(Node node, const UncertainPose& step);
  /// Joining two parts moves the later one to fit.
  void addEdge(const Edge& edge);
  void addTie(const NodeTie& tie);
  /// Takes out the edges between the stretches around two nodes, and allows no more.
  void forbid(size_t a, size_t b);
  [[nodiscard]] bool allows(const Edge& edge) const;
  /// Steps stay. Parts may fall apart.
  void removeEdges(const std::function<bool(const Edge&)>& is_unwanted);

  [[nodiscard]] size_t size() const { return nodes_.size(); }
  [[nodiscard]] const Node& node(size_t index) const { return *nodes_[index]; }
  [[nodiscard]] const Pose& pose(size_t index) const { return poses_[index]; }
  [[nodiscard]] const std::vector<Edge>& edges() const { return edges_; }
  [[nodiscard]] std::span<const size_t> edgesAt(size_t index) const { return edges_at_[index]; }
  /// The first node of the part that holds this one.
  [[nodiscard]] size_t partOf(size_t index) const { return part_of_run_[node(index).run]; }
  /// The travel between two nodes; infinite between runs.
  [[nodiscard]] double travelBetweenM(size_t a, size_t b) const;
  /// The first and the last node of its run within this much travel of a node.
  [[nodiscard]] std::pair<size_t, size_t> stretchAround(size_t index, double travel_m) const;
  /// The squared Mahalanobis distance between an edge and the poses.
  [[nodiscard]] double strainOf(const Edge& edge) const;

  struct Reached {
    size_t node = 0;
    /// Its pose as seen from the start, with the covariance along the surest chain of edges.
    UncertainPose seen;
  };
  /// The nodes of the same part, surest first, until they are less sure than `most_sigma_m`.
  [[nodiscard]] std::vector<Reached> reachFrom(size_t start, double most_sigma_m) const;

  /// Robust least squares over the poses from `first_free` on.
  SolverSummary solve(size_t first_free = 0, const Progress& progress = {});

 private:
  void joinParts(size_t a, size_t b, const Pose& b_from_a);

  /// Shared, so that a graph is cheap to copy.
  std::vector<std::shared_ptr<const Node>> nodes_;
  std::vector<Pose> poses_;
  std::vector<Edge> edges_;
  std::vector<NodeTie> ties_;
  std::vector<std::pair<size_t, size_t>> forbidden_;
  std::vector<std::vector<size_t>> edges_at_;
  std::vector<size_t> part_of_run_;
};

}  // namespace cairn::mapping
