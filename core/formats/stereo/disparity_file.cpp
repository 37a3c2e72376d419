#include "core/formats/stereo/disparity_file.h"

#include <QtEndian>
#include <sstream>

#include "core/common/text.h"
#include "core/formats/picture.h"
#include "core/stereo/kernels/retina.h"

namespace cairn::stereo {
namespace {

cv::Mat1f readPfm(const Path& path) {
  const std::string bytes = orThrow(readFile(path, sizeof(float) * kLargestSidePx * kLargestSidePx + 100));
  std::istringstream header(bytes.substr(0, 100));
  header.imbue(std::locale::classic());
  std::string kind;
  int width = 0;
  int height = 0;
  double byte_order = 0;
  header >> kind >> width >> height >> byte_order;
  if (!header || kind != "Pf" || std::min(width, height) < 1) throw Error("{}: it is no grey PFM file", path.string());
  const size_t row_bytes = sizeof(float) * static_cast<size_t>(width);
  if (bytes.size() <= row_bytes * static_cast<size_t>(height) + static_cast<size_t>(header.tellg())) {
    throw Error("{}: it ends before its {} x {} values do", path.string(), width, height);
  }
  cv::Mat1f values(height, width);
  for (int y = 0; y < height; ++y) {
    const char* row = bytes.data() + bytes.size() - static_cast<size_t>(y + 1) * row_bytes;
    byte_order < 0 ? qFromLittleEndian<float>(row, width, values[y]) : qFromBigEndian<float>(row, width, values[y]);
  }
  return values;
}

cv::Mat1f readLevels(const Path& path, std::optional<double> levels_per_px) {
  QImage image = orThrow(loadImage(path));
  const bool deep = image.format() == QImage::Format_Grayscale16;
  if (!deep && !image.allGray()) throw Error("{}: it is in colour, and disparities must be grey levels", path.string());
  if (!deep && !levels_per_px)
    throw Error("{}: it has 8 bits, so say how many grey levels are one pixel of disparity", path.string());
  if (!deep) image.convertTo(QImage::Format_Grayscale8);
  cv::Mat1f values;
  cv::Mat(image.height(), image.width(), deep ? CV_16UC1 : CV_8UC1, image.bits(),
          static_cast<size_t>(image.bytesPerLine()))
      .convertTo(values, CV_32F, 1 / levels_per_px.value_or(256));
  return values;
}

}  // namespace

Result<cv::Mat> loadDisparities(const Path& path, std::optional<double> levels_per_px) {
  return guarded([&]() -> cv::Mat {
    cv::Mat1f values = lowered(path.extension().string()) == ".pfm" ? readPfm(path) : readLevels(path, levels_per_px);
    for (float& value : values) {
      if (value == 0 || !std::isfinite(value)) value = std::nanf("");
    }
    return values;
  });
}

}  // namespace cairn::stereo
