#include "core/mapping/drawing.h"

#include <algorithm>
#include <array>

#include "core/mapping/doubt.h"

namespace cairn::mapping {
namespace {

/// The commonest direction of the walls, to a right angle.
double mainDirectionRad(const Graph& graph, size_t part) {
  std::vector<double> directions_rad;
  for (size_t i = part; i < graph.size(); ++i) {
    if (graph.partOf(i) != part) continue;
    for (const Surfel& surfel : graph.node(i).outline) {
      if (surfel.is_flat) directions_rad.push_back(directionOf(surfel.normal) + graph.pose(i).heading_rad);
    }
  }
  std::array<int, 45> counts{};
  for (const double direction_rad : directions_rad) {
    ++counts.at(static_cast<size_t>(cvRound(degrees(direction_rad) / 2 + 360)) % counts.size());
  }
  double main_rad = radians(2 * static_cast<double>(std::ranges::max_element(counts) - counts.begin()));
  for (int round = 0; round < 5; ++round) {
    double sum_rad = 0;
    double count = 1;
    for (const double direction_rad : directions_rad) {
      const double off_rad = direction_rad - main_rad - cvRound((direction_rad - main_rad) / (kPi / 2)) * (kPi / 2);
      if (std::abs(off_rad) > radians(4)) continue;
      sum_rad += off_rad;
      ++count;
    }
    main_rad += sum_rad / count;
  }
  return main_rad;
}

}  // namespace

Drawing sketchPlan(const Reconstruction& built, const plan::Settings& settings, const Progress& progress,
                   const std::optional<Pose>& graph_frame) {
  const Graph& graph = built.graph;
  if (graph.size() == 0) throw Error("there are no records to draw a plan from");
  const size_t part = built.mainPart();
  Pose page = graph_frame ? graph_frame->toInner(Pose{}) : Pose{graph.pose(part).position};
  page.heading_rad += std::remainder(mainDirectionRad(graph, part) - page.heading_rad, kPi / 2);
  Drawing drawing{.graph_frame = page.toInner(Pose{})};
  std::vector<plan::PosedRun> posed;
  for (size_t i = 0; i < built.runs.size(); ++i) {
    const Reconstruction::Run& run = built.runs[i];
    std::vector<Pose>& poses = drawing.poses.emplace_back();
    if (!built.isInMainPart(i)) continue;
    for (const Pose& pose : built.posesOf(i)) poses.push_back(page.toInner(pose));
    posed.push_back({run.log, poses, run.beam_rad});
  }
  for (const Edge& edge : graph.edges()) {
    if (edge.kind != Edge::Kind::kClosure || graph.partOf(edge.from) != part) continue;
    const Node& from = graph.node(edge.from);
    const Node& to = graph.node(edge.to);
    drawing.closures.push_back({{from.run, from.record}, {to.run, to.record}});
  }
  drawing.grid = orThrow(plan::drawGrid(posed, settings, progress));
  return drawing;
}

Drawing drawPlan(const Reconstruction& built, const plan::Settings& settings, const Progress& progress,
                 const std::optional<Pose>& graph_frame) {
  Drawing drawing = sketchPlan(built, settings, progress, graph_frame);
  drawing.doubts = doubtsAbout(built);
  return drawing;
}

Drawing drawAsPlaced(const std::vector<plan::PlacedPath>& paths, const plan::Settings& settings,
                     const Progress& progress) {
  std::vector<plan::PosedRun> runs;
  Drawing drawing;
  for (const plan::PlacedPath& path : paths) {
    runs.push_back(plan::PosedRun::along(path));
    drawing.poses.push_back(runs.back().poses);
  }
  drawing.grid = orThrow(plan::drawGrid(runs, settings, progress));
  return drawing;
}

Table trajectoryTable(const std::vector<std::vector<Pose>>& poses, const std::vector<NamedLog>& logs) {
  size_t count = 0;
  for (const NamedLog& named : logs) count += named.log.size();
  return {{"run", "record", "x_m", "y_m", "heading_deg"}, count, [poses, logs](size_t row) -> Table::Row {
            size_t run = 0;
            for (; row >= logs[run].log.size(); ++run) row -= logs[run].log.size();
            const size_t record = logs[run].log.firstRecord() + row;
            if (row >= poses[run].size()) return {run, record, Cell(), Cell(), Cell()};
            const Pose& pose = poses[run][row];
            return {run, record, rounded(pose.position.x_m, 4), rounded(pose.position.y_m, 4),
                    rounded(degrees(pose.heading_rad), 3)};
          }};
}

}  // namespace cairn::mapping
