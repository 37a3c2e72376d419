#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <functional>

namespace cairn {

/// A place in a sequence of records or images that several views share, and that can be played.
class Cursor : public QObject {
  Q_OBJECT

 public:
  struct Sequence {
    size_t count = 0;
    /// At normal speed.
    double steps_per_s = 10;
    /// Says where a step lies, for the transport bar.
    std::function<QString(size_t)> describe;
    /// A live sequence grows. Playing then keeps to its newest step.
    bool live = false;
  };

  Cursor();

  void setSequence(Sequence sequence);
  [[nodiscard]] const Sequence& sequence() const { return sequence_; }

  [[nodiscard]] size_t position() const { return position_; }
  /// Pauses a live sequence, which would otherwise pull the cursor back to its end.
  void moveTo(size_t position);
  void step(std::ptrdiff_t steps);

  [[nodiscard]] bool isPlaying() const { return playing_; }
  void setPlaying(bool playing);
  [[nodiscard]] double speed() const { return speed_; }
  void setSpeed(double speed) { speed_ = speed; }

 Q_SIGNALS:
  void moved();
  /// The sequence, or whether it plays.
  void changed();

 private:
  void place(size_t position);
  void advance();

  Sequence sequence_;
  size_t position_ = 0;
  bool playing_ = false;
  double speed_ = 1;
  double owed_steps_ = 0;
  QTimer ticks_;
  QElapsedTimer since_tick_;
};

}  // namespace cairn
