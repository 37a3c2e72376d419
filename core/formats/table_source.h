#pragma once

#include "core/formats/file_source.h"
#include "core/formats/table_reader.h"

namespace cairn {

/// The file beside a table that describes its rig: run.rig.json for run.csv.
Path rigFileFor(const Path& table);

/// A range log as a table: a row for each record, a column for each sensor.
class TableSource final : public FileSource {
 public:
  TableSource(LineReader& lines, const LogOptions& options);
  bool readRecord() override;

 private:
  [[nodiscard]] std::optional<Rig> layout() const;
  void findMotionColumns();
  Stamp readStamp();
  void questionUnit();

  TableReader table_;
  std::optional<NumberColumn> x_, y_, heading_, distance_, time_;
  std::vector<NumberColumn> sensors_;
  /// For a table with positions and no headings.
  std::optional<Pose> course_;
  std::vector<double> first_readings_m_;
};

}  // namespace cairn
