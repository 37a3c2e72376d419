#include "core/mapping/walls.h"

#include <algorithm>
#include <numeric>

namespace cairn::mapping {
namespace {

using Line = matching::LineFit::Line;

constexpr double kOnWallM = 0.04;
constexpr double kLongestGapM = 0.8;
constexpr size_t kFewestEchoes = 5;
constexpr size_t kTraceEchoes = 5;
constexpr double kDirectionMemoryM = 40;

struct PlacedEcho {
  Wall::Member id;
  size_t sensor = 0;
  Point place;
  Point to_sensor;
  bool is_taken = false;
};

struct WallSeed {
  double straightness = 0;
  size_t echo = 0;
  Line line;
};

std::vector<WallSeed> seedsIn(const std::vector<PlacedEcho>& echoes) {
  std::vector<std::vector<size_t>> traces;
  for (size_t i = 0; i < echoes.size(); ++i) {
    traces.resize(std::max(traces.size(), echoes[i].sensor + 1));
    traces[echoes[i].sensor].push_back(i);
  }
  std::vector<WallSeed> seeds;
  for (const std::vector<size_t>& trace : traces) {
    for (size_t end = trace.size(); end >= kTraceEchoes; end -= 2) {
      const size_t middle = trace[end - 1 - kTraceEchoes / 2];
      matching::LineFit fit;
      for (size_t i = end - kTraceEchoes; i < end; ++i) fit.add(echoes[trace[i]].place);
      Line line = fit.line(echoes[middle].to_sensor);
      if (line.across_m > kOnWallM / 2 || line.along_m > kLongestGapM) continue;
      // A beam that looks ahead keeps hitting one spot, which shows no direction.
      if (line.along_m < kOnWallM) line.normal = echoes[middle].to_sensor;
      seeds.push_back({std::min(line.along_m, 0.2) / (line.across_m + 0.005), middle, line});
    }
  }
  std::ranges::stable_sort(seeds, std::greater(), &WallSeed::straightness);
  return seeds;
}

/// The free echoes on a line, within `reach_m` of its centre and not beyond a gap.
void gather(const std::vector<PlacedEcho>& echoes, const Line& line, double reach_m,
            std::vector<std::pair<double, size_t>>& found) {
  found.clear();
  for (size_t i = 0; i < echoes.size(); ++i) {
    const Point offset = echoes[i].place - line.centre;
    if (std::abs(dot(offset, line.normal)) > kOnWallM) continue;
    const double along_m = cross(line.normal, offset);
    if (std::abs(along_m) < reach_m && !echoes[i].is_taken && dot(echoes[i].to_sensor, line.normal) > 0.15) {
      found.emplace_back(along_m, i);
    }
  }
  if (found.empty()) return;
  std::ranges::sort(found);
  auto first = std::ranges::min_element(found, {}, [](const auto& entry) { return std::abs(entry.first); });
  auto end = first + 1;
  while (end != found.end() && end->first - end[-1].first < kLongestGapM) ++end;
  while (first != found.begin() && first->first - first[-1].first < kLongestGapM) --first;
  found.erase(end, found.end());
  found.erase(found.begin(), first);
}

}  // namespace

std::vector<Wall> findWalls(std::span<Sounding> soundings) {
  std::vector<PlacedEcho> echoes;
  for (size_t i = 0; i < soundings.size(); ++i) {
    const matching::Transform frame(soundings[i].pose);
    for (size_t k = 0; auto& [sensor, surfel] : soundings[i].echoes) {
      surfel = {surfel.place, (-1 / length(surfel.place)) * surfel.place};
      echoes.push_back({{i, k++}, sensor, frame.toOuter(surfel.place), frame.turn(surfel.normal)});
    }
  }
  std::vector<Wall> walls;
  std::vector<std::pair<double, size_t>> found;
  for (const WallSeed& seed : seedsIn(echoes)) {
    if (echoes[seed.echo].is_taken) continue;
    Line line = seed.line;
    for (size_t before = 0;; before = found.size()) {
      gather(echoes, line, 4 * line.along_m + 0.3, found);
      if (found.size() < kFewestEchoes) break;
      matching::LineFit fit;
      for (const auto& entry : found) fit.add(echoes[entry.second].place);
      const Point normal = line.normal;
      line = fit.line(normal);
      if (line.along_m < kOnWallM) line.normal = normal;
      if (found.size() <= before + before / 10) break;
    }
    if (found.size() < kFewestEchoes) continue;
    Wall& wall = walls.emplace_back(Wall{line});
    for (const auto& entry : found) {
      PlacedEcho& echo = echoes[entry.second];
      echo.is_taken = true;
      wall.members.push_back(echo.id);
      Sounding& sounding = soundings[echo.id.sounding];
      Surfel& surfel = sounding.echoes[echo.id.echo].surfel;
      if (line.along_m >= kOnWallM) surfel = {surfel.place, rotated(line.normal, -sounding.pose.heading_rad), true};
    }
  }
  return walls;
}

void WallDirections::add(double direction_rad, double weight) {
  const int nearest = cvRound(degrees(direction_rad));
  const auto bin = static_cast<size_t>((nearest + 720) % 90);
  weights_.at(bin) += weight;
  offsets_deg_.at(bin) += weight * (degrees(direction_rad) - nearest);
}

void WallDirections::fade(double travel_m) {
  const double kept = std::exp(-travel_m / kDirectionMemoryM);
  for (double& weight : weights_) weight *= kept;
  for (double& offset_deg : offsets_deg_) offset_deg *= kept;
}

WallDirections::Usual WallDirections::near(double direction_rad) const {
  double direction_deg = degrees(direction_rad);
  double weight = 0;
  // Mean shift.
  for (const int within_deg : {6, 3, 2}) {
    const int nearest = cvRound(direction_deg);
    double sum_deg = 0;
    weight = 0;
    for (int i = nearest - within_deg; i <= nearest + within_deg; ++i) {
      const auto bin = static_cast<size_t>((i + 720) % 90);
      weight += weights_.at(bin);
      sum_deg += weights_.at(bin) * i + offsets_deg_.at(bin);
    }
    if (weight <= 0) return {};
    direction_deg = sum_deg / weight;
  }
  return {radians(direction_deg), weight / std::accumulate(weights_.begin(), weights_.end(), 1.0)};
}

}  // namespace cairn::mapping
