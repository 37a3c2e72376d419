#pragma once

#include "core/formats/log/log_builder.h"
#include "core/formats/text/line_reader.h"

namespace cairn {

/// What the readers of text logs share: the lines, the options and the log so far. Throws Error.
class FileSource {
 public:
  /// `lines` must outlive this.
  FileSource(LineReader& lines, LogOptions options) : lines_(lines), options_(std::move(options)) {}
  virtual ~FileSource() = default;

  /// Reads on by a line or more; false at the end.
  virtual bool readOn() = 0;
  /// Ends the reading, at the end of the file or where it is cut short.
  LoadedLog finish(const Progress& progress);

 protected:
  /// Appends what is held back, and adds the last notes.
  virtual void flush() {}

  /// With a laser's mounting among the options, `rig` is taken to be as the laser sees it.
  void begin(Rig rig, OdometryKind odometry);
  void append(std::span<const float> ranges_m, const Stamp& stamp);
  void pass(const Stamp& stamp);
  [[nodiscard]] bool empty() const { return !builder_ || log().empty(); }
  /// Only after begin().
  [[nodiscard]] const RangeLog& log() const { return builder_->log(); }

  LineReader& lines_;
  LogOptions options_;
  std::vector<float> ranges_m_;
  /// What the user should know about how the file was read.
  std::vector<std::string> notes_;

 private:
  std::optional<LogBuilder> builder_;
};

}  // namespace cairn
