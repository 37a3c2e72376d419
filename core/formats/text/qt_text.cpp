#include "core/formats/text/qt_text.h"

#include <fcntl.h>

#include <QFile>
#include <cerrno>
#include <system_error>

namespace cairn {

void openToRead(QFile& file, const Path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0 || !file.open(descriptor, QIODevice::ReadOnly, QFile::AutoCloseHandle)) {
    throw Error("cannot open: {}", std::generic_category().message(errno));
  }
}

}  // namespace cairn
