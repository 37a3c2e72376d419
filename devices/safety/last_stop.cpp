#include "devices/safety/last_stop.h"

#include <fcntl.h>
#include <semaphore.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <thread>

#include "core/common/result.h"

namespace cairn::devices {
namespace {

constexpr std::array kEndingSignals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP};
constexpr std::array kCrashSignals = {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL};

// A robot may miss one stop. The last wait lets the bytes leave before the link closes.
constexpr const char* kLastWordsScript = R"(read -r line; for each in 1 2 3; do printf "$0"; /bin/sleep 0.1; done)";

struct Vigil {
  std::mutex mutex;
  std::map<const LastAction*, std::pair<LastAction::Step, std::function<void()>>> actions;
  /// Zero where free.
  std::array<std::atomic<int>, 256> lifelines{};
  std::array<struct sigaction, NSIG> earlier{};
  std::array<std::atomic<bool>, NSIG> pending{};
  std::atomic<bool> ending = false;
  sem_t wake{};
};

// Never destroyed, as it must still work while the process ends.
Vigil& vigil() {
  static auto* const kVigil = new Vigil;
  return *kVigil;
}

void runLastActions() {
  vigil().ending = true;
  const std::scoped_lock lock(vigil().mutex);
  for (const auto step : {LastAction::Step::kSendStop, LastAction::Step::kAwaitStop, LastAction::Step::kSave}) {
    for (const auto& [owner, action] : vigil().actions) {
      if (action.first == step) action.second();
    }
  }
}

void catchSignal(int number, void (*handler)(int)) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART | SA_ONSTACK;
  sigaction(number, &action, &vigil().earlier[number]);
}

void passOn(int number) {
  sigaction(number, &vigil().earlier[number], nullptr);
  std::raise(number);
}

void onEnding(int number) {
  vigil().pending[number] = true;
  sem_post(&vigil().wake);
}

// A core dump would keep the pipes open for as long as it takes.
void onCrash(int number) {
  for (const int lifeline : vigil().lifelines) {
    if (lifeline > 0) close(lifeline);
  }
  passOn(number);
}

[[noreturn]] void watchForSignals() {
  while (true) {
    sem_wait(&vigil().wake);
    for (const int number : kEndingSignals) {
      if (!vigil().pending[number].exchange(false)) continue;
      runLastActions();
      passOn(number);
      catchSignal(number, onEnding);
      vigil().ending = false;
    }
  }
}

void beginVigil() {
  static std::once_flag begun;
  std::call_once(begun, [] {
    sem_init(&vigil().wake, 0, 0);
    for (const int number : kEndingSignals) catchSignal(number, onEnding);
    for (const int number : kCrashSignals) catchSignal(number, onCrash);
    // A closed pipe or a limit on file sizes must give an error, not end the process with the wheels turning.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    std::atexit(runLastActions);
    std::thread(watchForSignals).detach();
  });
}

void replaceLifeline(int from, int to) {
  for (std::atomic<int>& slot : vigil().lifelines) {
    if (int expected = from; slot.compare_exchange_strong(expected, to)) return;
  }
}

}  // namespace

LastAction::LastAction(Step step, std::function<void()> action) {
  beginVigil();
  const std::scoped_lock lock(vigil().mutex);
  vigil().actions[this] = {step, std::move(action)};
}

LastAction::~LastAction() {
  const std::scoped_lock lock(vigil().mutex);
  vigil().actions.erase(this);
}

bool isEnding() { return vigil().ending; }

LastWords::LastWords(int descriptor, std::string_view bytes) {
  beginVigil();
  std::string octal;
  for (const char byte : bytes) octal += fmt::format("\\{:03o}", static_cast<uint8_t>(byte));
  const std::array<const char*, 5> arguments = {"sh", "-c", kLastWordsScript, octal.c_str(), nullptr};
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Error("no pipe can be made: {}", std::strerror(errno));

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, descriptor, STDOUT_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO);
  // In a session of its own, it outlives whatever is sent to this process's whole group.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  const int failure =
      posix_spawn(&child_, "/bin/sh", &files, &attributes, const_cast<char**>(arguments.data()), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  close(ends[0]);
  if (failure != 0) {
    close(ends[1]);
    throw Error("the process that stops the robot after a crash cannot start: {}", std::strerror(failure));
  }
  lifeline_ = ends[1];
  replaceLifeline(0, lifeline_);
}

LastWords::~LastWords() {
  replaceLifeline(lifeline_, 0);
  kill(child_, SIGKILL);
  waitpid(child_, nullptr, 0);
  close(lifeline_);
}

}  // namespace cairn::devices
