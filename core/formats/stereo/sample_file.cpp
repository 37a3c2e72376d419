#include "core/formats/stereo/sample_file.h"

#include "core/formats/text/table_reader.h"

namespace cairn::stereo {
namespace {

constexpr size_t kMostSamples = 1'000'000;
constexpr std::array<std::string_view, 10> kSampleStems = {"left_x",    "left_y", "right_x", "right_y",   "left_pan",
                                                           "right_pan", "tilt",   "azimuth", "elevation", "distance"};
constexpr size_t kPixelColumns = 4;

bool hasStem(const Heading& heading, std::string_view stem) {
  return heading.stem == stem || heading.stem == std::string(stem) + "_px";
}

std::vector<NumberColumn> sampleColumns(const TableReader& table) {
  std::vector<NumberColumn> columns;
  for (const std::string_view stem : kSampleStems) {
    const bool pixels = columns.size() < kPixelColumns;
    const std::optional<size_t> index = table.find({stem, std::string(stem) + "_px"});
    if (!index)
      table.failInHeader(fmt::format("there is no column {}_{}", stem,
                                     pixels               ? "px"
                                     : stem == "distance" ? "m"
                                                          : "deg"));
    columns.push_back(pixels ? NumberColumn{*index}
                             : table.asNumbers(*index, stem == "distance" ? Quantity::kLength : Quantity::kAngle));
  }
  return columns;
}

}  // namespace

Result<std::vector<Sample>> loadSamples(const Path& path) {
  return guarded([&] {
    LineReader lines(path);
    TableReader table(lines, [](const Heading& heading) {
      return std::ranges::any_of(kSampleStems, [&](std::string_view stem) { return hasStem(heading, stem); });
    });
    const std::vector<NumberColumn> columns = sampleColumns(table);
    std::vector<Sample> samples;
    while (table.next()) {
      if (samples.size() == kMostSamples) lines.fail(fmt::format("there may be at most {} samples", kMostSamples));
      std::array<double, kSampleStems.size()> row{};
      for (size_t i = 0; i < row.size(); ++i) {
        row[i] = table.required(columns[i]);
        const bool is_distance = i + 1 == row.size();
        const double limit = i < kPixelColumns ? kLargestSidePx : is_distance ? 1e4 : kPi;
        if (!(std::abs(row[i]) <= limit) || (is_distance && row[i] < 0.01))
          table.fail(columns[i].index, "the value is out of range");
      }
      samples.push_back({{{row[0], row[1]}, {row[2], row[3]}, {row[4], row[5], row[6]}}, {row[7], row[8], row[9]}});
    }
    return samples;
  });
}

}  // namespace cairn::stereo
