#include "core/formats/plan/mark_file.h"

#include <algorithm>

#include "core/common/text.h"
#include "core/formats/text/table_reader.h"

namespace cairn::plan {
namespace {

constexpr size_t kMostMarks = 100'000;
constexpr double kFarthestMarkPx = 1e8;

bool isMarkHeading(const Heading& heading) {
  return std::ranges::count(splitAt("x y name kind note", " "), heading.stem) > 0;
}

Mark::Kind kindIn(const TableReader& table, std::optional<size_t> column) {
  const std::string text = column ? lowered(table.text(*column)) : "";
  if (text.empty()) return Mark::Kind::kMade;
  const auto* const kind = std::ranges::find(Mark::kKindNames, text);
  if (kind == Mark::kKindNames.end()) table.fail(*column, excerpt(text) + " must be made, accepted, rejected or empty");
  return static_cast<Mark::Kind>(kind - Mark::kKindNames.begin());
}

}  // namespace

Table markTable(const std::vector<Mark>& marks, const Frame& frame) {
  return {{"name", "x_m", "y_m", "kind", "note"}, marks.size(), [marks, frame](size_t i) -> Table::Row {
            const Point place = frame.toWorld(marks[i].at);
            return {marks[i].name, rounded(place.x_m, 4), rounded(place.y_m, 4), marks[i].kindName(), marks[i].note};
          }};
}

bool holdsMarks(const Path& path) {
  const auto named_places = [&] {
    LineReader lines(path);
    const TableReader table(lines, isMarkHeading);
    return table.find({"x"}) && table.find({"name"}) && std::ranges::all_of(table.headings(), isMarkHeading);
  };
  return endingOf(path) == "csv" && guarded(named_places).value_or(false);
}

Result<std::vector<Mark>> loadMarks(const Path& path, const Frame& frame) {
  return guarded([&] {
    LineReader lines(path);
    TableReader table(lines, isMarkHeading);
    const auto x = table.find({"x"}, Quantity::kLength);
    const auto y = table.find({"y"}, Quantity::kLength);
    if (!x || !y) table.failInHeader("marks need the columns x_m and y_m");
    const auto name = table.find({"name", "label"});
    const auto note = table.find({"note", "notes", "comment"});
    const auto kind = table.find({"kind"});
    std::vector<Mark> marks;
    while (table.next()) {
      const Pixel at = frame.toPixel({table.required(*x), table.required(*y)});
      if (!(pixelsBetween(at, {}) < kFarthestMarkPx)) lines.fail("this place lies far beyond the plan");
      if (marks.size() == kMostMarks) lines.fail(fmt::format("more than the limit of {} marks", kMostMarks));
      marks.push_back({0, at, kindIn(table, kind), name ? table.text(*name) : "", note ? table.text(*note) : ""});
    }
    return marks;
  });
}

}  // namespace cairn::plan
