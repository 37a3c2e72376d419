#include "core/common/container.h"

#include <zlib.h>

#include <fstream>

namespace cairn {
namespace {

constexpr size_t kChecksumDigits = 8;
constexpr std::string_view kBadChecksum = "it was cut short or changed, as its checksum does not match";

std::string crc32Of(std::string_view bytes) {
  return fmt::format("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

bool namesFormat(std::string_view head, FileFormat format) {
  return head.find(fmt::format("\"{}\"", format.name)) != std::string_view::npos;
}

}  // namespace

void ContainerWriter::reserve(size_t body_bytes) { bytes_.reserve(bytes_.size() + body_bytes + kChecksumDigits); }

std::string ContainerWriter::finish() && {
  bytes_ += crc32Of(bytes_);
  return std::move(bytes_);
}

ContainerReader::ContainerReader(std::string_view content, const std::string& origin, FileFormat format,
                                 std::string noun)
    : origin_(origin), noun_(std::move(noun)) {
  const std::string_view head = content.substr(0, content.find('\0'));
  require(head.size() < content.size() || !namesFormat(head, format), kBadChecksum);
  head_ = JsonReader::parse(head, origin, format);
  rest_ = content.substr(std::min(head.size() + 1, content.size()));
  // A route of version 1 has the checksum of its body in its head.
  if (const auto checksum = head_.find("crc32")) {
    require(crc32Of(rest_) == checksum->text(), kBadChecksum);
    return;
  }
  require(rest_.size() >= kChecksumDigits &&
              content.ends_with(crc32Of(content.substr(0, content.size() - kChecksumDigits))),
          kBadChecksum);
  rest_.remove_suffix(kChecksumDigits);
}

bool ContainerReader::isFileOf(FileFormat format, const Path& path) {
  std::string start(size_t{1} << 16, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return start.starts_with('{') && namesFormat(start.c_str(), format);
}

std::string_view ContainerReader::takeBytes(size_t count) {
  require(count <= rest_.size(), "it ends early");
  return std::exchange(rest_, rest_.substr(count)).substr(0, count);
}

void ContainerReader::require(bool holds, std::string_view cause) const {
  if (!holds) throw Error("{}: the {} is damaged: {}", origin_, noun_, cause);
}

}  // namespace cairn
