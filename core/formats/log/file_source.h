#pragma once

#include "core/formats/log/log_builder.h"
#include "core/formats/text/line_reader.h"

namespace cairn {

/// What the readers of text logs share: the lines, the options and the log so far.
class FileSource {
 public:
  /// `lines` must outlive this.
  FileSource(LineReader& lines, LogOptions options) : lines_(lines), options_(std::move(options)) {}
  virtual ~FileSource() = default;

  /// Reads the next record; false at the end. Throws Error.
  virtual bool readRecord() = 0;
  /// Ends the reading, at the end of the file or where it is cut short. Throws Error.
  virtual void finish() {}

  [[nodiscard]] bool empty() const { return !builder_ || log().empty(); }
  /// Only when not empty.
  [[nodiscard]] const RangeLog& log() const { return builder_->log(); }
  /// What the user should know about how the file was read.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 protected:
  void begin(Rig rig) { builder_.emplace(std::move(rig), options_); }
  void append(std::span<const float> ranges_m, const Stamp& stamp) {
    if (const auto done = builder_->append(ranges_m, stamp, lines_.shareRead()); !done)
      lines_.fail(done.error().what());
  }

  LineReader& lines_;
  LogOptions options_;
  std::vector<float> ranges_m_;
  std::vector<std::string> notes_;

 private:
  std::optional<LogBuilder> builder_;
};

}  // namespace cairn
