#include "app/project/derived.h"

#include <QSignalSpy>

#include "app/project/workspace.h"
#include "core/common/random.h"
#include "tests/support/testing.h"

namespace cairn {
namespace {

struct Question {
  int subject = 0;
  int detail = 0;

  [[nodiscard]] bool continues(const Question& earlier) const { return subject == earlier.subject; }
  bool operator==(const Question&) const = default;
};

Question echo(const Question& question, const Question* earlier, const Progress& progress) {
  progress.report(0);
  if (earlier != nullptr && earlier->subject != question.subject) throw Error("another subject's result was handed on");
  if (question.detail < 0) throw Error("below zero");
  return question;
}

bool becomesIdle(const Jobs& jobs) {
  return QTest::qWaitFor([&] { return jobs.isIdle(); }, 60'000);
}

}  // namespace

class DerivedTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void noViewOfAChainEverSeesAnotherSubject() {
    Jobs jobs;
    Question asked;
    std::function<void()> look;
    const Derived<Question, Question> first(
        jobs, "first", [&] { return asked; }, echo, [&] { look(); });
    const Derived<Question, Question> second(
        jobs, "second", [&] { return first.value() ? std::optional(*first.value()) : std::nullopt; }, echo,
        [&] { look(); });
    int looks = 0;
    int wrong = 0;
    look = [&] {
      ++looks;
      for (const auto* one : {&first, &second})
        wrong += !one->failure().empty() || (one->value() && one->value()->subject != asked.subject) ? 1 : 0;
    };
    Random random(1);
    for (int step = 0; step < 2000; ++step) {
      ++(random.uniform() < 0.2 ? asked.subject : asked.detail);
      jobs.refresh(random.uniform() < 0.5 ? Pace::kRestart : Pace::kKeepUp);
      if (random.uniform() < 0.5) QCoreApplication::processEvents();
      if (step % 100 != 99) continue;
      QVERIFY(becomesIdle(jobs) && second.value() && *second.value() == asked);
      QCOMPARE(jobs.staleResults(), QStringList());
    }
    QVERIFY(looks >= 40 && wrong == 0);
    ++asked.detail;
    QCOMPARE(jobs.staleResults(), QStringList("first"));
  }

  void aRequestedResultGoesWithItsInputAndAFailureIsKept() {
    Jobs jobs;
    Question asked;
    Derived<Question, Question> result(
        jobs, "result", [&] { return asked; }, echo, [] {}, Derive::kOnRequest);
    QVERIFY(jobs.isIdle());
    result.request();
    QVERIFY(becomesIdle(jobs) && result.value());
    asked = {1, -1};
    jobs.refresh();
    QVERIFY(jobs.isIdle() && !result.value());
    result.request();
    QVERIFY(becomesIdle(jobs) && !result.value() && result.failure() == "below zero");
  }

  void aTaskIsDroppedWithItsGroundsOrItsProject() {
    Workspace workspace;
    const QSignalSpy failed(&workspace, &Workspace::failed);
    int applied = 0;
    const auto start = [&] {
      workspace.perform(
          "task", [](const Progress&) { return 1; }, [&](int one) { applied += one; },
          whileUnchanged([&] { return workspace.project().items.size(); }));
    };
    start();
    workspace.document().add({.kind = "note"});
    QVERIFY(becomesIdle(workspace.jobs()));
    workspace.storage().startAnew();
    start();
    workspace.storage().startAnew();
    QVERIFY(becomesIdle(workspace.jobs()) && applied == 0);
    start();
    QVERIFY(becomesIdle(workspace.jobs()) && applied == 1 && failed.empty());
  }
};

const test::Registration<DerivedTest> kDerivedTest;

}  // namespace cairn

#include "derived_test.moc"
