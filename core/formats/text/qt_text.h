#pragma once

#include <QString>

#include "core/common/files.h"

class QFile;

// Text and paths are UTF-8 in the core.
namespace cairn {

inline QString toQt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}
inline QString toQt(const std::string& text) { return QString::fromStdString(text); }
inline QString toQt(const Path& path) { return toQt(path.string()); }
inline Path toPath(const QString& text) { return text.toStdString(); }

/// Opens a file for Qt by its descriptor, as Qt cannot spell a name that is not UTF-8. Throws Error, without the name.
void openToRead(QFile& file, const Path& path);

}  // namespace cairn
