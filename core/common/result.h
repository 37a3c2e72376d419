#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <tl/expected.hpp>
#include <type_traits>
#include <utility>

namespace cairn {

/// An expected failure, worded for the user: the file, the place, the cause and, where known, the cure.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> text, Args&&... args)
      : std::runtime_error(fmt::format(text, std::forward<Args>(args)...)) {}
};

/// Entry points return failures as values. Inside one, helpers throw Error and guarded() collects it.
template <class T>
using Result = tl::expected<T, Error>;

template <class Work>
[[nodiscard]] auto guarded(Work&& work) -> Result<std::invoke_result_t<Work>> {
  try {
    if constexpr (std::is_void_v<std::invoke_result_t<Work>>) {
      std::forward<Work>(work)();
      return {};
    } else {
      return std::forward<Work>(work)();
    }
  } catch (const Error& error) {
    return tl::unexpected(error);
  }
}

/// Passes a failure on to the enclosing guarded().
template <class T>
T orThrow(Result<T> result) {
  if (!result) throw Error(result.error());
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

/// As orThrow, naming the file or run that the failure is about.
template <class T>
T orThrow(Result<T> result, const std::string& subject) {
  if (!result) throw Error("{}: {}", subject, result.error().what());
  return orThrow(std::move(result));
}

}  // namespace cairn
