#include "core/formats/ros/run_assembler.h"

#include "core/formats/ros/images.h"
#include "tests/support/testing.h"

namespace cairn::ros {

class RunAssemblerTest : public QObject {
  Q_OBJECT

  static constexpr float kFar = std::numeric_limits<float>::infinity();

  struct Run {
    explicit Run(const std::vector<Topic>& offered, std::optional<Rig> layout = {})
        : assembler(orThrow(chooseTopics(offered, {})), std::move(layout),
                    [this](const Rig&, const Record& record) { records.push_back(record); }, {.rounds = 1}) {}
    [[nodiscard]] Pose mount(size_t sensor) const { return assembler.rig()->sensors.at(sensor).mount; }

    std::vector<Record> records;
    RunAssembler assembler;
  };

  static Topic laser() { return {"/scan", "sensor_msgs/msg/LaserScan"}; }
  static Topic odom() { return {"/odom", "nav_msgs/Odometry"}; }
  static Topic tf() { return {"/tf", "tf2_msgs/TFMessage"}; }
  static Topic sonar(int number) { return {fmt::format("/sonar{}", number), "sensor_msgs/Range"}; }
  static LaserScan scanAt(double time_s) {
    return {{time_s, "laser"}, -1, 0.5, 0.25, 8, {1.5, kFar, 0.1F, kNoReading, 2}};
  }
  static Odometry odometryAt(double time_s, double x_m) {
    return {{time_s, "odom"}, "base_link", Transform::of({{x_m, 0}, 0})};
  }
  static Transforms link(const std::string& parent, const std::string& child, const Transform& transform) {
    return {{{{1, parent}, child, transform}}};
  }

 private Q_SLOTS:
  void aLaserIsTurnedByItsTransformEvenIfThatComesLate() {
    Run run({laser(), odom(), tf(), {"/tf_static", tf().type}});
    run.assembler.take("/odom", odometryAt(1, 0), 1);
    run.assembler.take("/scan", scanAt(1.25), 1.3);
    run.assembler.take("/odom", odometryAt(2, 4), 2);
    QVERIFY(run.records.empty());
    run.assembler.take("/tf_static", link("/base_link", "laser", Transform::of({{-0.04, 0}, kPi / 2})), 2);
    QCOMPARE(run.records.size(), 1U);
    QVERIFY(run.assembler.isMountingKnown());
    CAIRN_NEAR(run.mount(0).heading_rad, kPi / 2 - 1, 1e-9);
    CAIRN_NEAR(run.mount(0).position.x_m, -0.04, 1e-9);
    CAIRN_NEAR(run.records[0].pose->position.x_m, 1, 1e-9);
    const auto& ranges_m = run.records[0].ranges_m;
    QVERIFY(ranges_m[0] == 1.5F && std::isinf(ranges_m[1]) && std::isnan(ranges_m[2]) && std::isnan(ranges_m[3]));
  }

  void anUpsideDownLaserSweepsTheOtherWay() {
    Run run({laser(), tf()});
    run.assembler.take("/tf", link("base_link", "laser", {{}, {1, 0, 0, 0}}), 1);
    run.assembler.take("/tf", link("odom", "base_link", Transform::of({{3, 0}, 0})), 1);
    run.assembler.take("/tf", link("map", "odom", Transform::of({{0, 7}, 1})), 1);
    run.assembler.take("/scan", scanAt(1), 1);
    CAIRN_NEAR(run.mount(0).heading_rad, 1, 1e-9);
    CAIRN_NEAR(run.records.at(0).pose->position.x_m, 3, 1e-9);
    CAIRN_NEAR(run.assembler.odometryOnMap()->position.y_m, 7, 1e-9);
  }

  void theMapFollowsAFilterThatDisagreesWithTheWheels() {
    Run run({laser(), odom(), tf()});
    run.assembler.take("/tf", link("map", "odom", Transform::of({{0, 7}, 0})), 1);
    run.assembler.take("/odom", odometryAt(0.5, 2), 1);
    run.assembler.take("/tf", link("odom", "base_link", Transform::of({{10, 0}, 0})), 1);
    run.assembler.take("/odom", odometryAt(1.5, 4), 2);
    QCOMPARE(run.assembler.odometryOnMap()->toOuter(Point{3, 0}), (Point{10, 7}));
  }

  void aLaserOnAnotherClockGetsThePoseOfItsArrival() {
    for (const double clock_s : {-900.0, 900.0}) {
      Run run({laser(), odom(), tf()});
      for (int second = 1000; second < 1003; ++second) {
        run.assembler.take("/odom", odometryAt(second, second - 1000), second);
        run.assembler.take("/scan", scanAt(second + clock_s), second);
      }
      run.assembler.finish();
      QCOMPARE(run.records.at(1).pose->position.x_m, 1.0);
    }
  }

  void sixteenBitImagesKeepTheirHighBytes() {
    QCOMPARE(orThrow(toPicture(Image{{}, 2, 1, "mono16", false, 4, "abcd"})).at<cv::Vec3b>(0, 1)[0], 'd');
    QCOMPARE(orThrow(toPicture(Image{{}, 2, 1, "mono16", true, 4, "abcd"})).at<cv::Vec3b>(0, 1)[0], 'c');
    CAIRN_CONTAINS(test::failureOf(toPicture(CompressedImage{{}, "png", "%PDF-1.4"})), "neither JPEG nor PNG");
  }

  void aLaserWithoutTransformIsFlagged() {
    Run run({laser(), odom(), tf()});
    for (int second = 1; second <= 5; ++second) run.assembler.take("/scan", scanAt(second), second);
    QCOMPARE(run.records.size(), 5U);
    QVERIFY(!run.assembler.isMountingKnown() && !run.records[0].pose);
  }

  void rangeTopicsMakeARecordEachRound() {
    Run run({sonar(10), sonar(2), odom(), tf()});
    run.assembler.take("/tf", link("base_link", "s2", Transform::of({{}, 0.2})), 1);
    run.assembler.take("/tf", link("base_link", "s10", Transform::of({{}, 1})), 1);
    run.assembler.take("/odom", odometryAt(1, 0), 1);
    run.assembler.take("/sonar10", Range{{1, "s10"}, 0.5, 0.25, 5, 3}, 1);
    for (int second = 1; second <= 3; ++second)
      run.assembler.take("/sonar2", Range{{1, "s2"}, 0.5, 0.25, 5, 2}, second);
    run.assembler.finish();
    CAIRN_NEAR(run.mount(0).heading_rad, 0.2, 1e-9);
    QCOMPARE(run.records.size(), 3U);
    QCOMPARE(run.records[0].ranges_m, (std::vector<float>{2, 3}));
    QVERIFY(std::isnan(run.records[2].ranges_m[1]));
  }

  void aSonarsBearingIsNeverGuessed() {
    Run run({sonar(0)});
    run.assembler.take("/sonar0", Range{{1, "s0"}, 0.5, 0.25, 5, 3}, 1);
    CAIRN_CONTAINS(test::failureOf(guarded([&] { run.assembler.finish(); })), "give a layout");
  }

  void aPioneersCloudIsRecognised() {
    PointCloud cloud{{1, "base_link"}, {}};
    const Rig pioneer = orThrow(loadLayout("pioneer"));
    for (const Sensor& sensor : pioneer.sensors) {
      const Point echo = sensor.mount.toOuter(Point{cloud.points.empty() ? 5.0 : 1.25, 0});
      cloud.points.push_back({echo.x_m, echo.y_m, 0});
    }
    Run run({Topic{"/RosAria/sonar", "sensor_msgs/PointCloud"}});
    run.assembler.take("/RosAria/sonar", cloud, 1);
    run.assembler.finish();
    QVERIFY(std::isinf(run.records.at(0).ranges_m[0]));
    QCOMPARE(run.records[0].ranges_m[9], 1.25F);
  }

  void severalLasersAreListed() {
    const std::vector<Topic> offered = {{"/front", laser().type}, {"/rear", laser().type}};
    CAIRN_CONTAINS(test::failureOf(chooseTopics(offered, {})), "/front, /rear");
    QCOMPARE(orThrow(chooseTopics(offered, {"rear"})).ranges.at(0).name, "/rear");
  }

  void imagesBecomeRgbAndShortOnesAreRefused() {
    Image image{{}, 1, 2, "bgr8", false, 4, "abc-def-"};
    QCOMPARE(orThrow(toPicture(image)).at<cv::Vec3b>(1, 0)[0], 'f');
    image.data.pop_back();
    CAIRN_CONTAINS(test::failureOf(toPicture(image)), "does not match");
  }
};

const test::Registration<RunAssemblerTest> kRunAssemblerTest;

}  // namespace cairn::ros

#include "run_assembler_test.moc"
