#include "core/stereo/kernels/alignment.h"
#include "tests/core/stereo/pictures.h"
#include "tests/support/testing.h"

// Each vectorised kernel against the same thing written plainly, on every instruction set.
namespace cairn::stereo {

class KernelsTest : public QObject {
  Q_OBJECT

  static cv::Mat1d plainShrunk(const cv::Mat1b& plane, Shrink shrink) {
    const std::array<double, 8> taps = shrink == Shrink::kTent ? std::array<double, 8>{1, 3, 5, 7, 7, 5, 3, 1}
                                                               : std::array<double, 8>{0, 0, 8, 8, 8, 8, 0, 0};
    cv::Mat1d cells(plane.rows / 4, plane.cols / 4, 0.0);
    cells.forEach([&](double& cell, const int* at) {
      for (int i = 0; i < 64; ++i) {
        cell += taps[i / 8] * taps[i % 8] / 1024 *
                plane(std::clamp(4 * at[0] - 2 + i / 8, 0, plane.rows - 1),
                      std::clamp(4 * at[1] - 2 + i % 8, 0, plane.cols - 1));
      }
    });
    return cells;
  }

  static std::vector<cv::Mat1d> plainResponses(const cv::Mat& picture, const Settings& settings) {
    std::array<cv::Mat1d, kChannelCount> channels;
    for (int i = 0; i < 3; ++i) {
      cv::Mat plane;
      cv::extractChannel(picture, plane, i % picture.channels());
      channels[i] = plainShrunk(plane, settings.shrink);
    }
    const cv::Mat1d level = (channels[kRed] + channels[kGreen] + channels[kBlue]) / 3;
    const double mean = cv::mean(level)[0];
    const bool logarithmic = settings.brightness == Brightness::kLogarithmic;
    const double offset = logarithmic ? 0.35 * mean : 10;
    for (int i = 0; i < 3; ++i) channels[i] = 2 * (channels[i] + offset) / (3 * level + 3 * offset);
    channels[kBrightness] = level / mean;
    if (logarithmic) cv::log(channels[kBrightness] + 0.25, channels[kBrightness]);
    channels[kBrightness] /= 2;

    const auto round = [](int radius, double sigma) {
      return cv::Mat1d(cv::getGaussianKernel(2 * radius + 1, sigma) * cv::getGaussianKernel(2 * radius + 1, sigma).t());
    };
    const cv::Mat1d along = round(3, 1).mul(cv::repeat(cv::Mat(cv::Matx<double, 1, 7>(-3, -2, -1, 0, 1, 2, 3)), 7, 1));
    std::vector<cv::Mat1d> responses;
    for (const cv::Mat1d& channel : channels) {
      const auto filtered = [&](const cv::Mat& kernel) {
        cv::Mat1d result;
        cv::filter2D(channel, result, CV_64F, kernel, {-1, -1}, 0, cv::BORDER_REPLICATE);
        return result;
      };
      responses.emplace_back(filtered(round(3, 1)) - filtered(round(6, 2)));
      responses.emplace_back(filtered(round(6, 2)) - filtered(round(10, 4)));
      for (const double angle_deg : {0, 90, 45, -45})
        responses.push_back(filtered(std::cos(radians(angle_deg)) * along + std::sin(radians(angle_deg)) * along.t()));
    }
    return responses;
  }

  template <class Value>
  static double largestDifference(const cv::Mat1d& wanted, const Value& value) {
    double largest = 0;
    for (int y = 0; y < wanted.rows; ++y) {
      for (int x = 0; x < wanted.cols; ++x) {
        const double miss = std::abs(wanted(y, x) - value(x, y));
        largest = miss <= largest ? largest : miss;
      }
    }
    return largest;
  }

  static cv::Mat1d plainCoupledSum(const FeatureMaps& own, const FeatureMaps& other, DisparityRange range,
                                   const MapValues& weights) {
    cv::Mat1d sum(own.height(), own.width(), 0.0);
    sum.forEach([&](double& total, const int* at) {
      for (int map = 0; map < kMapCount; ++map) {
        float support = 0;
        for (int x = std::max(at[1] - range.mostCells(), 0); x <= std::min(at[1] - range.leastCells(), own.width() - 1);
             ++x) {
          support = std::max(support, other.value(map, x, at[0]));
        }
        total += weights[map] * std::min(own.value(map, at[1], at[0]), support);
      }
    });
    return sum / cv::norm(sum, cv::NORM_INF);
  }

 private Q_SLOTS:
  void featureMapsEqualPlainFiltering() {
    // One object for all, so that what one picture leaves behind would show in the next.
    FeatureMaps maps;
    for (const cv::Size size : {cv::Size(64, 64), cv::Size(131, 77)}) {
      const cv::Mat colour = blotches(size + cv::Size(9, 0), 1).colRange(5, 5 + size.width);
      cv::Mat grey;
      cv::extractChannel(colour, grey, 1);
      for (const cv::Mat& picture : {colour, grey}) {
        for (const Settings& settings : {Settings(), Settings::paper()}) {
          const std::vector<cv::Mat1d> wanted = plainResponses(picture, settings);
          forEachInstructionSet([&] {
            maps.compute(viewOf(picture), settings);
            for (int map = 0; map < kMapCount; ++map) {
              const cv::Mat1d part = cv::max((map % 2 == 0 ? 1 : -1) * wanted[map / 2], 0);
              CAIRN_NEAR(largestDifference(part, [&](int x, int y) { return maps.value(map, x, y); }), 0, 1e-5);
            }
          });
        }
      }
    }
  }

  void aRedSpotAnswersInItsOwnMap() {
    cv::Mat picture(96, 96, CV_8UC3, cv::Scalar::all(100));
    cv::circle(picture, {49, 49}, 7, {200, 50, 50}, cv::FILLED);
    FeatureMaps maps;
    maps.compute(viewOf(picture), Settings::paper());
    const MapValues values = maps.at(12, 12);
    QCOMPARE(mapName(static_cast<int>(std::ranges::max_element(values) - values.begin())), "red small circle +");
  }

  void couplingKeepsWhatBothEyesShow() {
    std::array<FeatureMaps, 2> maps;
    for (const Eye eye : kEyes) maps[eye].compute(viewOf(blotches({150, 64}, 1 + eye)), Settings::paper());
    const MapValues weights = mapWeights({.colour_weight = 2, .negative_weight = 0.5});
    Saliency saliency;
    for (const DisparityRange range :
         {DisparityRange{0, 37}, DisparityRange{-37, 0}, DisparityRange{-9, 64}, DisparityRange{70, 200}}) {
      const cv::Mat1d wanted = plainCoupledSum(maps[kLeft], maps[kRight], range, weights);
      forEachInstructionSet([&] {
        saliency.compute(maps[kLeft], maps[kRight], range, weights, Settings::paper());
        CAIRN_NEAR(largestDifference(wanted, saliency.plane()), 0, 1e-5);
      });
    }
    // A map coupled with itself is unchanged.
    const cv::Mat1d uncoupled = plainCoupledSum(maps[kLeft], maps[kLeft], {}, weights);
    saliency.compute(maps[kLeft], weights, Settings::paper());
    CAIRN_NEAR(largestDifference(uncoupled, saliency.plane()), 0, 1e-5);
  }

  void cornernessEqualsThePlainTensor() {
    const cv::Mat picture = blotches({131, 77}, 3);
    const Settings settings{.colour_weight = 1, .cornerness = 1};
    const std::vector<cv::Mat1d> responses = plainResponses(picture, settings);
    const auto entry = [&](Pattern a, Pattern b) {
      cv::Mat1d sum(responses[0].size(), 0.0);
      for (int channel = 0; channel < kChannelCount; ++channel)
        sum += responses[responseOf(channel, a)].mul(responses[responseOf(channel, b)]);
      cv::GaussianBlur(sum, sum, {9, 9}, 1.6, 1.6, cv::BORDER_CONSTANT);
      return sum;
    };
    const cv::Mat1d xx = entry(kVerticalEdge, kVerticalEdge);
    const cv::Mat1d xy = entry(kVerticalEdge, kHorizontalEdge);
    const cv::Mat1d yy = entry(kHorizontalEdge, kHorizontalEdge);
    cv::Mat1d wanted;
    cv::pow(xx + yy, -1.5, wanted);
    wanted = wanted.mul(xx.mul(yy) - xy.mul(xy));
    wanted /= cv::norm(wanted, cv::NORM_INF);
    forEachInstructionSet([&] {
      FeatureMaps maps;
      maps.compute(viewOf(picture), settings);
      Saliency saliency;
      saliency.compute(maps, mapWeights(settings), settings);
      CAIRN_NEAR(largestDifference(wanted, saliency.plane()), 0, 1e-4);
    });
  }

  void correlationEqualsThePlainSum() {
    cv::Mat1b picture;
    cv::extractChannel(blotches({120, 64}, 4), picture, 0);
    cv::Mat1d slopes;
    cv::Sobel(picture, slopes, CV_64F, 1, 0);
    const cv::Mat1d weights = cv::getGaussianKernel(11, 5) * cv::getGaussianKernel(11, 5).t();
    const auto product = [&](int a, int b) {
      return weights.dot(slopes({a - 5, 25, 11, 11}).mul(slopes({b - 5, 25, 11, 11})));
    };
    forEachInstructionSet([&] {
      GreyPicture grey;
      makeGrey(viewOf(picture), grey);
      GradientStrip strip;
      strip.cut(grey, 30, 10, 100);
      std::array<float, 160> scores{};
      correlate(strip.at(50, 0), strip.at(10, 0), strip.stride(), Window::kWhole, 91, scores.data());
      for (int x = 10; x <= 100; ++x)
        CAIRN_NEAR(scores[x - 10], product(50, x) / std::sqrt(product(50, 50) * product(x, x)), 1e-5);
    });
  }

  void polishFindsAShiftDespiteOtherExposure() {
    const cv::Mat picture = blotches({96, 64}, 5);
    cv::Mat darker;
    moved(picture, 7.3, -0.25).convertTo(darker, CV_8U, 0.6, 20);
    forEachInstructionSet([&] {
      std::array<GreyPicture, 2> greys;
      makeGrey(viewOf(picture), greys[kLeft]);
      makeGrey(viewOf(darker), greys[kRight]);
      Match match{.disparity_px = 7.8};
      polish({&greys[kLeft], &greys[kRight]}, {50.4, 30.7}, match);
      CAIRN_NEAR(match.disparity_px, 7.3, 0.05);
      CAIRN_NEAR(match.row_offset_px, 0.25, 0.08);
      QVERIFY(match.mismatch < 0.05);
    });
  }

  void theAnchorGoesToASpotOrOntoAVerticalEdge() {
    cv::Mat1b picture(64, 96, uchar{40});
    picture({28, 32, 4, 4}) = 200;
    picture.colRange(70, 96) = 200;
    forEachInstructionSet([&] {
      GreyPicture grey;
      makeGrey(viewOf(picture), grey);
      CAIRN_NEAR(distance(anchorNear(grey, {32, 31}), {29.5, 33.5}), 0, 0.5);
      CAIRN_NEAR(anchorNear(grey, {66, 31}).x, 69.5, 0.2);
    });
  }
};

const test::Registration<KernelsTest> kKernelsTest;

}  // namespace cairn::stereo

#include "kernels_test.moc"
