#pragma once

#include <sys/types.h>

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

/// If the process dies while this exists, even by SIGKILL, these bytes are written to this descriptor. A child process
/// waits for that, as no code of a killed process can run.
class LastWords {
 public:
  /// Throws Error.
  LastWords(int descriptor, std::string_view bytes);
  LastWords(const LastWords&) = delete;
  LastWords& operator=(const LastWords&) = delete;
  ~LastWords();

 private:
  pid_t child_ = -1;
  /// The end of a pipe whose closing wakes the child.
  int lifeline_ = -1;
};

}  // namespace cairn::devices
