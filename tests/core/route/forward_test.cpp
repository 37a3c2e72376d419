#include <opencv2/imgproc.hpp>

#include "core/common/random.h"
#include "core/common/statistics.h"
#include "core/route/forward/forward_match.h"
#include "core/route/forward/forward_view.h"
#include "core/route/kernels/products.h"
#include "core/route/route_file.h"
#include "tests/core/route/lesson.h"
#include "tests/support/testing.h"

namespace cairn::route {

class ForwardTest : public QObject {
  Q_OBJECT

  static cv::Mat shapes(uint64_t seed) {
    cv::Mat1b picture(180, 480, 128);
    cv::RNG random(seed);
    const auto place = [&] { return cv::Point(random.uniform(0, picture.cols), random.uniform(0, picture.rows)); };
    for (int i = 0; i < 150; ++i) cv::line(picture, place(), place(), random.uniform(0, 256), random.uniform(2, 9));
    return picture;
  }
  static ForwardFit fitOf(const cv::Mat& taught, const cv::Mat& seen) {
    const locate::ForwardView view = forwardViewOf(taught);
    return ForwardMatcher(forwardViewOf(seen)).compare(view, ForwardThumbnail(view));
  }

  static constexpr Settings kCameraAlone{.use_ranges = false};
  const Lesson lesson_{Site::wing(14, 5), 14, {.ahead = true}};

 private Q_SLOTS:
  void slidingProductsEqualThePlainSums() {
    Random random(1);
    std::vector<int8_t> fixed(3 * kProductLanes);
    std::vector<int16_t> sliding(fixed.size() + 50);
    for (int8_t& value : fixed) value = static_cast<int8_t>(random.uniform(-128, 128));
    for (int16_t& value : sliding) value = static_cast<int16_t>(random.uniform(-128, 128));
    std::array<int32_t, 7> sums{};
    slidingProducts(fixed, sliding.data(), 8, sums);
    for (size_t k = 0; k < sums.size(); ++k)
      QCOMPARE(sums[k], std::inner_product(fixed.begin(), fixed.end(), &sliding[8 * k], 0));
  }

  void theShiftOfAPictureIsFoundInAnyLightAndSize() {
    const cv::Mat scene = shapes(1);
    const cv::Mat taught = scene.colRange(80, 400);
    CAIRN_NEAR(fitOf(taught, taught).correlation, 1, 1e-3);
    for (const int right_px : {-70, -9, 3, 41}) {
      cv::Mat seen;
      cv::resize(200 - 0.4 * scene.colRange(80 - right_px, 400 - right_px), seen, {}, 2, 2);
      const ForwardFit fit = fitOf(taught, seen);
      QVERIFY(fit.correlation > 0.4);
      CAIRN_NEAR(320 * fit.right_share, right_px, 1.5);
    }
    QVERIFY(fitOf(taught, shapes(2).colRange(80, 400)).correlation < 0.2);
  }

  void aCoveredLensGivesNoView() { QVERIFY(forwardViewOf(cv::Mat(90, 120, CV_8UC3, cv::Scalar::all(3))).empty()); }

  void aRouteKeepsItsViews() {
    const Route read = orThrow(decode(encode(lesson_.route), "a.route"));
    QVERIFY(read.forwardViewCount() > 20);
    QVERIFY(std::ranges::equal(read.nodes, lesson_.route.nodes, {}, &Node::views, &Node::views));
  }

  void theCameraAloneFindsItsPlace() {
    const Rover rover = lesson_.driven(lesson_.site, 4, 11);
    const Journey journey = orThrow(follow(lesson_.atlas(), rover.drive(), kCameraAlone));
    const std::vector<double> errors_m = lesson_.errorsM(journey, rover);
    QVERIFY(2 * errors_m.size() > journey.fixes.size());
    CAIRN_NEAR(summarise(errors_m).most, 0, 0.4);
  }

  void anotherBuildingIsNotLocated() {
    const Rover rover = lesson_.driven(Site::wing(14, 6), 2, 8);
    const Journey journey = orThrow(follow(lesson_.atlas(), rover.drive(), kCameraAlone));
    QVERIFY(std::ranges::none_of(journey.fixes, &Fix::isLocated));
  }
};

const test::Registration<ForwardTest> kForwardTest;

}  // namespace cairn::route

#include "forward_test.moc"
