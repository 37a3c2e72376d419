#pragma once

#include "core/formats/log/log_preview.h"

namespace cairn {

/// What a table's columns seem to hold, by their titles and by how their numbers behave.
struct ColumnGuess {
  std::vector<ColumnUse> uses;
  /// Whether that goes beyond what the titles say.
  bool adds_to_titles = false;
  /// The first and the last time that was seen, if there is a time column.
  std::optional<std::pair<double, double>> times_s;

  [[nodiscard]] bool has(ColumnUse::Role role) const;
  /// As LogOptions::columns lists them; empty if the titles will do.
  [[nodiscard]] std::string columns() const;
};

/// A guess is for the user to confirm. No log is ever read by one unasked.
ColumnGuess guessColumns(const TablePreview& table);

}  // namespace cairn
