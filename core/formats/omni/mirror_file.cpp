#include "core/formats/omni/mirror_file.h"

#include "core/common/json.h"
#include "core/common/text.h"
#include "core/formats/text/line_reader.h"

namespace cairn::omni {
namespace {

constexpr FileFormat kMirrorFormat{"cairn-omni-mirror", 1};
constexpr std::string_view kOcamCalibOpening = "#polynomial coefficients";

/// The words of the next line that holds any, each a number.
std::vector<std::string> nextNumbers(LineReader& lines, std::string_view subject, size_t count = 0) {
  while (lines.next()) {
    std::vector<std::string> words = splitAt(lines.line().substr(0, lines.line().find('#')), " \t");
    if (words.empty()) continue;
    for (const std::string& word : words) {
      if (!toNumber(word))
        lines.fail(fmt::format("{} is not a number; an OCamCalib file has its {} here", excerpt(word), subject));
    }
    if (count > 0 && words.size() != count) lines.fail(fmt::format("the {} must be {} numbers", subject, count));
    return words;
  }
  throw Error("{}: this OCamCalib file ends before its {}", lines.path().string(), subject);
}

std::string nextPolynomial(LineReader& lines, std::string_view subject) {
  const std::vector<std::string> words = nextNumbers(lines, subject);
  if (toNumber(words[0]) != static_cast<double>(words.size() - 1)) {
    lines.fail(fmt::format("the {} claims {} coefficients and has {}", subject, words[0], words.size() - 1));
  }
  return joined({words.begin() + 1, words.end()}, " ");
}

Mirror readOcamCalib(LineReader& lines) {
  Mirror mirror{.shape = MirrorShape::kCalibrated, .polynomial = nextPolynomial(lines, "direct polynomial")};
  nextPolynomial(lines, "inverse polynomial");
  const std::vector<std::string> row_and_column = nextNumbers(lines, "centre", 2);
  mirror.centre_y_px = *toNumber(row_and_column[0]);
  mirror.centre_x_px = *toNumber(row_and_column[1]);
  mirror.affine = joined(nextNumbers(lines, "affine terms", 3), " ");
  return orThrow(Mirror::schema().validated(mirror), lines.path().string());
}

}  // namespace

Result<Mirror> loadMirror(const Path& path) {
  return guarded([&] {
    if (LineReader lines(path);
        endingOf(path) != "json" &&
        std::ranges::none_of(lines.preview(), [](std::string_view line) { return line.starts_with('{'); })) {
      return readOcamCalib(lines);
    }
    const JsonReader json = JsonReader::open(path, kMirrorFormat)["mirror"];
    return orThrow(Mirror::schema().changed({}, json.values()), json.where());
  });
}

Result<void> saveMirror(const Mirror& mirror, const Path& path) {
  return JsonWriter(kMirrorFormat).set("mirror", JsonWriter(Mirror::schema().valuesOf(mirror))).save(path);
}

bool isMirrorFile(const Path& path) {
  const auto is_ocam_calib = [&] {
    LineReader lines(path);
    return lines.next() && lines.line().starts_with(kOcamCalibOpening);
  };
  return formatNameOf(path) == kMirrorFormat.name || guarded(is_ocam_calib).value_or(false);
}

}  // namespace cairn::omni
