#include "devices/safety/last_stop.h"

#include <semaphore.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <map>
#include <mutex>
#include <thread>

namespace cairn::devices {
namespace {

constexpr std::array kEndingSignals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP};
constexpr std::array kCrashSignals = {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL};

struct Words {
  std::atomic<bool> taken = false;
  std::atomic<int> descriptor = -1;
  std::array<char, 64> bytes{};
  size_t size = 0;
};

struct Vigil {
  std::mutex mutex;
  std::map<const LastAction*, std::pair<LastAction::Step, std::function<void()>>> actions;
  std::array<Words, 64> words;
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

void onCrash(int number) {
  for (const Words& words : vigil().words) {
    if (const int descriptor = words.descriptor; descriptor >= 0) {
      [[maybe_unused]] const auto written = write(descriptor, words.bytes.data(), words.size);
    }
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
  auto& slots = vigil().words;
  while (slot_ < slots.size() && slots[slot_].taken.exchange(true)) ++slot_;
  if (slot_ == slots.size()) return;
  slots[slot_].size = bytes.copy(slots[slot_].bytes.data(), slots[slot_].bytes.size());
  slots[slot_].descriptor = descriptor;
}

LastWords::~LastWords() {
  if (slot_ == vigil().words.size()) return;
  vigil().words[slot_].descriptor = -1;
  vigil().words[slot_].taken = false;
}

}  // namespace cairn::devices
