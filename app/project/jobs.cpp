#include "app/project/jobs.h"

namespace cairn {

JobLane* Jobs::longestLane() const {
  JobLane* longest = nullptr;
  for (JobLane* lane : lanes_) {
    if (lane->isBusy() && (longest == nullptr || lane->running_for_ < longest->running_for_)) longest = lane;
  }
  return longest;
}

std::optional<Jobs::Status> Jobs::longestRunning() const {
  const JobLane* lane = longestLane();
  if (lane == nullptr) return std::nullopt;
  return Status{lane->title_, lane->running_->share, lane->running_for_.elapsed()};
}

void Jobs::cancelLongestRunning() {
  if (JobLane* lane = longestLane()) lane->running_->stop = true;
}

void Jobs::refresh(Pace pace) {
  for (Dependent* dependent : dependents_) dependent->follow(pace);
  // By index, because a view that is told may add dependents.
  for (size_t i = 0; i < dependents_.size(); ++i) {  // NOLINT(modernize-loop-convert)
    if (std::exchange(dependents_[i]->has_changed_, false)) dependents_[i]->changed_();
  }
}

QStringList Jobs::staleResults() const {
  QStringList titles;
  for (const Dependent* dependent : dependents_) {
    if (!dependent->isCurrent()) titles << dependent->lane_.title();
  }
  return titles;
}

Dependent::Dependent(Jobs& jobs, QString title, std::function<void()> changed)
    : jobs_(jobs), changed_(std::move(changed)), lane_(jobs, std::move(title)) {
  jobs.dependents_.push_back(this);
}

void Dependent::publish() {
  has_changed_ = true;
  jobs_.refresh(Pace::kKeepUp);
}

JobLane::JobLane(Jobs& jobs, QString title) : jobs_(jobs), title_(std::move(title)) {
  thread_.setMaxThreadCount(1);
  jobs_.lanes_.push_back(this);
}

JobLane::~JobLane() {
  cancel();
  thread_.waitForDone();
  std::erase(jobs_.lanes_, this);
}

void JobLane::cancel() {
  waiting_.reset();
  if (!running_) return;
  running_->stop = true;
  running_->wanted = false;
}

void JobLane::submit(Request request) {
  waiting_ = std::move(request);
  if (!running_) startWaiting();
}

void JobLane::startWaiting() {
  running_ = std::make_unique<Running>();
  running_->request = *std::exchange(waiting_, std::nullopt);
  running_for_.start();
  thread_.start([this, job = running_.get()] {
    try {
      job->request.work(Progress([job](double share) {
        job->share = share;
        return !job->stop;
      }));
    } catch (const Cancelled&) {
      job->failure = Error("{} was cancelled.", title_.toStdString());
    } catch (const std::bad_alloc&) {
      job->failure = Error("{}: there is not enough memory.", title_.toStdString());
    } catch (const std::exception& error) {
      job->failure = Error("{}", error.what());
    }
    QMetaObject::invokeMethod(
        this, [this] { finish(); }, Qt::QueuedConnection);
  });
  Q_EMIT jobs_.started();
}

void JobLane::finish() {
  const auto finished = std::move(running_);
  if (waiting_) startWaiting();
  // Last, because a delivery may ask for more work or even destroy this lane.
  if (finished->wanted) finished->request.deliver(finished->failure);
}

}  // namespace cairn
