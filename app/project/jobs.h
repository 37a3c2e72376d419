#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QThreadPool>
#include <atomic>
#include <memory>
#include <optional>

#include "core/common/progress.h"
#include "core/common/result.h"

namespace cairn {

class JobLane;

/// All lanes, for the status bar and for whoever waits until the work is done. It must outlive them.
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

 Q_SIGNALS:
  void started();

 private:
  friend class JobLane;

  [[nodiscard]] JobLane* longestLane() const;

  std::vector<JobLane*> lanes_;
};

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

}  // namespace cairn
