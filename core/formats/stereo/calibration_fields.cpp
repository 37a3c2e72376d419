#include "core/formats/stereo/calibration_fields.h"

#include <yaml-cpp/yaml.h>

#include <QRegularExpression>
#include <opencv2/core.hpp>

#include "core/common/text.h"
#include "core/formats/text/qt_text.h"

namespace cairn::stereo {
namespace {

using Words = CalibrationFields::Words;

/// YAML's aliases can make a small file into a huge tree.
constexpr int kMostNodes = 100'000;
constexpr size_t kLongestName = 200;

std::string nested(const std::string& outer, const std::string& name) {
  // ROS and OpenCV wrap a matrix's numbers in "data".
  if (outer.empty() || name == "data") return outer.empty() ? name : outer;
  return outer + "/" + name;
}

void collectYaml(const YAML::Node& node, const std::string& name, int depth, int& budget, Words& words) {
  if (--budget < 0 || depth > 20) throw Error("it is too deeply nested for a calibration");
  if (node.IsScalar()) words[name].push_back(node.Scalar());
  // DepthAI writes a map as a list of keys with their entries.
  if (node.IsSequence() && node.size() == 2 && node[0].IsScalar() && node[1].IsMap()) {
    return collectYaml(node[1], nested(name, node[0].Scalar().substr(0, kLongestName)), depth + 1, budget, words);
  }
  if (node.IsSequence()) words[name];
  for (const auto& child : node) {
    if (node.IsMap()) {
      collectYaml(child.second, nested(name, child.first.Scalar().substr(0, kLongestName)), depth + 1, budget, words);
    } else {
      collectYaml(child, name, depth + 1, budget, words);
    }
  }
}

void collectStorage(const cv::FileNode& node, const std::string& name, Words& words) {
  if (node.isMap() || node.isSeq()) {
    for (const cv::FileNode& child : node)
      collectStorage(child, node.isMap() ? nested(name, child.name()) : name, words);
  } else {
    words[name].push_back(node.isString() ? node.string() : fmt::format("{}", node.real()));
  }
}

// OpenCV's parsers call themselves for each level, without a limit. YAML can open a level with each colon or dash.
void checkNesting(std::string_view text) {
  constexpr int kDeepestLevel = 500;
  int open = 0;
  int on_line = 0;
  for (size_t i = 0; i + 1 < text.size(); ++i) {
    const char mark = text[i];
    const char next = text[i + 1];
    if (mark == ']' || mark == '}' || (mark == '<' && next == '/')) {
      open = std::max(open - 1, 0);
    } else if (mark == '[' || mark == '{' || (mark == '<' && next != '!')) {
      ++open;
    } else if (mark == ':' || (mark == '-' && next != '.' && (next < '0' || next > '9'))) {
      ++on_line;
    } else if (mark == '\n') {
      on_line = 0;
    }
    if (open + on_line > kDeepestLevel) throw Error("it is too deeply nested for a calibration");
  }
}

std::vector<std::string> wordsOf(std::string_view text) {
  std::vector<std::string> words = splitAt(text, " \t[];");
  std::erase(words, "");
  return words;
}

}  // namespace

CalibrationFields CalibrationFields::fromYaml(const std::string& text) {
  CalibrationFields fields;
  int budget = kMostNodes;
  // OpenCV's YAML begins with a directive that is not YAML's, and may leave out the blank after a colon.
  static const QRegularExpression kDirective(R"(^%YAML.*)", QRegularExpression::MultilineOption);
  static const QRegularExpression kTightKey(R"(^( *[\w.]+):(?=\S))", QRegularExpression::MultilineOption);
  const QString standard = toQt(text).remove(kDirective).replace(kTightKey, R"(\1: )");
  try {
    collectYaml(YAML::Load(standard.toStdString()), "", 0, budget, fields.words_);
  } catch (const YAML::Exception& error) {
    throw Error("line {}: {}", error.mark.line + 1, error.msg);
  }
  return fields;
}

CalibrationFields CalibrationFields::fromOpenCvStorage(const std::string& text) {
  checkNesting(text);
  CalibrationFields fields;
  try {
    const cv::FileStorage storage(std::string(trimmed(text)), cv::FileStorage::READ | cv::FileStorage::MEMORY);
    collectStorage(storage.root(), "", fields.words_);
  } catch (const cv::Exception& error) {
    throw Error("OpenCV cannot read it: {} {}", error.err, excerpt(error.func));
  } catch (const std::length_error&) {
    throw Error("OpenCV cannot read it: an entry has no name before its colon");
  }
  return fields;
}

CalibrationFields CalibrationFields::fromAssignments(const std::string& text) {
  CalibrationFields fields;
  std::string section;
  for (const std::string& line : splitAt(text, "\n")) {
    if (line.starts_with('[') && line.ends_with(']')) section = line.substr(1, std::min(line.size() - 2, kLongestName));
    const size_t mark = line.find_first_of(":=");
    if (mark == std::string::npos) continue;
    const std::string name = nested(section, std::string(trimmed(line.substr(0, mark))));
    const std::vector<std::string> words = wordsOf(line.substr(mark + 1));
    if (const auto [known, added] = fields.words_.emplace(name, words);
        !added && known->second != words && !name.starts_with('#')) {
      throw Error("{} is given twice, with different values", excerpt(name));
    }
  }
  return fields;
}

CalibrationFields CalibrationFields::fromOst(const std::string& text) {
  const std::map<std::string, std::string, std::less<>> names = {{"width", "image_width"},
                                                                 {"height", "image_height"},
                                                                 {"camera matrix", "camera_matrix"},
                                                                 {"distortion", "distortion_coefficients"},
                                                                 {"rectification", "rectification_matrix"},
                                                                 {"projection", "projection_matrix"}};
  CalibrationFields fields;
  int cameras = 0;
  std::string name;
  for (const std::string& whole_line : splitAt(text, "\n")) {
    const std::string_view line = trimmed(whole_line);
    if (line == "[image]") ++cameras;
    if (const auto known = names.find(line); known != names.end()) {
      name = (cameras == 1 ? "left/" : "right/") + known->second;
    } else if (!line.starts_with('[') && !line.starts_with('#')) {
      for (const std::string& word : wordsOf(line)) fields.words_[name].push_back(word);
    }
  }
  if (cameras != 2) throw Error("it describes {} cameras, and a stereo rig has two", cameras);
  return fields;
}

void CalibrationFields::add(const CalibrationFields& other, const std::string& prefix) {
  for (const auto& [name, words] : other.words_) words_.emplace(prefix + name, words);
}

std::string CalibrationFields::firstOf(std::initializer_list<std::string> names) const {
  const auto* const found = std::ranges::find_if(names, [&](const std::string& name) { return has(name); });
  return found == names.end() ? *names.begin() : *found;
}

std::string CalibrationFields::word(const std::string& name) const {
  return has(name) ? lowered(joined(words_.at(name), " ")) : "";
}

std::vector<double> CalibrationFields::numbers(const std::string& name, std::optional<size_t> count) const {
  if (!has(name)) throw Error("{} is missing", name);
  std::vector<double> values;
  for (const std::string& word : words_.at(name)) {
    const std::optional<double> value = toNumber(word);
    if (!value || std::abs(*value) > 1e9) throw Error("{} holds {}, which is no usable number", name, excerpt(word));
    values.push_back(*value);
  }
  if (count && values.size() != *count) throw Error("{} holds {} numbers, and needs {}", name, values.size(), *count);
  return values;
}

}  // namespace cairn::stereo
