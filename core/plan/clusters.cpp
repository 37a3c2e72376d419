#include "core/plan/clusters.h"

#include <numeric>

namespace cairn::plan {
namespace {

constexpr double kSameDirectionRad = radians(60);

class Clusterer {
 public:
  Clusterer(const std::vector<Outing>& runs, const Settings& settings)
      : settings_(settings),
        step_m_(settings.along_m / 2),
        landmarks_(WaypointIndex::ofLandmarks(runs, std::hypot(settings.along_m, settings.across_m))),
        paths_(WaypointIndex::ofPaths(runs, step_m_, std::hypot(settings.along_m, settings.across_m))),
        taken_(landmarks_.all().size()) {}

  std::vector<Cluster> run(const Progress& progress) {
    std::map<size_t, Cluster> by_first_member;
    for (const size_t seed : densestFirst(progress)) {
      if (taken_[seed]) continue;
      progress.report(1);
      const Pose centre = meanOf(freeAround(landmarks_.all()[seed].pose), landmarks_.all()[seed].pose);
      size_t passes = 0;
      const std::vector<size_t> members = oneOfEachPass(centre, passes);
      for (const size_t member : members) taken_[member] = true;
      if (std::ssize(members) >= settings_.fewest_sightings)
        by_first_member[members.front()] = describe(members, centre, passes);
    }
    std::vector<Cluster> clusters;
    for (const auto& [first, cluster] : by_first_member) clusters.push_back(cluster);
    return clusters;
  }

 private:
  [[nodiscard]] std::vector<size_t> around(const WaypointIndex& index, const Pose& centre) const {
    std::vector<size_t> found = index.near(centre.position);
    const Point forward = unitVector(centre.heading_rad);
    std::erase_if(found, [&](size_t i) {
      const Pose& pose = index.all()[i].pose;
      const Point offset = pose.position - centre.position;
      return std::abs(dot(forward, offset)) > settings_.along_m ||
             std::abs(cross(forward, offset)) > settings_.across_m ||
             std::abs(wrapped(pose.heading_rad - centre.heading_rad)) > kSameDirectionRad;
    });
    return found;
  }

  [[nodiscard]] std::vector<size_t> freeAround(const Pose& centre) const {
    std::vector<size_t> found = around(landmarks_, centre);
    std::erase_if(found, [this](size_t i) { return taken_[i]; });
    return found;
  }

  [[nodiscard]] double alongM(const Pose& centre, size_t landmark) const {
    return centre.toInner(landmarks_.all()[landmark].pose.position).x_m;
  }

  [[nodiscard]] std::vector<size_t> densestFirst(const Progress& progress) const {
    const size_t count = landmarks_.all().size();
    std::vector<double> density(count);
    for (size_t i = 0; i < count; ++i) {
      progress.report(static_cast<double>(i) / static_cast<double>(count));
      const Pose& own = landmarks_.all()[i].pose;
      const Point forward = unitVector(own.heading_rad);
      for (const size_t other : around(landmarks_, own)) {
        density[i] += settings_.along_m - std::abs(dot(forward, landmarks_.all()[other].pose.position - own.position));
      }
    }
    std::vector<size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](size_t i) { return density[i]; });
    return order;
  }

  [[nodiscard]] Pose meanOf(const std::vector<size_t>& members, const Pose& near) const {
    Pose sum;
    for (const size_t member : members) {
      const Pose inner = near.toInner(landmarks_.all()[member].pose);
      sum = {sum.position + inner.position, sum.heading_rad + inner.heading_rad};
    }
    const double share = 1 / static_cast<double>(members.size());
    return near.toOuter(Pose{share * sum.position, share * sum.heading_rad});
  }

  // A pass that ends or turns back before the centre had no chance to see it, and does not count.
  std::vector<size_t> oneOfEachPass(const Pose& centre, size_t& passes) const {
    const std::vector<size_t> candidates = freeAround(centre);
    const std::vector<size_t> nearby = around(paths_, centre);
    const auto place_of = [this](size_t i) { return std::pair(landmarks_.all()[i].run, landmarks_.all()[i].travel_m); };
    std::vector<size_t> members;
    for (const auto pass : passesIn(nearby, paths_)) {
      const Waypoint& entry = paths_.all()[pass.front()];
      const Waypoint& exit = paths_.all()[pass.back()];
      const auto first =
          std::ranges::lower_bound(candidates, std::pair(entry.run, entry.travel_m - step_m_), {}, place_of);
      const auto end = std::ranges::upper_bound(candidates, std::pair(exit.run, exit.travel_m + step_m_), {}, place_of);
      if (first != end)
        members.push_back(
            *std::ranges::min_element(first, end, {}, [&](size_t i) { return std::abs(alongM(centre, i)); }));
      if (first != end || (centre.toInner(entry.pose.position).x_m <= 0 && centre.toInner(exit.pose.position).x_m >= 0))
        ++passes;
    }
    return members;
  }

  [[nodiscard]] Cluster describe(const std::vector<size_t>& members, const Pose& near, size_t passes) const {
    Cluster cluster{meanOf(members, near), members.size(), passes};
    double squares = 0;
    for (const size_t member : members) squares += std::pow(alongM(cluster.centre, member), 2);
    cluster.spread_m = std::sqrt(squares / static_cast<double>(members.size()));
    return cluster;
  }

  Settings settings_;
  double step_m_;
  WaypointIndex landmarks_;
  WaypointIndex paths_;
  std::vector<bool> taken_;
};

}  // namespace

std::vector<Cluster> findClusters(const std::vector<Outing>& runs, const Settings& settings, const Progress& progress) {
  return Clusterer(runs, settings).run(progress);
}

Table clusterTable(const std::vector<Cluster>& clusters) {
  return {
      {"x_m", "y_m", "heading_deg", "seen", "passes", "spread_m"}, clusters.size(), [clusters](size_t i) -> Table::Row {
        const auto& [centre, seen, passes, spread_m] = clusters[i];
        return {rounded(centre.position.x_m, 3),
                rounded(centre.position.y_m, 3),
                rounded(degrees(centre.heading_rad), 1),
                seen,
                passes,
                rounded(spread_m, 3)};
      }};
}

}  // namespace cairn::plan
