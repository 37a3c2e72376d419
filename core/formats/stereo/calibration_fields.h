#pragma once

#include <map>
#include <opencv2/core/types.hpp>
#include <optional>
#include <vector>

#include "core/common/files.h"

namespace cairn::stereo {

/// The named numbers and words of a calibration file, whatever its syntax. Nested names are joined by slashes.
class CalibrationFields {
 public:
  /// Each throws an Error that names the line.
  static CalibrationFields fromYaml(const std::string& text);
  static CalibrationFields fromOpenCvStorage(const std::string& text);
  /// Lines of "name: numbers" or "name=numbers", as KITTI, Middlebury and ZED write them. A [section] nests them.
  static CalibrationFields fromAssignments(const std::string& text);
  /// ROS's ost.txt, named as the two YAML files would be under "left/" and "right/".
  static CalibrationFields fromOst(const std::string& text);

  /// Adds the fields of another file, with `prefix` before their names.
  void add(const CalibrationFields& other, const std::string& prefix = {});

  [[nodiscard]] bool has(const std::string& name) const { return words_.contains(name); }
  /// The first of `names` that is present; the very first if none is.
  [[nodiscard]] std::string firstOf(std::initializer_list<std::string> names) const;
  /// In lower case; empty if it is missing.
  [[nodiscard]] std::string word(const std::string& name) const;
  /// Throws an Error unless there are `count` numbers, or any number of them if `count` is not given.
  [[nodiscard]] std::vector<double> numbers(const std::string& name, std::optional<size_t> count = {}) const;
  [[nodiscard]] double number(const std::string& name) const { return numbers(name, 1)[0]; }

  template <int kRows, int kColumns>
  [[nodiscard]] cv::Matx<double, kRows, kColumns> matrix(const std::string& name) const {
    return cv::Matx<double, kRows, kColumns>(numbers(name, kRows * kColumns).data());
  }

  using Words = std::map<std::string, std::vector<std::string>>;

 private:
  Words words_;
};

}  // namespace cairn::stereo
