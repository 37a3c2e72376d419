#include "app/project/cursor.h"

#include <utility>

namespace cairn {

Cursor::Cursor() {
  ticks_.setInterval(30);
  connect(&ticks_, &QTimer::timeout, this, &Cursor::advance);
}

void Cursor::setSequence(Sequence sequence) {
  const bool was_live = std::exchange(sequence_, std::move(sequence)).live;
  if (sequence_.live != was_live || sequence_.count == 0) setPlaying(sequence_.live);
  place(sequence_.live && playing_ ? sequence_.count : position_);
  Q_EMIT changed();
}

void Cursor::place(size_t position) {
  position = std::min(position, std::max<size_t>(sequence_.count, 1) - 1);
  if (std::exchange(position_, position) != position) Q_EMIT moved();
}

void Cursor::moveTo(size_t position) {
  if (sequence_.live) setPlaying(false);
  place(position);
}

void Cursor::step(std::ptrdiff_t steps) {
  setPlaying(false);
  place(static_cast<size_t>(std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(position_) + steps, 0)));
}

void Cursor::setPlaying(bool playing) {
  playing_ = playing;
  ticks_.stop();
  if (playing && sequence_.live) {
    place(sequence_.count);
  } else if (playing) {
    if (position_ + 1 >= sequence_.count) place(0);
    since_tick_.start();
    ticks_.start();
  }
  Q_EMIT changed();
}

void Cursor::advance() {
  owed_steps_ += static_cast<double>(since_tick_.restart()) / 1000 * sequence_.steps_per_s * speed_;
  const auto steps = static_cast<size_t>(owed_steps_);
  owed_steps_ -= static_cast<double>(steps);
  place(position_ + steps);
  if (position_ + 1 >= sequence_.count) setPlaying(false);
}

}  // namespace cairn
