#include "core/formats/plan/nav2_export.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <map>
#include <opencv2/core.hpp>
#include <set>

#include "core/formats/plan/plan_file.h"
#include "tests/support/testing.h"

namespace cairn::plan {

class Nav2ExportTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void mapWaypointsAndGraphShareOneUprightFrame() {
    // A room of 10 m by 6 m, turned by 0.4 rad, with a wall from its top down to 2 m above its bottom.
    Grid grid{cv::Mat(60, 100, CV_8U, cv::Scalar(kFree)), {100, 60, 0.1, {{-3, 2}, 0.4}}};
    grid.cells({50, 0, 1, 40}) = +kOccupied;
    RangeLog log(Rig{.sensors = {{"front"}}});
    const std::vector<Point> corners = {{4.7, 5}, {4.7, 1.7}, {5.4, 1.7}, {5.4, 5}};
    for (size_t leg = 1; leg < corners.size(); ++leg) {
      const Point way = corners[leg] - corners[leg - 1];
      for (int i = 0; i < 40; ++i)
        log.append(std::vector{1.0F},
                   grid.frame.origin.toOuter(Pose{corners[leg - 1] + (i / 40.0) * way, directionOf(way)}));
    }
    const std::vector<Mark> marks = {
        {.at = {60, 15}, .name = "no: \"1\""}, {.at = {60, 20}, .name = "no: \"1\""}, {.at = {5, 5}}};
    const test::Scratch scratch;
    QCOMPARE(orThrow(exportForNav2(grid, marks, {{log, {}}}, scratch.path("lab.yaml"))).size(), size_t{4});

    const PlanPicture map = orThrow(loadPlan(scratch.path("lab.yaml")));
    const auto grey_at = [&](Point place) {
      return qGray(
          map.image.pixel(static_cast<int>(map.frame.toPixel(place).x), static_cast<int>(map.frame.toPixel(place).y)));
    };
    QCOMPARE(map.frame.origin.heading_rad, 0.0);
    QCOMPARE(grey_at(grid.frame.toWorld({50.5, 20})), +kOccupied);
    QCOMPARE(grey_at(grid.frame.toWorld({50.5, 50})), +kFree);

    const Point door = grid.frame.toWorld(marks[0].at);
    const double half_rad = (0.4 + kPi / 2) / 2;
    const QString waypoints = QString::fromStdString(scratch.read("lab.waypoints.yaml"));
    CAIRN_CONTAINS(
        waypoints,
        fmt::format("waypoints:\n  \"no: \\\"1\\\"\":\n    pose: [{:.6f}, {:.6f}, 0.000000]\n    orientation: [{:.6f}, "
                    "0.000000, 0.000000, {:.6f}]\n  \"no: \\\"1\\\" 2\":",
                    door.x_m, door.y_m, std::cos(half_rad), std::sin(half_rad))
            .c_str());

    std::map<int, Point> nodes;
    std::set<int> ids;
    std::set<std::pair<int, int>> edges;
    const QJsonArray features =
        QJsonDocument::fromJson(QByteArray::fromStdString(scratch.read("lab.graph.geojson")))["features"].toArray();
    for (const QJsonValue feature : features) {
      const QJsonValue properties = feature["properties"];
      const QJsonValue place = feature["geometry"]["coordinates"];
      QVERIFY(ids.insert(properties["id"].toInt()).second);
      if (feature["geometry"]["type"].toString() == "Point") {
        nodes[properties["id"].toInt()] = grid.frame.origin.toInner(Point{place[0].toDouble(), place[1].toDouble()});
      } else {
        edges.emplace(properties["startid"].toInt(), properties["endid"].toInt());
      }
    }
    std::set<int> reached = {0};
    for (size_t round = 0; round < nodes.size(); ++round) {
      for (const auto& [from, to] : edges) {
        QVERIFY(edges.contains({to, from}));
        const bool crosses = (nodes.at(from).x_m < 5.05) != (nodes.at(to).x_m < 5.05);
        QVERIFY(!crosses || std::min(nodes.at(from).y_m, nodes.at(to).y_m) < 2);
        if (reached.contains(from)) reached.insert(to);
      }
    }
    QVERIFY(nodes.size() > 6);
    QCOMPARE(reached.size(), nodes.size());

    orThrow(exportForNav2(grid, {}, {}, scratch.path("lab.yaml")));
    QVERIFY(scratch.read("lab.waypoints.yaml").find("pose") == std::string::npos);
  }
};

const test::Registration<Nav2ExportTest> kNav2ExportTest;

}  // namespace cairn::plan

#include "nav2_export_test.moc"
