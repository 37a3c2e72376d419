#include "core/formats/log/file_source.h"

namespace cairn {

void FileSource::begin(Rig rig, OdometryKind odometry) {
  if (const auto mount = options_.laserMount()) rig = mount->carrying(std::move(rig));
  orThrow(guarded([&] { builder_.emplace(std::move(rig), odometry, options_); }), lines_.path().string());
}

void FileSource::append(std::span<const float> ranges_m, const Stamp& stamp) {
  try {
    builder_->append(ranges_m, stamp, builder_->isFull() ? lines_.shareRead() : 0);
  } catch (const Error& error) {
    throw Error("{}: line {}: {}", lines_.path().string(), lines_.number(), error.what());
  }
}

void FileSource::pass(const Stamp& stamp) {
  if (const auto done = guarded([&] { builder_->pass(stamp); }); !done) lines_.fail(done.error().what());
}

LoadedLog FileSource::finish(const Progress& progress) {
  flush();
  if (empty()) throw Error("{}: there is a header, but no records follow", lines_.path().string());
  LoadedLog loaded = orThrow(guarded([&] { return builder_->finish(progress); }), lines_.path().string());
  loaded.notes.insert(loaded.notes.begin(), notes_.begin(), notes_.end());
  return loaded;
}

}  // namespace cairn
