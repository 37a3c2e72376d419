#include "core/mapping/mapper.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/common/result.h"
#include "core/mapping/links.h"
#include "core/matching/scan_matcher.h"

namespace cairn::mapping {
namespace {

constexpr double kNodeM = 0.75;
constexpr double kNodeRad = radians(70);
constexpr size_t kNodesSolvedAtOnce = 30;
constexpr double kFirstJoinM = 20;

double pieceLengthM(const Node& node) { return node.is_sparse ? 10 : 8; }

}  // namespace

void Mapper::take(const RangeLog& log, size_t end, const Progress& progress) {
  if (!tracker_ || !log.isSameRun(built_.runs.back().log)) {
    endRun(heldAt(progress, 0));
    tracker_ = log.rig().isLaser() ? laserTracker(log.rig()) : sparseTracker(log.rig());
    built_.runs.push_back({.first = built_.graph.size(), .end = built_.graph.size()});
    next_join_m_ = kFirstJoinM;
  }
  built_.runs.back().log = log;
  if (!log.empty() && !log.hasPoses() && !log.rig().isLaser()) {
    throw Error("it has no headings, and only a laser can do without; log x, y and heading, or keep the logged poses");
  }
  end = std::min(end, log.size());
  for (size_t record = tracker_->poses.size(); record < end; ++record) {
    tracker_->takeNext(log);
    if (tracker_->keyframes.empty() && record % 64 != 0) continue;
    const Progress here = heldAt(progress, static_cast<double>(record) / static_cast<double>(log.size()));
    here.report(0);
    takeKeyframes(here);
  }
}

void Mapper::endRun(const Progress& progress) {
  if (!tracker_) return;
  tracker_->finish(built_.runs.back().log);
  takeKeyframes(heldAt(progress, 0));
  if (!keyframes_.empty()) addNode(heldAt(progress, 0));
  const Reconstruction::Run& run = built_.runs.back();
  const bool has_rest = run.first < run.end && (built_.pieces.empty() || built_.pieces.back().last + 1 < run.end);
  if (has_rest) addPiece(heldAt(progress, 0));
  tracker_.reset();
}

void Mapper::finish(const Progress& progress) {
  endRun(progress);
  built_.complete(progress);
}

Pose Mapper::pose() const {
  const Graph& graph = built_.graph;
  const bool has_node = !built_.runs.empty() && built_.runs.back().first < graph.size();
  const bool is_tracking = tracker_ && !tracker_->poses.empty();
  if (!has_node) return is_tracking ? tracker_->poses.back() : Pose{};
  const size_t last = graph.size() - 1;
  return graph.pose(last).toOuter(is_tracking ? graph.node(last).tracked.toInner(tracker_->poses.back()) : Pose{});
}

void Mapper::takeKeyframes(const Progress& progress) {
  for (Keyframe& keyframe : std::exchange(tracker_->keyframes, {})) {
    const Reconstruction::Run& run = built_.runs.back();
    const bool is_first = run.first == run.end;
    const Pose moved = is_first ? Pose{} : built_.graph.node(run.end - 1).tracked.toInner(keyframe.pose);
    keyframes_.push_back(std::move(keyframe));
    if (is_first || length(moved.position) > kNodeM || std::abs(moved.heading_rad) > kNodeRad || keyframes_.size() > 40)
      addNode(progress);
  }
}

void Mapper::addNode(const Progress& progress) {
  Graph& graph = built_.graph;
  Reconstruction::Run& run = built_.runs.back();
  Node node{.run = built_.runs.size() - 1,
            .record = keyframes_.back().record,
            .tracked = keyframes_.back().pose,
            .is_sparse = !run.log.rig().isLaser()};
  matching::SurfaceMap pooled;
  Matrix3 odometry_covariance = matching::covarianceOf(1e-3, 1e-3);
  Matrix3 drift_covariance;
  for (const Keyframe& keyframe : std::exchange(keyframes_, {})) {
    pooled.add(keyframe.scan, node.tracked.toInner(keyframe.pose));
    odometry_covariance += keyframe.odometry_covariance;
    drift_covariance += keyframe.drift_covariance;
  }
  node.scan = pooled.surfels();
  matching::SurfaceMap thinned(kOutlineSpacingM);
  thinned.add(node.scan, {});
  node.outline = thinned.surfels();

  const double piece_m = pieceLengthM(node);
  UncertainPose step;
  if (run.first < run.end) {
    const Node& before = graph.node(run.end - 1);
    step.pose = before.tracked.toInner(node.tracked);
    node.travel_m = before.travel_m + length(step.pose.position);
    step.covariance = (odometry_covariance.inv() + matching::informationIn(node.scan)).inv() + drift_covariance;
  }
  run.beam_rad = tracker_->beam_rad;
  run.tracked.append(std::span(tracker_->poses).first(node.record + 1).subspan(run.tracked.size()));
  const size_t index = run.end++;
  graph.addNode(std::move(node), step);

  double strain = 0;
  for (const Edge& link : newLinksAt(graph, index)) {
    graph.addEdge(link);
    strain = std::max(strain, graph.strainOf(link));
  }
  if (strain > 9) std::ignore = graph.solve(std::max(index, kNodesSolvedAtOnce + 1) - kNodesSolvedAtOnce, progress);

  const bool has_piece = !built_.pieces.empty() && built_.pieces.back().last >= run.first;
  const double due_m = has_piece ? graph.node(built_.pieces.back().last).travel_m + piece_m / 2 : piece_m / 2;
  if (graph.node(index).travel_m >= due_m) addPiece(progress);
}

void Mapper::addPiece(const Progress& progress) {
  const Graph& graph = built_.graph;
  const size_t last = graph.size() - 1;
  const size_t first = graph.stretchAround(last, pieceLengthM(graph.node(last))).first;
  const size_t centre = (first + last) / 2;
  built_.pieces.push_back(
      {first, centre, last, std::make_shared<const Patch>(trackedAround(graph, centre, first, last))});
  built_.closeLoopAt(built_.pieces.size() - 1, 1, progress);
  // Ever more rarely, since each search covers the whole run.
  if (graph.partOf(last) > 0 && graph.node(last).travel_m >= next_join_m_) {
    next_join_m_ *= 2;
    built_.join(last, false, progress);
  }
}

Reconstruction reconstruct(const std::vector<NamedLog>& logs, const Progress& progress,
                           const std::function<void(const Reconstruction&)>& watch) {
  constexpr size_t kRecordsAtOnce = 100;
  Mapper mapper;
  for (size_t i = 0; i < logs.size(); ++i) {
    const Progress own = progress.step(i, logs.size());
    const RangeLog& log = logs[i].log;
    for (size_t end = kRecordsAtOnce; end < log.size() + 2 * kRecordsAtOnce; end += kRecordsAtOnce) {
      orThrow(guarded([&] { mapper.take(log, end, own); }), logs[i].name);
      if (watch) watch(mapper.reconstruction());
    }
    mapper.endRun(heldAt(own, 1));
  }
  mapper.finish(heldAt(progress, 1));
  return mapper.reconstruction();
}

}  // namespace cairn::mapping
