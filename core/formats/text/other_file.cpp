#include "core/formats/text/other_file.h"

#include <QRegularExpression>
#include <array>

namespace cairn {
namespace {

struct OtherKind {
  const char* pattern;
  /// `\1` stands for what the pattern captures.
  const char* description;
};

// The more particular come first.
constexpr std::array<OtherKind, 7> kOtherKinds = {{
    {R"re(\A\s*\{[^{}]*"format"\s*:\s*"(cairn-[a-z-]+)")re", R"(a \1 file)"},
    {R"(\A%YAML[\s\S]*^unwrapper:)",
     "BoB robotics' settings for unwrapping a mirror image (not needed: Cairn finds the mirror in the images)"},
    {R"(\A%YAML[\s\S]*^metadata:)",
     "the metadata of a BoB robotics image database (not needed: open the database_entries.csv beside it)"},
    {R"(\A#polynomial coefficients for the DIRECT)", "an OCamCalib calibration of a mirror"},
    {R"(\A\s*\[(LEFT_CAM_\w+|STEREO)\])", "a ZED camera's factory calibration"},
    {R"(\A%YAML)", "a YAML file"},
    {R"(\A\s*<\?xml)", "an XML file"},
}};

}  // namespace

std::optional<std::string> otherKindOf(std::span<const std::string_view> first_lines) {
  QString start;
  for (const std::string_view line : first_lines.first(std::min<size_t>(first_lines.size(), 10))) {
    start += QString::fromUtf8(line.data(), std::min<qsizetype>(std::ssize(line), 200)) + '\n';
  }
  for (const auto& [pattern, description] : kOtherKinds) {
    const auto match = QRegularExpression(pattern, QRegularExpression::MultilineOption).match(start);
    if (match.hasMatch()) return QString(description).replace(R"(\1)", match.captured(1)).toStdString();
  }
  return std::nullopt;
}

}  // namespace cairn
