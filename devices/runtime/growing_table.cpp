#include "devices/runtime/growing_table.h"

#include <unistd.h>

#include "core/formats/text/qt_text.h"

namespace cairn::devices {

GrowingTable::GrowingTable(const Path& path) : file_(toQt(path)) {}

void GrowingTable::append(const Table& table, size_t first_row) {
  if (first_row >= table.row_count) return;
  const auto failure = [&](const QString& cause) {
    return Error("{} cannot be written: {}", file_.fileName().toStdString(), cause.toLower().toStdString());
  };
  if (!file_.isOpen() && !file_.open(QIODevice::Append | QIODevice::Unbuffered)) throw failure(file_.errorString());
  const qint64 old_size = file_.size();
  std::string csv =
      toCsv({table.columns, table.row_count - first_row, [&](size_t row) { return table.row(first_row + row); }});
  if (old_size > 0) csv.erase(0, csv.find('\n') + 1);
  const auto size = static_cast<qint64>(csv.size());
  if (file_.write(csv.data(), size) == size && fdatasync(file_.handle()) == 0) return;
  const QString cause = qt_error_string();
  [[maybe_unused]] const int cut = ftruncate(file_.handle(), old_size);
  throw failure(cause);
}

}  // namespace cairn::devices
