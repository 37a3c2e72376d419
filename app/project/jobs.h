#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QStringList>
#include <QThreadPool>
#include <atomic>
#include <memory>
#include <optional>
#include <vector>

#include "core/common/progress.h"
#include "core/common/result.h"

namespace cairn {

class Dependent;
class JobLane;

/// What becomes of a job under way when its input changes. During a drag or a live run, changes come faster than they
/// are served, so the job must finish or nothing would show until they pause.
enum class Pace { kRestart, kKeepUp };

/// All background work and all derived results of one workspace. It must outlive them.
class Jobs : public QObject {
  Q_OBJECT

 public:
  struct Status {
    QString title;
    double share = 0;
    qint64 running_ms = 0;
  };

  [[nodiscard]] bool isIdle() const { return !longestRunning(); }
  [[nodiscard]] std::optional<Status> longestRunning() const;
  /// For the user's Cancel button: the job delivers the failure "cancelled".
  void cancelLongestRunning();

  /// Lets each derived result look at its input again. All have dropped what is stale before any view is told.
  /// The workspace calls this after edits, choices and deliveries; call it after changing any other input.
  void refresh(Pace pace = Pace::kRestart);
  /// The titles of the results that are not those of their present inputs. None, once all is idle.
  [[nodiscard]] QStringList staleResults() const;

 Q_SIGNALS:
  void started();

 private:
  friend class Dependent;
  friend class JobLane;

  [[nodiscard]] JobLane* longestLane() const;

  std::vector<JobLane*> lanes_;
  /// Each comes after those that it reads.
  std::vector<Dependent*> dependents_;
};

/// The thread under a Derived, which is what pages use.
/// Runs one kind of work off the window's thread, a job at a time. Work must own what it reads.
/// Declare a lane after the members that its deliveries touch; its destructor cancels and waits.
class JobLane : public QObject {
 public:
  JobLane(Jobs& jobs, QString title);
  ~JobLane() override;

  /// `work(progress)` returns a Result, which `deliver` gets on this thread. All earlier requests are dropped.
  template <class Work, class Deliver>
  void run(Work work, Deliver deliver) {
    cancel();
    runNext(std::move(work), std::move(deliver));
  }

  /// As run(), but a job that is under way may finish and deliver first. For requests that come faster than they
  /// are served, as from a drag or a live robot, which would otherwise see nothing until they pause.
  template <class Work, class Deliver>
  void runNext(Work work, Deliver deliver) {
    using Outcome = std::invoke_result_t<Work, const Progress&>;
    auto outcome = std::make_shared<std::optional<Outcome>>();
    submit({[outcome, work = std::move(work)](const Progress& progress) mutable { outcome->emplace(work(progress)); },
            [outcome, deliver = std::move(deliver)](const std::optional<Error>& failure) mutable {
              deliver(failure ? Outcome(tl::unexpected(*failure)) : std::move(**outcome));
            }});
  }

  /// Nothing that was asked for so far will deliver.
  void cancel();
  [[nodiscard]] bool isBusy() const { return running_ != nullptr; }
  [[nodiscard]] const QString& title() const { return title_; }

 private:
  friend class Jobs;

  struct Request {
    std::function<void(const Progress&)> work;
    std::function<void(const std::optional<Error>&)> deliver;
  };
  struct Running {
    Request request;
    std::atomic<bool> stop = false;
    std::atomic<double> share = 0;
    std::optional<Error> failure;
    bool wanted = true;
  };

  void submit(Request request);
  void startWaiting();
  void finish();

  Jobs& jobs_;
  QString title_;
  std::optional<Request> waiting_;
  std::unique_ptr<Running> running_;
  QElapsedTimer running_for_;
  QThreadPool thread_;
};

/// Something that is kept up to date by Jobs::refresh().
class Dependent {
 public:
  Dependent(const Dependent&) = delete;
  Dependent& operator=(const Dependent&) = delete;
  virtual ~Dependent() { std::erase(jobs_.dependents_, this); }

 protected:
  Dependent(Jobs& jobs, QString title, std::function<void()> changed);

  virtual void follow(Pace pace) = 0;
  [[nodiscard]] virtual bool isCurrent() const = 0;
  /// Tells the dependents that read this one, and then the views.
  void publish();

  Jobs& jobs_;
  /// `changed` is called at the end of the refresh.
  bool has_changed_ = false;
  std::function<void()> changed_;
  JobLane lane_;

 private:
  friend class Jobs;
};

}  // namespace cairn
