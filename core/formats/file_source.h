#pragma once

#include "core/common/range_log.h"
#include "core/formats/line_reader.h"
#include "core/formats/log_options.h"

namespace cairn {

/// What the readers of text logs share: the lines, the options, and the one way to append a record.
class FileSource : public RangeSource {
 public:
  /// `lines` must outlive this.
  FileSource(LineReader& lines, LogOptions options) : lines_(lines), options_(std::move(options)) {}

  /// What the user should know about how the file was read.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 protected:
  /// What a record says about where and when it was taken.
  struct Stamp {
    std::optional<Pose> pose;
    std::optional<double> distance_m;
    double time_s = kNoTime;
  };

  /// Appends `ranges_m_`, at the place that the options or else the stamp give.
  void append(const Stamp& stamp);

  LineReader& lines_;
  LogOptions options_;
  std::vector<float> ranges_m_;
  std::vector<std::string> notes_;

 private:
  double steadyDistanceM(double time_s);

  double latest_time_s_ = kNoTime;
};

}  // namespace cairn
