#include "core/formats/picture.h"

#include <QBuffer>
#include <QFile>
#include <QImageReader>
#include <QImageWriter>

#include "core/common/text.h"
#include "core/formats/text/qt_text.h"

namespace cairn {

Result<QImage> loadImage(const Path& path) {
  return guarded([&] {
    orThrow(checkReadable(path));
    constexpr int kMostMegabytes = static_cast<int>(8 * kMostPixels >> 20);
    QImageReader::setAllocationLimit(kMostMegabytes);
    QFile file;
    orThrow(guarded([&] { openToRead(file, path); }), path.string());
    QImageReader reader(&file);
    reader.setAutoTransform(true);
    reader.setDecideFormatFromContent(true);
    if (const QSize size = reader.size(); int64_t{size.width()} * size.height() > kMostPixels) {
      throw Error("{}: {} x {} pixels is more than the limit of {} million", path.string(), size.width(), size.height(),
                  kMostPixels / 1'000'000);
    }
    QImage image = reader.read();
    if (image.isNull()) {
      throw Error("{}: cannot be read as a picture: {}", path.string(), lowered(reader.errorString().toStdString()));
    }
    return image;
  });
}

Result<cv::Mat> loadPicture(const Path& path) { return loadImage(path).map(toMat); }

Result<void> saveImage(const QImage& image, const Path& path) {
  QBuffer bytes;
  QImageWriter writer(&bytes, QByteArray::fromStdString(endingOf(path)));
  if (!writer.write(image)) {
    return tl::unexpected(
        Error("{}: cannot be written: {}", path.string(), lowered(writer.errorString().toStdString())));
  }
  return writeFile(path, {bytes.data().constData(), static_cast<size_t>(bytes.size())});
}

Result<void> savePicture(const cv::Mat& picture, const Path& path) { return saveImage(toImage(picture), path); }

cv::Mat toMat(const QImage& image) {
  QImage colour = image.convertToFormat(QImage::Format_RGB888);
  return cv::Mat(colour.height(), colour.width(), CV_8UC3, colour.bits(), static_cast<size_t>(colour.bytesPerLine()))
      .clone();
}

QImage toImage(const cv::Mat& picture) {
  const auto format = picture.channels() == 1 ? QImage::Format_Grayscale8 : QImage::Format_RGB888;
  return QImage(picture.data, picture.cols, picture.rows, static_cast<qsizetype>(picture.step), format).copy();
}

bool isPictureName(const Path& path) {
  return QStringList{"png", "jpg", "jpeg", "pgm", "ppm", "pbm", "bmp", "tif", "tiff", "webp", "gif"}.contains(
      toQt(endingOf(path)));
}

}  // namespace cairn
