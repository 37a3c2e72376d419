#pragma once

#include "app/project/jobs.h"

namespace cairn {

enum class Derive {
  kAlways,
  /// Only after request(), and only for the input of that moment.
  kOnRequest
};

/// A result that follows its input, worked out off the window's thread.
///
/// `gather` says what the input is now, or that there is none. It is asked after every change, so it must be quick, and
/// whatever it reads must be declared before this member. `compute` is a plain function, so it can read nothing but
/// the input; it throws Error. Inputs are compared with ==, and a result goes as soon as its input differs.
///
/// An Input may have `bool continues(const Input& earlier) const`, true where the subject is the same, as when a run
/// is retuned or grows. The earlier result then stays on show until the next one comes, and `compute` gets it to go
/// on from.
template <class Input, class Output>
class Derived final : public Dependent {
 public:
  using Gather = std::function<std::optional<Input>()>;
  using Compute = Output (*)(const Input& input, const Output* earlier, const Progress& progress);

  /// `changed` is called whenever the result has come or gone; never from this constructor.
  Derived(Jobs& jobs, QString title, Gather gather, Compute compute, std::function<void()> changed,
          Derive when = Derive::kAlways)
      : Dependent(jobs, std::move(title), std::move(changed)),
        gather_(std::move(gather)),
        compute_(compute),
        when_(when) {
    follow(Pace::kRestart);
  }

  /// Null while there is none, and after a failure. Another result's input may hold it.
  [[nodiscard]] std::shared_ptr<const Output> value() const { return shown_ ? shown_->output : nullptr; }
  /// Empty unless the newest job failed or was cancelled by the user.
  [[nodiscard]] std::string failure() const { return shown_ ? shown_->failure : std::string(); }
  /// What the value or the failure came from; null if there is neither.
  [[nodiscard]] const Input* input() const { return shown_ ? shown_->input.get() : nullptr; }
  [[nodiscard]] bool isBusy() const { return running_ != nullptr; }

  /// Works it out from the start, even if the input is the same: a file may have changed.
  void request() {
    wanted_ = share(gather_());
    is_owed_ = true;
    shown_.reset();
    stop();
    start();
    publish();
  }

 private:
  using InputPointer = std::shared_ptr<const Input>;
  struct Shown {
    InputPointer input;
    std::shared_ptr<const Output> output;
    std::string failure;
  };

  static InputPointer share(std::optional<Input> input) {
    return input ? std::make_shared<const Input>(std::move(*input)) : nullptr;
  }

  [[nodiscard]] bool isWanted(const std::optional<Input>& input) const {
    return input && wanted_ ? *input == *wanted_ : !input && !wanted_;
  }

  [[nodiscard]] bool isContinued([[maybe_unused]] const Input& earlier) const {
    if constexpr (requires { earlier.continues(earlier); }) return wanted_ && wanted_->continues(earlier);
    return false;
  }

  void follow(Pace pace) override {
    std::optional<Input> input = gather_();
    if (isWanted(input)) return;
    wanted_ = share(std::move(input));
    is_owed_ = when_ == Derive::kAlways;
    if (shown_ && !isContinued(*shown_->input)) {
      shown_.reset();
      has_changed_ = true;
    }
    if (running_ && (pace == Pace::kRestart || !isContinued(*running_))) stop();
    start();
  }

  [[nodiscard]] bool isCurrent() const override {
    return isWanted(gather_()) && (shown_ ? shown_->input == wanted_ : !wanted_ || when_ == Derive::kOnRequest);
  }

  void stop() {
    lane_.cancel();
    running_.reset();
  }

  void start() {
    if (running_ || !wanted_ || !std::exchange(is_owed_, false)) return;
    running_ = wanted_;
    using Made = Result<std::shared_ptr<const Output>>;
    lane_.run(
        [compute = compute_, input = running_, earlier = value()](const Progress& progress) {
          return Made(std::make_shared<const Output>(compute(*input, earlier.get(), progress)));
        },
        [this](const Made& made) {
          shown_ = {std::exchange(running_, nullptr), made.value_or(nullptr), made ? "" : made.error().what()};
          start();
          publish();
        });
  }

  Gather gather_;
  Compute compute_;
  Derive when_;
  InputPointer wanted_;
  InputPointer running_;
  std::optional<Shown> shown_;
  /// No job has started yet for the wanted input.
  bool is_owed_ = false;
};

}  // namespace cairn
