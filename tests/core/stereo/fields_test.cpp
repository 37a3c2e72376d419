#include "core/stereo/detect/field_search.h"
#include "tests/core/stereo/pictures.h"
#include "tests/support/testing.h"

namespace cairn::stereo {

class FieldsTest : public QObject {
  Q_OBJECT

  static double fired(double u, const Settings& settings) { return 1 / (1 + std::exp(-settings.steepness * u)); }

  /// Where a function that is positive at `low` and negative at `high` is zero.
  template <class Function>
  static double rootOf(const Function& function, double low, double high) {
    for (int i = 0; i < 60; ++i) (function((low + high) / 2) > 0 ? low : high) = (low + high) / 2;
    return low;
  }

  static FieldPair evenlyStimulated(const Settings& settings, float stimulus, int steps) {
    FieldPair fields;
    fields.prepare(40, 35, settings);
    fields.stimulusColumns(kLeft).fill(stimulus);
    for (int i = 0; i < steps; ++i) fields.step();
    return fields;
  }

  /// The field equation, term by term, with every sum written out.
  static cv::Mat1d plainStep(const cv::Mat1d& own, const cv::Mat1d& other, const cv::Mat1d& stimulus, int side,
                             const Settings& settings) {
    const auto output = [&](const cv::Mat1d& u, int x, int y) {
      return cv::Rect({}, u.size()).contains({x, y}) ? fired(u(y, x), settings) : 0;
    };
    const cv::Mat1d taps = cv::getGaussianKernel(9, settings.excitation_cells);
    double total = 0;
    for (const double u : own) total += fired(u, settings);
    cv::Mat1d next = own.clone();
    next.forEach([&](double& u, const int* at) {
      double excitation = 0;
      for (int i = 0; i < 81; ++i)
        excitation += taps(i / 9) * taps(i % 9) * output(own, at[1] + i % 9 - 4, at[0] + i / 9 - 4);
      double z = 0;
      for (int d = 0; d < own.cols; ++d) {
        for (const int dy : {-1, 0, 1})
          z +=
              bell(d, settings.coupling_share * own.cols) * bell(dy, 0.5) * output(other, at[1] + side * d, at[0] + dy);
      }
      u += settings.time_step *
           (-u + settings.resting_level + stimulus(at[0], at[1]) + settings.excitation * excitation -
            std::min(settings.inhibition * total, settings.most_inhibition) + settings.field_coupling * z / (1 + z));
    });
    return next;
  }

  struct Blob {
    MapCell cell;
    float height;
  };

  static Plane blobs(const std::vector<Blob>& list) {
    Plane plane;
    plane.resize(64, 40);
    for (int y = 0; y < plane.height(); ++y) {
      for (int x = 0; x < plane.width(); ++x) {
        for (const auto& [cell, height] : list)
          plane(x, y) += height * static_cast<float>(bell(std::hypot(x - cell.x, y - cell.y), 1.5));
      }
    }
    return plane;
  }

 private Q_SLOTS:
  void withoutInteractionACellRelaxesToItsInput() {
    const Settings settings{.excitation = 0, .inhibition = 0, .field_coupling = 0};
    const double goal = settings.resting_level + 0.5;
    CAIRN_NEAR(evenlyStimulated(settings, 0.5F, 4).activity(kLeft, {3, 3}), goal + (-1.3 - goal) * std::pow(0.7, 4),
               1e-6);
  }

  void globalInhibitionReachesItsEquilibrium() {
    const Settings settings{.excitation = 0, .inhibition = 0.002, .time_step = 0.1, .field_coupling = 0};
    const double wanted =
        rootOf([&](double u) { return -u - 0.3 + 0.8 - 0.002 * 40 * 35 * fired(u, settings); }, -2, 2);
    CAIRN_NEAR(evenlyStimulated(settings, 0.8F, 150).activity(kLeft, {20, 17}), wanted, 1e-4);
  }

  // u = h + S + k f(u) has a low root that vanishes at a fold. Below the fold the field stays low; above, it ignites.
  void excitationMakesTheFieldBistable() {
    const Settings settings{.resting_level = -0.6, .inhibition = 0, .field_coupling = 0};
    const auto balance = [&](double stimulus) {
      return [=](double u) { return -u - 0.6 + stimulus + 2 * fired(u, settings); };
    };
    const double fold_u =
        rootOf([&](double u) { return 1 - 20 * fired(u, settings) * (1 - fired(u, settings)); }, -1, 0);
    const double fold = -balance(0)(fold_u);
    CAIRN_NEAR(evenlyStimulated(settings, static_cast<float>(fold - 0.02), 200).activity(kLeft, {20, 17}),
               rootOf(balance(fold - 0.02), -2, fold_u), 1e-3);
    CAIRN_NEAR(evenlyStimulated(settings, static_cast<float>(fold + 0.02), 200).activity(kLeft, {20, 17}),
               rootOf(balance(fold + 0.02), 0, 4), 1e-3);
  }

  // Amari's condition for a disc of activity that sustains itself: the input at its rim is zero.
  void aBumpOutlivesItsStimulusAtAmarisRadius() {
    const Settings settings{.steepness = 20,
                            .excitation = 3,
                            .excitation_cells = 1.5,
                            .inhibition = 0.015,
                            .time_step = 0.2,
                            .field_coupling = 0};
    const auto at_rim = [&](double radius) {
      const double squared = radius * radius / (1.5 * 1.5);
      return -0.3 + 3 * (1 - std::exp(-squared) * std::cyl_bessel_i(0, squared)) / 2 - 0.015 * kPi * radius * radius;
    };
    FieldPair fields;
    fields.prepare(40, 35, settings);
    for (int i = 0; i < 9; ++i) fields.stimulusColumns(kLeft)(16 + i / 3, 19 + i % 3) = 1;
    for (int i = 0; i < 400; ++i) {
      if (i == 40) fields.stimulusColumns(kLeft).fill(0);
      fields.step();
    }
    double area = 0;
    for (int i = 0; i < 40 * 35; ++i) area += fields.output(kLeft, {i % 40, i / 40});
    CAIRN_NEAR(std::sqrt(area / kPi), rootOf(at_rim, 2, 10), 0.3);
    QCOMPARE(fields.leader(kLeft), (MapCell{20, 17}));
    QVERIFY(fields.output(kRight, fields.leader(kRight)) < 0.01);
  }

  void theFastFieldsFollowTheWrittenEquation() {
    const Settings settings = Settings::paper();
    std::array<cv::Mat1d, 2> stimuli;
    std::array<cv::Mat1d, 2> wanted;
    for (const Eye eye : kEyes) {
      cv::Mat plane;
      cv::extractChannel(blotches({41, 21}, 7 + eye), plane, 0);
      cv::normalize(plane, stimuli[eye], 0, 1, cv::NORM_MINMAX, CV_64F);
      cv::pow(stimuli[eye], 3, stimuli[eye]);
      wanted[eye] = cv::Mat1d(plane.size(), -1.3);
    }
    constexpr int kSteps = 12;
    for (int i = 0; i < kSteps; ++i) {
      wanted = {plainStep(wanted[kLeft], wanted[kRight], stimuli[kLeft], -1, settings),
                plainStep(wanted[kRight], wanted[kLeft], stimuli[kRight], 1, settings)};
    }
    forEachInstructionSet([&] {
      FieldPair fields;
      fields.prepare(41, 21, settings);
      for (const Eye eye : kEyes) {
        for (int i = 0; i < 41 * 21; ++i)
          fields.stimulusColumns(eye)(i / 41, i % 41) = static_cast<float>(stimuli[eye](i / 41, i % 41));
      }
      for (int i = 0; i < kSteps; ++i) fields.step();
      for (const Eye eye : kEyes) {
        for (int i = 0; i < 41 * 21; ++i)
          CAIRN_NEAR(fields.activity(eye, {i % 41, i / 41}), wanted[eye](i / 41, i % 41), 0.01);
        cv::Point winner;
        cv::minMaxLoc(wanted[eye], nullptr, nullptr, nullptr, &winner);
        QVERIFY(wanted[eye](winner) > 0.5);
        QCOMPARE(fields.leader(eye), (MapCell{winner.x, winner.y}));
      }
    });
  }

  void couplingFavoursThePossibleSideOfTheRow() {
    // The right eye's strongest blob is in another row, and its second is on the impossible side.
    const Plane left = blobs({{{30, 10}, 1}});
    const Plane right = blobs({{{30, 30}, 1}, {{45, 10}, 0.97F}, {{24, 10}, 0.94F}});
    for (const double coupling : {0.0, 0.5}) {
      FieldSearch search;
      search.start(left, right, {0, 64}, {.field_coupling = coupling, .bias = 0, .attention = false, .refine = false});
      for (int i = 0; i < 30; ++i) search.step();
      QCOMPARE(search.fields().leader(kRight), coupling > 0 ? (MapCell{24, 10}) : (MapCell{30, 30}));
    }
  }

  void theRightFieldCompetesAgainWhileTheLeftKeepsItsWinner() {
    FieldSearch search;
    search.start(blobs({{{30, 10}, 1}}), blobs({{{28, 10}, 1}}), {0, 64}, {});
    const MapCell winner = search.settle().left;
    QCOMPARE(search.competeAgain(winner, blobs({{{27, 10}, 0.4F}, {{19, 10}, 0.9F}})).value(), (MapCell{19, 10}));
    QCOMPARE(search.fields().leader(kLeft), winner);
    QVERIFY(!search.competeAgain(winner, blobs({{{19, 30}, 1}})));
  }

  void fadingInhibitionReturnsToStrongTargetsMoreOften() {
    const Plane plane = blobs({{{10, 8}, 1}, {{30, 16}, 0.6F}, {{50, 24}, 0.4F}, {{20, 32}, 0.3F}});
    FieldSearch search;
    search.start(plane, plane, {0, 16}, {.return_fixations = 8});
    std::vector<int> rows;
    for (int i = 0; i < 60; ++i) {
      const MapCell winner = search.settle().left;
      rows.push_back(winner.y);
      search.moveOn({{winner.pixel(), winner.pixel()}, 24});
    }
    QCOMPARE(std::vector(rows.begin(), rows.begin() + 4), (std::vector{8, 16, 24, 32}));
    const auto visits = [&](int row) { return std::ranges::count(rows, row); };
    QVERIFY(visits(8) > visits(16) && visits(16) > visits(32) && visits(32) > 1);
  }

  void theActivityMovesWithTheGaze() {
    FieldSearch search;
    const Plane before = blobs({{{50, 10}, 1}});
    search.start(before, before, {0, 16}, {});
    search.settle();
    // A stronger blob has come into view, but the field holds on to its target.
    const Plane after = blobs({{{32, 20}, 0.8F}, {{10, 30}, 1}});
    search.follow(after, after, {MapCell{-18, 10}, MapCell{-18, 10}}, {-8, 8});
    QCOMPARE(search.settle().left, (MapCell{32, 20}));
  }
};

const test::Registration<FieldsTest> kFieldsTest;

}  // namespace cairn::stereo

#include "fields_test.moc"
