#pragma once

#include <QFile>

#include "core/common/files.h"
#include "core/common/table.h"

namespace cairn::devices {

/// A CSV file that is only appended to, and that ends with a whole row even after the disk has filled.
class GrowingTable {
 public:
  /// The file is not made before there is a row for it.
  explicit GrowingTable(const Path& path);

  /// Appends the rows from `first_row` on, after the header if the file is empty. Throws Error.
  void append(const Table& table, size_t first_row = 0);

 private:
  QFile file_;
};

}  // namespace cairn::devices
