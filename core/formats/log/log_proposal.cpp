#include "core/formats/log/log_proposal.h"

#include "core/formats/bag/bag.h"
#include "core/formats/log/column_guess.h"
#include "core/formats/log/log_file.h"

namespace cairn {
namespace {

constexpr size_t kMostNeighbours = 40;

std::optional<ColumnGuess> guessOfTable(const Path& path) {
  const auto preview = isBag(path) ? LogPreview(BagPreview()) : previewLog(path).value_or(BagPreview());
  const auto* table = std::get_if<TablePreview>(&preview);
  return table != nullptr ? std::optional(guessColumns(*table)) : std::nullopt;
}

bool isOfPoses(const ColumnGuess& guess) {
  return guess.times_s && guess.has(ColumnUse::Role::kX) && guess.has(ColumnUse::Role::kY);
}

// The one table in the log's folder, with the same ending, whose poses begin when the log does.
void proposePoseFile(const Path& log, std::pair<double, double> times_s, LogOptions& options) {
  std::vector<Path> neighbours;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(absolutePath(log).parent_path(), unreadable)) {
    const Path& path = entry.path();
    if (entry.is_regular_file(unreadable) && path.extension() == log.extension() && path.filename() != log.filename()) {
      neighbours.push_back(path);
    }
  }
  if (neighbours.size() > kMostNeighbours) return;
  std::vector<std::pair<Path, std::string>> fitting;
  for (const Path& path : neighbours) {
    const auto guess = previewPoses(path).map(guessColumns);
    if (!guess || !isOfPoses(*guess) || guess->has(ColumnUse::Role::kRange)) continue;
    const auto [first_s, last_s] = guess->times_s.value_or(std::pair(0.0, 0.0));
    if (first_s < times_s.second && last_s > times_s.first) fitting.emplace_back(path.filename(), guess->columns());
  }
  if (fitting.size() != 1) return;
  options.pose_file = fitting.front().first;
  options.pose_columns = fitting.front().second;
}

}  // namespace

LogOptions proposeOptions(const Path& log, LogOptions options) {
  const auto guess = guessOfTable(log);
  if (!guess) return options;
  if (options.columns.empty()) options.columns = guess->columns();
  const bool has_odometry = guess->has(ColumnUse::Role::kX) || guess->has(ColumnUse::Role::kDistance);
  if (!has_odometry && !options.replacesOdometry() && options.pose_file.empty() && guess->times_s) {
    proposePoseFile(logFileIn(log), *guess->times_s, options);
  }
  return options;
}

bool holdsOnlyPoses(const Path& path) {
  const auto guess = guessOfTable(path);
  return guess && isOfPoses(*guess) && !guess->has(ColumnUse::Role::kRange);
}

// A failure that an option can cure names it.
bool wantsExplaining(const Path& log, std::string_view failure) {
  if (!previewLog(log)) return false;
  return failure.find("(--") != std::string_view::npos || proposeOptions(log) != LogOptions();
}

}  // namespace cairn
