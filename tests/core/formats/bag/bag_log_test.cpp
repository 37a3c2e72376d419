#include <sqlite3.h>

#include <QRegularExpression>
#include <cstring>
#include <random>

#include "core/formats/bag/bag.h"
#include "core/formats/bag/decoding.h"
#include "tests/core/formats/bag/samples.h"

namespace cairn {

class BagLogTest : public QObject {
  Q_OBJECT

  static QString wholeDrive() { return test::plainOf(loadLog(test::sampleBag("none.bag"))); }

  template <class Number>
  static void setField(std::string& bag, const std::string& name, Number value) {
    std::memcpy(&bag[bag.find(name + '=') + name.size() + 1], &value, sizeof value);
  }

  /// The sample database after `sql`, under the given name.
  static Path edited(const test::Scratch& scratch, const std::string& name, const char* sql) {
    const Path path = scratch.write(name, test::sampleBytes("humble/humble.db3"));
    sqlite3* database = nullptr;
    sqlite3_open(path.c_str(), &database);
    const int status = sqlite3_exec(database, sql, nullptr, nullptr, nullptr);
    sqlite3_close(database);
    if (status != SQLITE_OK) throw Error("{}: {}", sql, sqlite3_errstr(status));
    return path;
  }

 private Q_SLOTS:
  void everyKindOfBagGivesTheDrive_data() { test::addEveryKindOfBag(); }
  void everyKindOfBagGivesTheDrive() {
    QFETCH(QString, name);
    const Path path = test::sampleBag(name.toStdString());
    QVERIFY(isBag(path));
    const LoadedLog laser = orThrow(loadLog(path));
    QCOMPARE(laser.log.size(), 12U);
    CAIRN_NEAR(laser.log.rig().sensors.at(0).mount.heading_rad, kPi / 2 - 1, 1e-9);
    CAIRN_NEAR(laser.log.rig().sensors.at(0).mount.position.x_m, -0.04, 1e-9);
    for (size_t k = 0; k < 12; ++k) {
      const auto step = static_cast<double>(k);
      const auto ranges_m = laser.log.rangesM(k);
      CAIRN_NEAR(laser.log.timesS()[k], 100.05 + step / 10, 1e-9);
      CAIRN_NEAR(laser.log.pose(k).position.x_m, 0.05 + step / 10, 1e-9);
      CAIRN_NEAR(ranges_m[0], 1 + step / 4, 0);
      QVERIFY(std::isnan(ranges_m[1]) && std::isnan(ranges_m[2]) && std::isnan(ranges_m[3]) && ranges_m[4] == 2.5F);
    }
    QVERIFY(laser.map_poses.size() >= 2);
    for (const MapPose& placed : laser.map_poses) {
      CAIRN_NEAR(placed.pose.position.x_m, 10, 1e-9);
      CAIRN_NEAR(placed.pose.position.y_m, 20.05 + static_cast<double>(placed.record) / 10, 1e-9);
      CAIRN_NEAR(placed.pose.heading_rad, kPi / 2, 1e-9);
    }

    const RangeLog ring = orThrow(loadLog(path, {.topics = "/sonar2, sonar10"})).log;
    QCOMPARE(ring.size(), 12U);
    QVERIFY(ring.rangesM(8)[0] == 2 && ring.rangesM(8)[1] == 3);
    CAIRN_NEAR(ring.rig().sensors[1].mount.heading_rad, -kPi / 4, 1e-9);
    for (const char* cloud : {"/sonar_cloud", "/sonar_cloud2"}) {
      const RangeLog log = orThrow(loadLog(path, {.topics = cloud})).log;
      QVERIFY(log.rangesM(4)[0] == 3 && log.rangesM(4)[1] == 2);
      CAIRN_NEAR(log.rig().sensors[0].mount.heading_rad, kPi / 2, 1e-9);
    }
  }

  void rangeIsDecodedInAllItsLayouts() {
    const std::string body = "733000000000003F0000803E0000A0400000C03F";
    for (const auto& [encoding, hex] :
         {std::pair(bag::Encoding::kRos1, "07000000010000000200000002000000733000" + body.substr(8)),
          {bag::Encoding::kCdr, "00010000010000000200000003000000" + body},
          {bag::Encoding::kCdr, "00010000010000000200000003000000" + body + "0000803F"}}) {
      const std::string bytes = QByteArray::fromHex(hex.c_str()).toStdString();
      const auto range = std::get<ros::Range>(bag::decodeMessage(ros::Kind::kRange, encoding, bytes));
      QVERIFY(range.header.frame == "s0" && range.header.stamp_s == 1.000000002);
      QVERIFY(range.field_of_view_rad == 0.5F && range.min_m == 0.25F && range.max_m == 5 && range.range_m == 1.5F);
    }
  }

  void transformsStandInForOdometry() {
    const LoadedLog loaded = orThrow(loadLog(test::sampleBag("no_odometry")));
    CAIRN_NEAR(loaded.log.pose(7).position.x_m, 0.75, 1e-9);
    CAIRN_NEAR(loaded.map_poses.at(0).pose.position.y_m, 20.05, 1e-9);
  }

  void aBagWithoutMotionTakesASpeed() {
    const Path path = test::sampleBag("no_motion");
    CAIRN_CONTAINS(test::failureOf(loadLog(path)), "no odometry");
    const auto loaded = loadLog(path, {.speed_m_per_s = 2});
    CAIRN_CONTAINS(test::notesOf(loaded), "it is taken to face forward");
    CAIRN_NEAR(loaded->log.lengthM(), 2.2, 1e-9);
    QVERIFY(loaded->map_poses.empty());
    CAIRN_CONTAINS(test::failureOf(loadLog(path, {.topics = "/sonar2", .step_m = 1})), "give a layout");
  }

  void topicsAreListedWhereThereIsAChoice() {
    const test::Scratch scratch;
    const Path two = edited(scratch, "two.db3",
                            "UPDATE topics SET name = '/front' WHERE name = '/scan'; UPDATE messages SET topic_id = 1 "
                            "WHERE id = (SELECT max(m.id) FROM messages m JOIN topics t ON t.id = topic_id WHERE "
                            "name = '/front')");
    CAIRN_CONTAINS(test::failureOf(loadLog(two)), "choose one of /front, /silent_scan (--topics)");
    QCOMPARE(orThrow(loadLog(two, {.topics = "/front"})).log.size(), 11U);
    CAIRN_CONTAINS(test::failureOf(loadLog(two, {.topics = "/lidar"})), "there is no topic /lidar; there are");
    const Path one = edited(scratch, "Läufe 100% #1?.db3", "UPDATE topics SET name = '/front' WHERE name = '/scan'");
    QCOMPARE(test::plainOf(loadLog(one)), wholeDrive());
    const Path none = edited(scratch, "none.db3", "DELETE FROM topics WHERE name LIKE '/s%'");
    CAIRN_CONTAINS(test::failureOf(loadLog(none)), "no topic holds a laser's or sonar's ranges");
  }

  void aSplitRecordingIsOneRun() {
    const test::Scratch scratch;
    edited(scratch, "run_0.db3", "DELETE FROM messages WHERE timestamp >= 100400e6");
    edited(scratch, "run_2.db3", "DELETE FROM messages WHERE timestamp NOT BETWEEN 100400e6 AND 100799e6");
    edited(scratch, "run_10.db3", "DELETE FROM messages WHERE timestamp < 100800e6");
    scratch.write("run_11.db3", "");
    const auto loaded = loadLog(scratch.path());
    QCOMPARE(test::plainOf(loaded), wholeDrive());
    CAIRN_CONTAINS(test::notesOf(loaded), "a file before run_2.db3 is missing");
    CAIRN_CONTAINS(test::notesOf(loaded), "run_11.db3 is left out");
    scratch.write("other.mcap", test::sampleBytes("jazzy/jazzy.mcap"));
    CAIRN_CONTAINS(test::failureOf(loadLog(scratch.path())), "several bags");
  }

  void aKilledRecordersWriteAheadLogIsRead() {
    const test::Scratch live;
    sqlite3* database = nullptr;
    sqlite3_open(edited(live, "a.db3", "CREATE TABLE later AS SELECT * FROM messages; DELETE FROM messages").c_str(),
                 &database);
    sqlite3_exec(database, "PRAGMA journal_mode = WAL; INSERT INTO messages SELECT * FROM later", nullptr, nullptr,
                 nullptr);
    const test::Scratch left;
    left.write("a.db3-wal", live.read("a.db3-wal"));
    const Path path = left.write("a.db3", live.read("a.db3"));
    sqlite3_close(database);
    QCOMPARE(test::plainOf(loadLog(path)), wholeDrive());
  }

  void anOddIndexIsIgnored() {
    const std::string bag = test::sampleBytes("lz4.bag");
    for (const uint64_t at : {uint64_t{0}, uint64_t{13}, uint64_t{4200}, uint64_t{bag.size()}, ~uint64_t{0}}) {
      std::string odd = bag;
      setField(odd, "index_pos", at);
      QCOMPARE(test::plainOf(test::loadText(odd)), wholeDrive());
    }
    for (const uint32_t connections : {0U, 1U, 4U, ~0U}) {
      std::string odd = bag;
      setField(odd, "conn_count", connections);
      QCOMPARE(test::plainOf(test::loadText(odd)), wholeDrive());
    }
  }

  void aBagCutAnywhereGivesWhatItHolds_data() {
    QTest::addColumn<QString>("name");
    for (const char* name : {"none.bag", "lz4.bag", "bz2.bag", "jazzy/jazzy.mcap", "humble/humble.db3"}) {
      QTest::newRow(name) << name;
    }
  }
  void aBagCutAnywhereGivesWhatItHolds() {
    QFETCH(QString, name);
    const std::string bag = test::sampleBytes(name.toStdString());
    size_t records = 0;
    size_t partial_loads = 0;
    for (size_t bytes = 20; bytes < bag.size(); bytes += 701) {
      const auto loaded = test::loadText(bag.substr(0, bytes), {.topics = "/scan", .step_m = 1});
      QVERIFY2(loaded || records == 0, qPrintable(test::failureOf(loaded)));
      if (!loaded) continue;
      records = loaded->log.size();
      CAIRN_NEAR(loaded->log.rangesM(records - 1)[0], 1 + static_cast<double>(records - 1) / 4, 0);
      if (records == 12) continue;
      ++partial_loads;
      QVERIFY2(test::notesOf(loaded).contains(QRegularExpression("cut short|never closed")),
               qPrintable(test::notesOf(loaded)));
    }
    QVERIFY(partial_loads > 0 && records == 12);
  }

  void aDamagedChunkOrMessageIsLeftOutAndNamed() {
    std::string bag = test::sampleBytes("bz2.bag");
    bag[bag.rfind("BZh") + 60] ^= 1;
    CAIRN_CONTAINS(test::notesOf(test::loadText(bag)), "is damaged (packed data is damaged), and is left out");
    const test::Scratch scratch;
    const auto loaded =
        loadLog(edited(scratch, "a.db3", "UPDATE messages SET data = x'00090000' WHERE timestamp = 100360e6"));
    CAIRN_CONTAINS(test::notesOf(loaded), "1 messages of /scan cannot be decoded");
    QCOMPARE(loaded->log.size(), 11U);
  }

  void whatCannotBeReadSaysWhy() {
    CAIRN_CONTAINS(test::failureOf(test::loadText("#ROSBAG V1.2\n")), "version '1.2'");
    std::string bag = test::sampleBytes("lz4.bag");
    CAIRN_CONTAINS(test::failureOf(test::loadText(std::string(bag).replace(bag.find("index_pos="), 10, "encryptor="))),
                   "encrypted");
    setField(bag, "size", ~0U);
    CAIRN_CONTAINS(test::failureOf(test::loadText(bag)), "limit of 512 MB");
    const test::Scratch scratch;
    CAIRN_CONTAINS(test::failureOf(loadLog(edited(scratch, "a.db3", "DROP TABLE topics"))),
                   "a.db3: this database cannot");
    const Path json = edited(scratch, "b.db3", "UPDATE topics SET serialization_format = 'json'");
    CAIRN_CONTAINS(test::failureOf(loadLog(json, {.topics = "/scan"})), "as 'json', which is not read");
  }

  void changedBytesGiveALogOrAMessageThatNamesTheFile() {
    std::mt19937 random(3);
    for (const char* name :
         {"none.bag", "lz4.bag", "jazzy/jazzy.mcap", "packed_messages/packed_messages.mcap", "humble/humble.db3"}) {
      const std::string bag = test::sampleBytes(name);
      for (int round = 0; round < 40; ++round) {
        std::string changed = bag;
        for (int i = 0; i < 20; ++i) changed[16 + random() % (bag.size() - 16)] = static_cast<char>(random());
        const auto loaded = test::loadText(changed);
        QVERIFY(loaded ? !loaded->log.empty() : test::failureOf(loaded).contains("/log: "));
      }
    }
  }

  void loadingCanBeCancelled() {
    for (const char* name : {"none.bag", "jazzy", "humble", "packed_file"}) {
      QVERIFY_THROWS_EXCEPTION(
          Cancelled, std::ignore = loadLog(test::sampleBag(name), {}, Progress([](double) { return false; })));
    }
  }
};

const test::Registration<BagLogTest> kBagLogTest;

}  // namespace cairn

#include "bag_log_test.moc"
