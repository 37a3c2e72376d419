#include "core/mapping/mapper.h"

#include "core/mapping/corrections.h"
#include "core/mapping/drawing.h"
#include "core/mapping/pose_cost.h"
#include "tests/core/mapping/test_building.h"
#include "tests/support/testing.h"

namespace cairn::mapping {
namespace {

const std::vector<Point> kLap = {{0, 0}, {22, 0}, {22, 12}, {0, 12}, {0, 0}, {14, 0}};

/// With the first poses made to coincide.
double worstMissM(const std::vector<Pose>& poses, const std::vector<Pose>& truth, const Pose& start,
                  const Pose& true_start) {
  double worst_m = poses.size() == truth.size() ? 0 : 1e9;
  for (size_t i = 0; i < std::min(poses.size(), truth.size()); ++i) {
    worst_m = std::max(worst_m, length(start.toInner(poses[i].position) - true_start.toInner(truth[i].position)));
  }
  return worst_m;
}

double worstMissM(const std::vector<Pose>& poses, const std::vector<Pose>& truth) {
  return worstMissM(poses, truth, poses.at(0), truth[0]);
}

/// Each beam gives the nearest of five rays across its width.
RangeLog withWideBeams(const sim::World& world, const RangeLog& thin, const std::vector<Pose>& truth) {
  Random random(2);
  RangeLog log(thin.rig());
  for (size_t i = 0; i < truth.size(); ++i) {
    std::vector<float> ranges_m(thin.rig().sensors.size(), 100);
    for (const double off_deg : {-11.0, -5.5, 0.0, 5.5, 11.0}) {
      std::ranges::transform(readingsAt(world, thin.rig(), truth[i].toOuter(Pose{{}, radians(off_deg)}), random),
                             ranges_m, ranges_m.begin(), [](float a, float b) { return std::min(a, b); });
    }
    log.append(ranges_m, thin.pose(i));
  }
  return log;
}

/// As if the robot had been carried over these records, with its laser covered.
RangeLog withBlindSlip(const RangeLog& whole, size_t first, size_t count) {
  RangeLog log(whole.rig());
  const std::vector<float> nothing(whole.rig().sensors.size(), kNoReading);
  for (size_t i = 0; i < whole.size(); ++i) {
    const bool is_blind = i >= first && i < first + count;
    const Pose odometry =
        i < first
            ? whole.pose(i)
            : whole.pose(first).toOuter(whole.pose(first + count).toInner(whole.pose(std::max(i, first + count))));
    log.append(is_blind ? std::span(nothing) : whole.rangesM(i), odometry);
  }
  return log;
}

}  // namespace

class MapperTest : public QObject {
  Q_OBJECT

  const sim::World world_ = ringCorridor(22, 12, 4);
  const std::vector<Pose> truth_ = posesAlong(kLap);
  const RangeLog laser_ = logAlong(world_, fanOf(181, 30), truth_);

 private Q_SLOTS:
  void aLaserGivesATrueSquarePlan() {
    const Drawing drawing = drawPlan(reconstruct({{"lap", laser_}}), {});
    QVERIFY(length(laser_.pose(laser_.size() - 1).position - truth_.back().position) > 5);
    CAIRN_NEAR(worstMissM(drawing.poses[0], truth_), 0, 0.1);
    QVERIFY(drawing.doubts.empty());
    CAIRN_NEAR(drawing.poses[0][0].heading_rad, 0, radians(0.3));
    const auto cell_at = [&](Point place) {
      const plan::Pixel at = drawing.grid.frame.toPixel(place);
      return drawing.grid.cells.at<uint8_t>(cvFloor(at.y), cvFloor(at.x));
    };
    QCOMPARE(cell_at({11, 0.5}), +plan::kFree);
    QCOMPARE(cell_at({11, 6}), +plan::kUnknown);
    int wall_cells = 0;
    for (int i = -6; i <= 6; ++i) wall_cells += cell_at({-0.5, -1 + 0.05 * i}) == plan::kOccupied;
    QVERIFY(wall_cells == 1 || wall_cells == 2);
  }

  void elevenBeamsWillDo() {
    const Reconstruction built = reconstruct({{"lap", logAlong(world_, fanOf(11, 5), truth_)}});
    QCOMPARE(built.runs[0].beam_rad, 0.0);
    CAIRN_NEAR(worstMissM(built.posesOf(0), truth_), 0, 0.5);
  }

  void wideBeamsAreToldFromThinOnes() {
    const Reconstruction built =
        reconstruct({{"lap", withWideBeams(world_, logAlong(world_, fanOf(9, 5), truth_), truth_)}});
    CAIRN_NEAR(built.runs[0].beam_rad, radians(22.5), 1e-6);
    CAIRN_NEAR(worstMissM(built.posesOf(0), truth_), 0, 1.2);
  }

  void liveAndWholeLogsGiveTheSamePoses() {
    for (const RangeLog& whole : {laser_, logAlong(world_, fanOf(11, 5), truth_)}) {
      RangeLog live(whole.rig());
      Mapper mapper;
      for (size_t i = 0; i < whole.size(); ++i) {
        live.append(whole.rangesM(i), whole.pose(i));
        mapper.take(live);
      }
      CAIRN_NEAR(length(mapper.pose().position - truth_.back().position), 0, 0.5);
      mapper.finish();
      QVERIFY(mapper.reconstruction().posesOf(0) == reconstruct({{"lap", whole}}).posesOf(0));
    }
  }

  void runsAreJoinedAndAStrangerIsLeftOut() {
    const std::vector<Pose> back = posesAlong({{22, 9}, {22, 0}, {0, 0}, {0, 8}});
    const Drawing drawing =
        drawPlan(reconstruct({{"lap", laser_},
                              {"back", logAlong(world_, laser_.rig(), back)},
                              {"elsewhere", logAlong(ringCorridor(22, 12, 9), laser_.rig(), back)}}),
                 {});
    CAIRN_NEAR(worstMissM(drawing.poses[1], back, drawing.poses[0][0], truth_[0]), 0, 0.1);
    QVERIFY(drawing.poses[2].empty());
  }

  void aStruckClosureStaysOut() {
    const std::vector<Pose> back = posesAlong({{22, 7}, {22, 0}, {8, 0}});
    const Reconstruction built =
        reconstruct({{"lap", laser_.cut(0, 450)}, {"back", logAlong(world_, laser_.rig(), back)}});
    const Drawing drawing = drawPlan(built, {});
    QVERIFY(!drawing.closures.empty());
    QVERIFY(drawPlan(corrected(built, {.struck = {drawing.closures[0]}}), {}).poses[1].empty());
  }

  void anUnnoticedSlipOfSixMetresIsMended() {
    const std::vector<Pose> poses = reconstruct({{"lap", withBlindSlip(laser_, 520, 75)}}).posesOf(0);
    CAIRN_NEAR(length(poses.back().position - truth_.back().position), 0, 0.5);
  }

  void aFoldIsDoubted() {
    // Without finish(), which would mend it.
    Mapper mapper;
    mapper.take(withBlindSlip(laser_, 520, 75));
    mapper.endRun();
    const Drawing drawing = drawPlan(mapper.reconstruction(), {});
    QVERIFY(length(drawing.poses[0].back().position - truth_.back().position) > 3);
    QVERIFY(!drawing.doubts.empty());
  }

  void aTieBringsTwoPlacesTogether() {
    // The lap stops short of its start, so only the tie can tell that 3 m went missing.
    const size_t last = 850;
    const Reconstruction built = reconstruct({{"lap", withBlindSlip(laser_, 520, 40).cut(0, last + 1)}});
    const Drawing drawing = drawPlan(built, {});
    const Point place = truth_[last].position + Point{0, -1};
    const Point drawn = drawing.poses[0][last].toOuter(truth_[last].toInner(place));
    const Tie tie{{0, 0}, place, {0, last}, truth_[last].toInner(place)};
    QVERIFY(length(drawn - place) > 2);
    CAIRN_NEAR(length(corrected(built, {.ties = {tie}}).posesOf(0)[last].toOuter(tie.to_point) - place), 0, 0.15);

    const Tie clicked = tieBetween(built, drawing.graph_frame, {0.5, -1}, drawn);
    QVERIFY(clicked.from.record < 60 && clicked.to.record > last - 60);
    CAIRN_CONTAINS(test::failureOf(guarded([&] { return tieBetween(built, {}, {0, 0}, {50, 50}); })), "no two passes");
  }

  void itCanBeCancelledAndRefusesWhatItCannotMap() {
    QVERIFY_THROWS_EXCEPTION(Cancelled,
                             reconstruct({{"lap", laser_}}, Progress([](double share) { return share < 0.5; })));
    RangeLog distances(fanOf(3, 5));
    distances.append(std::vector<float>{1, 2, 3}, 0.0);
    CAIRN_CONTAINS(test::failureOf(guarded([&] {
                     return reconstruct({{"run.csv", distances}});
                   })),
                   "run.csv: it has no headings");
    CAIRN_CONTAINS(test::failureOf(guarded([] {
                     return drawPlan(reconstruct({{"none", RangeLog()}}), {});
                   })),
                   "no records");
    for (const size_t records : {1, 2, 9}) {
      for (const size_t beams : {2, 181}) {
        const RangeLog brief = logAlong(world_, fanOf(beams, 5), truth_).cut(0, records);
        QCOMPARE(drawPlan(reconstruct({{"brief", brief}}), {}).poses[0].size(), records);
      }
    }
  }

  void theEdgesSlopesAreItsFiniteDifferences() {
    const RelativePoseCost cost({{1, -0.4}, 0.6}, Matrix3(9, 1, 2, 1, 4, 0.5, 2, 0.5, 16));
    std::array<PoseBlock, 2> poses = {{{0.3, 2, 1}, {1.5, 2.2, 1.9}}};
    const std::array<const double*, 2> blocks = {poses[0].data(), poses[1].data()};
    std::array<Matrix3, 2> slopes;
    std::array<double*, 2> outputs = {slopes[0].val, slopes[1].val};
    cv::Vec3d here;
    cost.Evaluate(blocks.data(), here.val, outputs.data());
    for (size_t side = 0; side < 2; ++side) {
      for (int unknown = 0; unknown < 3; ++unknown) {
        cv::Vec3d there;
        poses.at(side).at(static_cast<size_t>(unknown)) += 1e-7;
        cost.Evaluate(blocks.data(), there.val, nullptr);
        poses.at(side).at(static_cast<size_t>(unknown)) -= 1e-7;
        for (int row = 0; row < 3; ++row)
          CAIRN_NEAR(slopes.at(side)(row, unknown), (there[row] - here[row]) / 1e-7, 1e-4);
      }
    }
  }
};

const test::Registration<MapperTest> kMapperTest;

}  // namespace cairn::mapping

#include "mapper_test.moc"
