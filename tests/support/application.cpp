#include "tests/support/application.h"

#ifndef CAIRN_THREAD_SANITIZER

bool cairn::test::Application::notify(QObject* receiver, QEvent* event) {
  return QApplication::notify(receiver, event);
}

#else

#include <sanitizer/tsan_interface.h>
#include <tbb/global_control.h>

#include <QThread>
#include <QThreadPool>

// Debian's Qt is not built for ThreadSanitizer, which therefore cannot see its locks. So the linker sends Cairn's calls
// of the functions below through wrappers. Each states the order that Qt documents for it, and no more.
namespace cairn::test {
namespace {

// TBB's hand-overs are spread over its headers and its library, so its loops run on the calling thread.
const tbb::global_control kOneThreadForLoops(tbb::global_control::max_allowed_parallelism, 1);

/// Stands in for a call that is queued to another thread. Either thread may be the one to destroy it.
class HandedCall final : public QtPrivate::QSlotObjectBase {
 public:
  /// `answer` is released after the call, if it is not null.
  HandedCall(QSlotObjectBase* call, void* answer) : QSlotObjectBase(&serve), call_(call), answer_(answer) {}

 private:
  static void serve(int operation, QSlotObjectBase* base, QObject* receiver, void** arguments, bool* /*equal*/) {
    __tsan_acquire(base);
    auto* self = static_cast<HandedCall*>(base);
    if (operation == Call) {
      self->call_->call(receiver, arguments);
      if (self->answer_ != nullptr) __tsan_release(self->answer_);
      __tsan_release(base);
    } else if (operation == Destroy) {
      self->call_->destroyIfLastRef();
      delete self;
    }
  }

  QSlotObjectBase* call_;
  void* answer_;
};

class HandedJob final : public QRunnable {
 public:
  HandedJob(QThreadPool* pool, std::function<void()> work) : pool_(pool), work_(std::move(work)) {}

  void run() override {
    __tsan_acquire(this);
    std::exchange(work_, nullptr)();
    __tsan_release(pool_);
  }

 private:
  QThreadPool* pool_;
  std::function<void()> work_;
};

}  // namespace

// A thread deletes what it owes after it has said that it is finished, and before wait() returns.
bool Application::notify(QObject* receiver, QEvent* event) {
  const bool deletes = event->type() == QEvent::DeferredDelete;
  const bool was_taken = QApplication::notify(receiver, event);
  if (deletes) __tsan_release(QThread::currentThread());
  return was_taken;
}

#define CAIRN_INVOKE "_ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv"
using Slot = QtPrivate::QSlotObjectBase;
bool realInvoke(QObject*, Slot*, Qt::ConnectionType, void*) asm("__real_" CAIRN_INVOKE);
bool wrappedInvoke(QObject*, Slot*, Qt::ConnectionType, void*) asm("__wrap_" CAIRN_INVOKE);
bool wrappedInvoke(QObject* receiver, Slot* slot, Qt::ConnectionType type, void* result) {
  void* answer = type == Qt::BlockingQueuedConnection ? &type : nullptr;
  Slot* call = new HandedCall(slot, answer);
  __tsan_release(call);
  const bool was_invoked = realInvoke(receiver, call, type, result);
  if (answer != nullptr) __tsan_acquire(answer);
  return was_invoked;
}

void realStart(QThread*, QThread::Priority) asm("__real__ZN7QThread5startENS_8PriorityE");
void wrappedStart(QThread*, QThread::Priority) asm("__wrap__ZN7QThread5startENS_8PriorityE");
void wrappedStart(QThread* thread, QThread::Priority priority) {
  QObject::connect(thread, &QThread::finished, [thread] { __tsan_release(thread); });
  realStart(thread, priority);
}

bool realWait(QThread*, QDeadlineTimer) asm("__real__ZN7QThread4waitE14QDeadlineTimer");
bool wrappedWait(QThread*, QDeadlineTimer) asm("__wrap__ZN7QThread4waitE14QDeadlineTimer");
bool wrappedWait(QThread* thread, QDeadlineTimer deadline) {
  const bool has_ended = realWait(thread, deadline);
  if (has_ended) __tsan_acquire(thread);
  return has_ended;
}

void wrappedSubmit(QThreadPool*, std::function<void()>, int) asm("__wrap__ZN11QThreadPool5startESt8functionIFvvEEi");
void wrappedSubmit(QThreadPool* pool, std::function<void()> work, int priority) {
  auto* job = new HandedJob(pool, std::move(work));
  __tsan_release(job);
  pool->start(job, priority);
}

bool realDrain(QThreadPool*, int) asm("__real__ZN11QThreadPool11waitForDoneEi");
bool wrappedDrain(QThreadPool*, int) asm("__wrap__ZN11QThreadPool11waitForDoneEi");
bool wrappedDrain(QThreadPool* pool, int timeout_ms) {
  const bool is_done = realDrain(pool, timeout_ms);
  if (is_done) __tsan_acquire(pool);
  return is_done;
}

}  // namespace cairn::test

// What these libraries allocate, copy and free inside themselves is ordered by their own locks.
extern "C" const char* __tsan_default_suppressions() {
  return "called_from_lib:libQt6Core.so\n"
         "called_from_lib:libQt6Gui.so\n"
         "called_from_lib:libQt6Network.so\n"
         "called_from_lib:libQt6Test.so\n"
         "called_from_lib:libglib-2.0.so\n";
}

#endif
