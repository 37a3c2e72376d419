#include "core/stereo/detect/detector.h"

#include <malloc.h>

#include <set>

#include "core/stereo/detect/explanation.h"
#include "tests/core/stereo/pictures.h"
#include "tests/support/testing.h"

namespace {

thread_local size_t allocations = 0;

}  // namespace

// Replacing these is the one portable way to count allocations.
void* operator new(size_t bytes, std::align_val_t alignment) {
  ++allocations;
  void* memory = memalign(static_cast<size_t>(alignment), std::max<size_t>(bytes, 1));
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void* operator new(size_t bytes) { return operator new(bytes, std::align_val_t{alignof(std::max_align_t)}); }
[[gnu::noinline]] void operator delete(void* memory) noexcept { free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*bytes*/) noexcept { free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  free(memory);
}

namespace cairn::stereo {

class DetectorTest : public QObject {
  Q_OBJECT

  static std::vector<Landmark> landmarksOf(const PicturePair& pair, const Settings& settings = {}) {
    Detector detector(settings);
    orThrow(detector.detect(pair));
    return detector.landmarks();
  }

  /// Of the landmarks asked for, the share whose disparity is that of some surface within `reach_px`.
  static double shareRight(const Settings& settings, double tolerance_px, int reach_px) {
    const cv::Mat1f truth = officeTruth().disparities;
    const std::vector<Landmark> landmarks = landmarksOf(officePictures(), settings);
    const auto right = std::ranges::count_if(landmarks, [&](const Landmark& one) {
      const cv::Mat1f near =
          truth({cvRound(one.pixel.x) - reach_px, cvRound(one.pixel.y) - reach_px, 2 * reach_px + 1, 2 * reach_px + 1});
      return std::any_of(near.begin(), near.end(),
                         [&](float disparity) { return std::abs(disparity - one.match.disparity_px) <= tolerance_px; });
    });
    return static_cast<double>(right) / settings.count;
  }

  static QString faultOf(const cv::Mat& left, const cv::Mat& right, const Settings& settings = {}) {
    return test::failureOf(Detector(settings).detect({left, right}));
  }

 private Q_SLOTS:
  void findsAnyShiftToAFractionOfAPixel() {
    Random random(1);
    for (uint64_t trial = 0; trial < 12; ++trial) {
      const cv::Size size{160 + static_cast<int>(random.below(150)), 120 + static_cast<int>(random.below(100))};
      const double shift_px = random.uniform(2, 30);
      cv::Mat picture = blotches(size, trial + 1);
      if (trial % 2 == 0) cv::extractChannel(picture, picture, 0);
      const std::vector<Landmark> landmarks = landmarksOf({picture, moved(picture, shift_px)}, {.count = 12});
      QCOMPARE(landmarks.size(), 12U);
      for (const Landmark& one : landmarks) {
        CAIRN_NEAR(one.match.disparity_px, shift_px, 0.08);
        for (const Landmark& other : landmarks)
          QVERIFY(&one == &other || distance(one.pixel, other.pixel) >= 0.05 * std::sqrt(size.area()));
      }
    }
  }

  void measuresTheOffice() {
    QVERIFY(shareRight({}, 0.4, 2) >= 0.9);
    QVERIFY(shareRight(Settings::paper(), 1.5, 4) >= 0.8);
  }

  void eachCouplingHelpsToPair() {
    Settings settings = Settings::paper();
    const double biased = shareRight(settings, 2, 4);
    settings.bias = 0;
    const double coupled = shareRight(settings, 2, 4);
    settings.field_coupling = 0;
    settings.map_coupling = false;
    QVERIFY(biased > coupled && coupled > shareRight(settings, 2, 4));
  }

  void aSearchAlongTheRowCanReplaceTheRightField() {
    Settings settings = Settings::paper();
    settings.attention = true;
    QVERIFY(shareRight(settings, 1.5, 4) >= 0.8);
  }

  void sigmaCountsTheCalibration() {
    for (const Landmark& one : landmarksOf(officePictures(), {.calibration_error_px = 1}))
      QVERIFY(one.match.sigma_px >= 1 && one.match.sigma_px < 3);
    QVERIFY(landmarksOf(officePictures(), {.calibration_error_px = 0}).at(0).match.sigma_px < 0.3);
  }

  void fewerLandmarksAreTheFirstOfMore() {
    const std::vector<Landmark> many = landmarksOf(officePictures(), {.count = 30});
    const std::vector<Landmark> few = landmarksOf(officePictures(), {.count = 5});
    QVERIFY(std::ranges::equal(few, std::span(many).first(5), {}, &Landmark::pixel, &Landmark::pixel));
  }

  void namesEachFaultOfAPair() {
    const auto [left, right] = officePictures();
    for (const Settings& settings : {Settings(), Settings::paper()}) {
      CAIRN_CONTAINS(faultOf(right, left, settings), "swapped");
      CAIRN_CONTAINS(faultOf(left, moved(right, 0, 5), settings), "not rectified");
      CAIRN_CONTAINS(faultOf(left, left, settings), "no parallax");
    }
    CAIRN_CONTAINS(faultOf(left, blotches(left.size(), 1)), "too little in common");
    CAIRN_CONTAINS(faultOf(left * 0, right * 0), "too little in common");
    CAIRN_CONTAINS(faultOf(left, moved(left, 60), {.disparity_share = 0.1}), "too near");
    CAIRN_CONTAINS(faultOf(left, right.rowRange(0, 200)), "the left is 384 x 288 and the right 384 x 200");
    CAIRN_CONTAINS(faultOf(left.rowRange(0, 20), right.rowRange(0, 20)), "from 64 to 8192 px");
    CAIRN_CONTAINS(faultOf(cv::Mat1f(80, 80), cv::Mat1f(80, 80)), "8-bit");
  }

  void aRepeatingPatternGivesNoWrongDistance() {
    cv::Mat picture = blotches({320, 200}, 1);
    cv::repeat(blotches({24, 100}, 2), 1, 13).copyTo(picture({0, 0, 312, 100}));
    for (const double share : {0.35, 0.1}) {
      for (const Landmark& one :
           landmarksOf({picture, moved(picture, 40)}, {.disparity_share = share, .count = 60, .check_pair = false})) {
        CAIRN_NEAR(one.match.disparity_px, 40, 0.5);
      }
    }
  }

  // A build with sanitizers turns a read past a buffer into a failure here.
  void anySettingsAndSizesGiveSoundLandmarks() {
    Random random(2);
    for (uint64_t trial = 0; trial < 60; ++trial) {
      Values values;
      for (const Parameter& parameter : Settings::schema().parameters) {
        if (random.chance(0.6)) continue;
        const double share = random.chance(0.5) ? random.uniform() : static_cast<double>(random.below(2));
        values[parameter.name] = parameter.isNumber()        ? parameter.valueAt(share)
                                 : parameter.choices.empty() ? Value(share > 0.5)
                                                             : Value(parameter.choices[random.below(2)]);
      }
      Settings settings = orThrow(Settings::schema().changed(trial % 2 == 0 ? Settings() : Settings::paper(), values));
      settings.count = std::min(settings.count, 12);
      settings.most_steps = std::min(settings.most_steps, 40);
      const cv::Size size{64 + static_cast<int>(random.below(70)), 64 + static_cast<int>(random.below(40))};
      const cv::Mat picture = blotches(size, trial + 1);
      Detector detector(settings, random.uniform(-20, 3));
      if (!detector.track({picture, moved(picture, 4)})) continue;
      QVERIFY(std::ssize(detector.landmarks()) <= settings.count);
      for (const Landmark& one : detector.landmarks()) {
        QVERIFY(cv::Rect2d({}, cv::Size2d(size)).contains({one.pixel.x, one.pixel.y}));
        QVERIFY(std::isfinite(one.match.disparity_px) && one.match.sigma_px > 0);
      }
    }
  }

  void laterFramesAllocateNothing() {
    const PicturePair pair = officePictures();
    for (const Settings& settings : {Settings(), Settings::paper()}) {
      Detector detector(settings);
      for (int i = 0; i < 3; ++i) orThrow(detector.track(pair));
      const size_t before = allocations;
      const bool found = detector.track(pair).has_value();
      QCOMPARE(allocations, before);
      QVERIFY(found && before > 0);
    }
  }

  void landmarksKeepTheirNumbersWhileTheCameraPans() {
    const auto [left, right] = officePictures();
    Detector detector;
    std::map<int, Spot> places;
    size_t known = 0;
    for (int frame = 0; frame < 6; ++frame) {
      const cv::Rect view(9 * frame, 3 * frame, 320, 260);
      std::set<int> numbers;
      for (const Landmark& one : orThrow(detector.track({left(view), right(view)}))) {
        const Spot place{one.pixel.x + view.x, one.pixel.y + view.y};
        const auto [first, fresh] = places.emplace(one.id, place);
        CAIRN_NEAR(distance(first->second, place), 0, 5);
        QVERIFY(numbers.insert(one.id).second);
        known += fresh ? 0 : 1;
      }
    }
    QVERIFY(known >= 85);
  }

  void steppingTheFieldsFindsWhatDetectingDoes() {
    Detector detector(Settings::paper());
    detector.begin(officePictures());
    for (int i = 0; i < 2000 && detector.landmarks().size() < 20; ++i) detector.stepFields();
    QVERIFY(std::ranges::equal(detector.landmarks(), landmarksOf(officePictures(), Settings::paper()), {},
                               &Landmark::pixel, &Landmark::pixel));
  }

  void explainsLandmarksAndOtherPlaces() {
    cv::Mat picture = blotches({240, 160}, 1);
    picture({140, 60, 70, 70}) = cv::Scalar::all(128);
    Detector detector;
    const Landmark best = orThrow(detector.detect({picture, moved(picture, 10)})).front();
    const Explanation hit = explain(detector.eyes(), detector.tried(), {}, {best.pixel.x + 2, best.pixel.y}, 5);
    QCOMPARE(hit.place.pixel, best.pixel);
    CAIRN_CONTAINS(QString::fromStdString(hit.text()), "is a landmark");
    CAIRN_CONTAINS(QString::fromStdString(hit.text()), QString::fromStdString(mapName(hit.contributions.front().map)));
    QCOMPARE(explain(detector.eyes(), detector.tried(), {}, {175, 95}, 5).place.match.status, MatchStatus::kNoPeak);
  }
};

const test::Registration<DetectorTest> kDetectorTest;

}  // namespace cairn::stereo

#include "detector_test.moc"
