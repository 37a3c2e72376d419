#include "core/formats/text/text_file.h"

#include <QStringDecoder>

namespace cairn {

struct TextFile::Recoder {
  std::string toUtf8(std::string_view bytes) {
    const QString text = decoder(QByteArrayView(bytes.data(), std::ssize(bytes)));
    const QByteArray utf8 = encoder(text);
    bytes_in += bytes.size();
    bytes_out += static_cast<size_t>(utf8.size());
    return utf8.toStdString();
  }

  QStringDecoder decoder;
  QStringEncoder encoder{QStringEncoder::Utf8};
  size_t bytes_in = 0;
  size_t bytes_out = 0;
};

TextFile::TextFile(const Path& path, size_t limit_bytes) : file_(path, limit_bytes), pending_(4, '\0') {
  pending_.resize(file_.read(pending_));
  const auto encoding = QStringConverter::encodingForData(QByteArray::fromStdString(pending_));
  if (!encoding || encoding == QStringConverter::Utf8) return;
  recoder_ = std::make_unique<Recoder>(Recoder{QStringDecoder(*encoding)});
  pending_ = recoder_->toUtf8(pending_);
}

TextFile::~TextFile() = default;

size_t TextFile::read(std::span<char> room) {
  while (recoder_ && pending_.size() < room.size()) {
    const size_t count = file_.read(room.first(std::min<size_t>(room.size(), 1 << 16)));
    if (count == 0) break;
    pending_ += recoder_->toUtf8({room.data(), count});
  }
  const size_t copied = pending_.copy(room.data(), room.size());
  pending_.erase(0, copied);
  return recoder_ ? copied : copied + file_.read(room.subspan(copied));
}

double TextFile::expectedBytes() const {
  if (!recoder_) return file_.expectedBytes();
  return file_.expectedBytes() * static_cast<double>(recoder_->bytes_out) / static_cast<double>(recoder_->bytes_in);
}

}  // namespace cairn
