#include "core/common/text.h"
#include "core/formats/picture.h"
#include "core/sim/site.h"
#include "core/sim/stereo_head.h"
#include "tests/support/testing.h"

namespace cairn::route {

class ForwardCommandsTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void picturesWithDistancesAloneTeachARouteAndAreFoundOnIt() {
    const test::Scratch scratch;
    const sim::Site site = sim::Site::wing(14, 5);
    std::string taught = "file,distance_m\n";
    std::string driven = "File;Distance_m\n";
    for (int i = 0; i < 26; ++i) {
      const std::string name = fmt::format("{}.png", i);
      const sim::FixedPair pair =
          sim::renderFixedPair(site.scene, site.poseAt(0.5 * i), {.size = {192, 120}, .focal_px = 150});
      orThrow(savePicture(pair.pictures[0], scratch.path(name)));
      taught += fmt::format("{},{}\n", name, 0.5 * i);
      if (i >= 10 && i <= 20) driven += fmt::format("{};{}\n", name, 100 + 0.53 * i);
    }
    const std::string table = scratch.write("taught.csv", taught);
    const std::string route = scratch.path("a.route");
    const test::Outcome unsaid = test::runProgram("cairn-cli", {"route", "teach", table, "--out", route});
    QCOMPARE(unsaid.exit_code, 1);
    CAIRN_CONTAINS(QString::fromStdString(unsaid.err), "a camera that looks ahead");
    QCOMPARE(test::runProgram("cairn-cli", {"route", "teach", table, "--view", "ahead", "--out", route}).exit_code, 0);
    const test::Outcome followed =
        test::runProgram("cairn-cli", {"route", "follow", route, scratch.write("driven.csv", driven)});
    const std::vector<std::string> rows = splitAt(followed.out, "\n");
    QCOMPARE(rows.size(), size_t{12});
    CAIRN_CONTAINS(QString::fromStdString(rows[1]), ",searching,");
    QVERIFY2(rows.back().starts_with("10,20,"), rows.back().c_str());
  }
};

const test::Registration<ForwardCommandsTest> kForwardCommandsTest;

}  // namespace cairn::route

#include "forward_commands_test.moc"
