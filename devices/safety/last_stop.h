#pragma once

#include <functional>
#include <string_view>

namespace cairn::devices {

/// While it exists, the process does not end or pause without running its action: not by exit(), nor on SIGINT,
/// SIGTERM, SIGHUP, SIGQUIT or SIGTSTP. Actions run on a thread of their own, so a frozen window cannot hold them up.
/// The signal then takes its usual course.
class LastAction {
 public:
  /// All actions of one step run before any of the next, so that no robot waits for another to answer.
  enum class Step { kSendStop, kAwaitStop, kSave };

  LastAction(Step step, std::function<void()> action);
  LastAction(const LastAction&) = delete;
  LastAction& operator=(const LastAction&) = delete;
  ~LastAction();
};

/// Whether the last actions have begun. Nothing may start to move then, as nothing would stop it again.
bool isEnding();

/// While it exists, a crash writes these bytes to this descriptor. It is all that can stop a robot without a watchdog.
class LastWords {
 public:
  LastWords(int descriptor, std::string_view bytes);
  LastWords(const LastWords&) = delete;
  LastWords& operator=(const LastWords&) = delete;
  ~LastWords();

 private:
  size_t slot_ = 0;
};

}  // namespace cairn::devices
