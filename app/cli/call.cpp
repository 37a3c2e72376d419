#include "app/cli/call.h"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <memory>
#include <system_error>

#include "core/common/text.h"

namespace cairn::cli {
namespace {

template <class T>
T orUsageError(Result<T> result, std::string_view prefix) {
  if (!result) throw UsageError(fmt::format("{}{}", prefix, result.error().what()));
  return std::move(*result);
}

}  // namespace

std::string Call::text(std::string_view option) const { return has(option) ? texts(option).back() : ""; }

std::vector<std::string> Call::texts(std::string_view option) const {
  return has(option) ? options_.find(option)->second : std::vector<std::string>();
}

std::optional<double> Call::number(std::string_view option, double min, double max) const {
  if (!has(option)) return std::nullopt;
  const Parameter parameter{.name = std::string(option), .min = min, .max = max, .default_value = min};
  return std::get<double>(orUsageError(parameter.accept(text(option)), "--"));
}

std::optional<int> Call::integer(std::string_view option, int min, int max) const {
  if (!has(option)) return std::nullopt;
  const Parameter parameter{.name = std::string(option), .min = 1.0 * min, .max = 1.0 * max, .default_value = min};
  return std::get<int>(orUsageError(parameter.accept(text(option)), "--"));
}

Values Call::given(const Declarations& declarations) const {
  Values values;
  for (const Parameter& parameter : declarations.parameters) {
    if (has(parameter.name)) values[parameter.name] = orUsageError(parameter.accept(text(parameter.name)), "--");
  }
  return values;
}

Values Call::given(const Tuning& tuning) const {
  Values values = has("preset") ? orUsageError(tuning.preset(text("preset")), "") : Values();
  if (has("settings")) values = overlaid(values, orThrow(tuning.load(text("settings"))));
  return overlaid(values, given(*tuning.declarations));
}

void Call::deliver(const Table& table) const {
  if (has("out")) {
    orThrow(writeFile(text("out"), toCsv(table)));
  } else {
    print(toCsv(table));
  }
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("standard output cannot be written: {}", lowered(std::generic_category().message(errno)));
  }
}

void note(std::string_view text) { fmt::print(stderr, "cairn-cli: {}\n", text); }

Progress terminalProgress() {
  if (isatty(STDERR_FILENO) == 0) return {};
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kPause(300);
  auto due = std::make_shared<std::atomic<Clock::time_point>>(Clock::now() + kPause);
  return Progress([due, kPause](double share) {
    if (Clock::now() > due->load()) {
      due->store(Clock::now() + kPause);
      fmt::print(stderr, "{:3.0f}%\r", 100 * share);
    }
    return true;
  });
}

}  // namespace cairn::cli
