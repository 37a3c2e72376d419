#include "core/mapping/graph.h"

#include <algorithm>
#include <limits>
#include <queue>

namespace cairn::mapping {
namespace {

/// One number for a covariance: the variance of a place 10 m away.
double spreadOf(const Matrix3& covariance) { return covariance(0, 0) + covariance(1, 1) + 100 * covariance(2, 2); }

}  // namespace

void Graph::addNode(Node node, const UncertainPose& step) {
  const size_t index = size();
  const bool starts_run = index == 0 || nodes_.back()->run != node.run;
  if (starts_run) part_of_run_.resize(node.run + 1, index);
  poses_.push_back(starts_run ? node.tracked : poses_.back().toOuter(step.pose));
  nodes_.push_back(std::make_shared<const Node>(std::move(node)));
  edges_at_.emplace_back();
  if (!starts_run) addEdge({index - 1, index, Edge::Kind::kStep, step, step.covariance.inv()});
}

void Graph::joinParts(size_t a, size_t b, const Pose& b_from_a) {
  if (partOf(a) == partOf(b)) return;
  if (partOf(a) > partOf(b)) return joinParts(b, a, b_from_a.toInner(Pose{}));
  const size_t kept = partOf(a);
  const size_t moved = partOf(b);
  const Pose from = poses_[b];
  const Pose to = poses_[a].toOuter(b_from_a);
  for (size_t i = moved; i < size(); ++i) {
    if (partOf(i) == moved) poses_[i] = to.toOuter(from.toInner(poses_[i]));
  }
  std::ranges::replace(part_of_run_, moved, kept);
}

void Graph::addEdge(const Edge& edge) {
  joinParts(edge.from, edge.to, edge.measured.pose);
  edges_at_[edge.from].push_back(edges_.size());
  edges_at_[edge.to].push_back(edges_.size());
  edges_.push_back(edge);
}

void Graph::addTie(const NodeTie& tie) {
  const double turn_rad = wrapped(poses_[tie.to].heading_rad - poses_[tie.from].heading_rad);
  joinParts(tie.from, tie.to, {tie.from_point - rotated(tie.to_point, turn_rad), turn_rad});
  ties_.push_back(tie);
}

void Graph::forbid(size_t a, size_t b) {
  forbidden_.emplace_back(a, b);
  removeEdges([this](const Edge& edge) { return !allows(edge); });
}

bool Graph::allows(const Edge& edge) const {
  // A false closure brings false links and further closures with it, as far as the two passes run side by side.
  constexpr double kForbiddenM = 30;
  const auto joins = [&](size_t a, size_t b) {
    return travelBetweenM(edge.from, a) < std::min(kForbiddenM, travelBetweenM(edge.from, b)) &&
           travelBetweenM(edge.to, b) < std::min(kForbiddenM, travelBetweenM(edge.to, a));
  };
  return std::ranges::none_of(
      forbidden_, [&](const auto& pair) { return joins(pair.first, pair.second) || joins(pair.second, pair.first); });
}

void Graph::removeEdges(const std::function<bool(const Edge&)>& is_unwanted) {
  std::erase_if(edges_, [&](const Edge& edge) { return edge.kind != Edge::Kind::kStep && is_unwanted(edge); });
  for (size_t i = size(); i-- > 0;) {
    edges_at_[i].clear();
    part_of_run_[node(i).run] = i;
  }
  const auto unite = [this](size_t a, size_t b) {
    const size_t first = std::min(partOf(a), partOf(b));
    const size_t second = std::max(partOf(a), partOf(b));
    if (first != second) std::ranges::replace(part_of_run_, second, first);
  };
  for (size_t i = 0; i < edges_.size(); ++i) {
    edges_at_[edges_[i].from].push_back(i);
    edges_at_[edges_[i].to].push_back(i);
    unite(edges_[i].from, edges_[i].to);
  }
  for (const NodeTie& tie : ties_) unite(tie.from, tie.to);
}

double Graph::travelBetweenM(size_t a, size_t b) const {
  return node(a).run == node(b).run ? std::abs(node(a).travel_m - node(b).travel_m)
                                    : std::numeric_limits<double>::infinity();
}

std::pair<size_t, size_t> Graph::stretchAround(size_t index, double travel_m) const {
  size_t first = index;
  size_t last = index;
  while (first > 0 && travelBetweenM(first - 1, index) <= travel_m) --first;
  while (last + 1 < size() && travelBetweenM(last + 1, index) <= travel_m) ++last;
  return {first, last};
}

double Graph::strainOf(const Edge& edge) const {
  const cv::Vec3d error = matching::vectorOf(edge.measured.pose.toInner(poses_[edge.from].toInner(poses_[edge.to])));
  return error.dot(edge.information * error);
}

std::vector<Graph::Reached> Graph::reachFrom(size_t start, double most_sigma_m) const {
  struct Offer {
    double spread;
    size_t node;
    /// An index into `reached`.
    size_t via;
    const Edge* edge;

    bool operator<(const Offer& other) const { return std::pair(spread, node) > std::pair(other.spread, other.node); }
  };
  std::vector<Reached> reached;
  std::vector<bool> is_reached(size());
  std::priority_queue<Offer> offers;
  offers.push({0, start, 0, nullptr});
  while (!offers.empty()) {
    const Offer offer = offers.top();
    offers.pop();
    if (is_reached[offer.node]) continue;
    is_reached[offer.node] = true;
    UncertainPose seen;
    if (offer.edge) {
      const Edge& edge = *offer.edge;
      seen = reached[offer.via].seen.then(edge.to == offer.node ? edge.measured : edge.measured.inverse());
      seen.pose = poses_[start].toInner(poses_[offer.node]);
      if (seen.sigmaM() > most_sigma_m) continue;
    }
    reached.push_back({offer.node, seen});
    for (const size_t index : edges_at_[offer.node]) {
      const Edge& edge = edges_[index];
      const size_t other = edge.from + edge.to - offer.node;
      if (is_reached[other]) continue;
      offers.push({offer.spread + spreadOf(edge.measured.covariance), other, reached.size() - 1, &edge});
    }
  }
  return reached;
}

}  // namespace cairn::mapping
