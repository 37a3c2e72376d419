#include "core/formats/ros/images.h"

#include <QBuffer>
#include <QImageReader>
#include <algorithm>
#include <array>
#include <cstring>
#include <opencv2/imgproc.hpp>

#include "core/common/text.h"
#include "core/formats/picture.h"

namespace cairn::ros {
namespace {

constexpr int kAlreadyRgb = -1;
constexpr int64_t kMostMessagePixels = 100'000'000;
constexpr uint32_t kLongestImageSidePx = 32'768;

struct PixelEncoding {
  std::string_view name;
  int channels;
  int conversion;
  size_t sample_bytes = 1;
};

// OpenCV names a Bayer pattern by its second row, ROS by its first.
constexpr auto kPixelEncodings = std::to_array<PixelEncoding>({{"bgr8", 3, cv::COLOR_BGR2RGB},
                                                               {"8uc3", 3, cv::COLOR_BGR2RGB},
                                                               {"rgb8", 3, kAlreadyRgb},
                                                               {"bgra8", 4, cv::COLOR_BGRA2RGB},
                                                               {"rgba8", 4, cv::COLOR_RGBA2RGB},
                                                               {"mono8", 1, cv::COLOR_GRAY2RGB},
                                                               {"mono16", 1, cv::COLOR_GRAY2RGB, 2},
                                                               {"rgb16", 3, kAlreadyRgb, 2},
                                                               {"bgr16", 3, cv::COLOR_BGR2RGB, 2},
                                                               {"uyvy", 2, cv::COLOR_YUV2RGB_UYVY},
                                                               {"yuyv", 2, cv::COLOR_YUV2RGB_YUY2},
                                                               {"8uc1", 1, cv::COLOR_GRAY2RGB},
                                                               {"yuv422", 2, cv::COLOR_YUV2RGB_UYVY},
                                                               {"yuv422_yuy2", 2, cv::COLOR_YUV2RGB_YUY2},
                                                               {"bayer_rggb8", 1, cv::COLOR_BayerBG2RGB},
                                                               {"bayer_bggr8", 1, cv::COLOR_BayerRG2RGB},
                                                               {"bayer_gbrg8", 1, cv::COLOR_BayerGR2RGB},
                                                               {"bayer_grbg8", 1, cv::COLOR_BayerGB2RGB}});

}  // namespace

Result<cv::Mat> toPicture(const Image& image) {
  return guarded([&] {
    const auto* encoding = std::ranges::find(kPixelEncodings, lowered(image.encoding), &PixelEncoding::name);
    if (encoding == kPixelEncodings.end()) throw Error("images encoded as '{}' are not read", excerpt(image.encoding));
    const size_t samples = size_t{image.width_px} * static_cast<size_t>(encoding->channels);
    const size_t used_bytes = samples * encoding->sample_bytes;
    if (std::min(image.width_px, image.height_px) == 0 ||
        std::max(image.width_px, image.height_px) > kLongestImageSidePx || image.row_bytes < used_bytes ||
        image.data.size() < size_t{image.row_bytes} * image.height_px ||
        (encoding->channels == 2 && image.width_px % 2 != 0)) {
      throw Error("an image of {} x {} does not match its {} bytes", image.width_px, image.height_px,
                  image.data.size());
    }
    cv::Mat pixels(static_cast<int>(image.height_px), static_cast<int>(image.width_px), CV_8UC(encoding->channels));
    for (int row = 0; row < pixels.rows; ++row) {
      const char* from = image.data.data() + static_cast<size_t>(row) * image.row_bytes;
      if (encoding->sample_bytes == 1) {
        std::memcpy(pixels.ptr(row), from, used_bytes);
        continue;
      }
      const char* high_bytes = image.big_endian ? from : from + 1;
      for (size_t i = 0; i < samples; ++i) pixels.ptr(row)[i] = static_cast<uchar>(high_bytes[2 * i]);
    }
    if (encoding->conversion == kAlreadyRgb) return pixels;
    cv::Mat picture;
    cv::cvtColor(pixels, picture, encoding->conversion);
    return picture;
  });
}

Result<cv::Mat> toPicture(const CompressedImage& image) {
  return guarded([&] {
    if (image.format.find("compressedDepth") != std::string::npos) throw Error("depth images are not read");
    QBuffer bytes;
    bytes.setData(QByteArray::fromRawData(image.data.data(), std::ssize(image.data)));
    // Left to itself, Qt would offer the bytes to each of its plugins, the PDF reader among them.
    const bool is_png = image.data.starts_with("\x89PNG");
    if (!is_png && !image.data.starts_with("\xff\xd8")) throw Error("a compressed image is neither JPEG nor PNG");
    QImageReader reader(&bytes, is_png ? "png" : "jpeg");
    reader.setAutoDetectImageFormat(false);
    if (const QSize size = reader.size(); int64_t{size.width()} * size.height() > kMostMessagePixels) {
      throw Error("{} x {} pixels is more than the limit of {} million", size.width(), size.height(),
                  kMostMessagePixels / 1'000'000);
    }
    const QImage decoded = reader.read();
    if (decoded.isNull()) throw Error("a compressed image ('{}') is damaged", excerpt(image.format));
    return toMat(decoded);
  });
}

}  // namespace cairn::ros
