#include <sqlite3.h>

#include <QByteArray>
#include <algorithm>
#include <utility>

#include "core/common/text.h"
#include "core/formats/bag/bytes.h"
#include "core/formats/bag/container.h"
#include "core/formats/bag/window.h"

namespace cairn::bag {
namespace {

constexpr size_t kRowsBetweenReports = 64;

class Query {
 public:
  Query(sqlite3* database, const std::string& sql) : database_(database) {
    if (sqlite3_prepare_v2(database, sql.c_str(), -1, &statement_, nullptr) != SQLITE_OK) {
      throw Error("this database cannot be read as a ROS 2 bag: {}", sqlite3_errmsg(database));
    }
  }
  Query(const Query&) = delete;
  Query& operator=(const Query&) = delete;
  ~Query() { sqlite3_finalize(statement_); }

  bool next() {
    const int status = sqlite3_step(statement_);
    if (status == SQLITE_TOOBIG) checkPieceSize(kMostPieceBytes + 1);
    if (status != SQLITE_ROW && status != SQLITE_DONE) throw Damage("{}", sqlite3_errmsg(database_));
    return status == SQLITE_ROW;
  }
  int64_t integer(int column) { return sqlite3_column_int64(statement_, column); }
  std::string_view bytes(int column) {
    const auto* start = static_cast<const char*>(sqlite3_column_blob(statement_, column));
    return {start, static_cast<size_t>(sqlite3_column_bytes(statement_, column))};
  }

 private:
  sqlite3* database_;
  sqlite3_stmt* statement_ = nullptr;
};

class SqliteFile final : public Container {
 public:
  explicit SqliteFile(const Path& path) {
    // Opened as immutable, a bag needs no right to write and gets no files beside it. But a recorder that was
    // killed leaves its last messages in a write-ahead log, which only an ordinary opening reads.
    std::error_code none;
    const bool has_log = std::filesystem::file_size(path.string() + "-wal", none) > 0 && !none;
    const QByteArray address =
        "file:" + QByteArray(path.c_str()).toPercentEncoding() + (has_log ? "?mode=ro" : "?immutable=1");
    sqlite3* opened = nullptr;
    const int status = sqlite3_open_v2(address.constData(), &opened,
                                       SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
    database_.reset(opened);
    if (status != SQLITE_OK) throw Error("cannot open: {}", sqlite3_errstr(status));
    sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, kMostPieceBytes);
    // A view could run without end. A writable schema lets SQLite open a file that is cut short; nothing is written.
    sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
    sqlite3_db_config(opened, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
    sqlite3_db_config(opened, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, nullptr);
    for (Query topics(opened, "SELECT id, name, type, serialization_format FROM topics"); topics.next();) {
      declare(topics.integer(0), topics.bytes(1), topics.bytes(2), topics.bytes(3));
    }
  }

  // No index says which topics are empty, but the first messages usually show that none of ours is.
  bool readIndex() override {
    Query first(database_.get(), "SELECT DISTINCT topic_id FROM (SELECT topic_id FROM messages LIMIT 2000)");
    while (first.next()) {
      if (const auto found = channels_.find(first.integer(0)); found != channels_.end()) {
        found->second.has_messages = true;
      }
    }
    return std::ranges::all_of(channels_, [](const auto& entry) {
      return entry.second.has_messages || entry.second.kind == ros::Kind::kOther;
    });
  }

  std::string fetch(const Location& place) override {
    Query row(database_.get(),
              fmt::format("SELECT data FROM messages WHERE rowid = {}", static_cast<int64_t>(place.at)));
    if (!row.next()) throw Damage("a message is gone");
    return std::string(row.bytes(0));
  }

 private:
  double lastRow() {
    try {
      Query last(database_.get(), "SELECT max(rowid) FROM messages");
      return last.next() ? static_cast<double>(last.integer(0)) : 0;
    } catch (const Damage&) {
      return 0;
    }
  }

  void walk(const Visit& visit, const Progress& progress) override {
    std::vector<std::string> wanted;
    for (const auto& [id, channel] : channels_) {
      if (channel.wanted_bytes > 0) wanted.push_back(std::to_string(id));
    }
    const double last_row = lastRow();
    // The CASE keeps SQLite from loading the pictures that nobody wants.
    Query rows(database_.get(), fmt::format("SELECT rowid, topic_id, timestamp, CASE WHEN topic_id IN ({}) THEN data "
                                            "END FROM messages ORDER BY rowid",
                                            joined(wanted)));
    size_t count = 0;
    int64_t previous_row = std::numeric_limits<int64_t>::min();
    try {
      for (; rows.next(); ++count) {
        const int64_t row = rows.integer(0);
        // SQLite fills a page that is cut short with zeros.
        if (row <= std::exchange(previous_row, row)) throw Damage("its rows are out of order");
        if (count % kRowsBetweenReports == 0) {
          progress.report(last_row > 0 ? std::clamp(static_cast<double>(row) / last_row, 0.0, 1.0) : 0);
        }
        const auto found = channels_.find(rows.integer(1));
        if (found == channels_.end()) continue;
        Channel& channel = found->second;
        channel.has_messages = true;
        if (channel.wanted_bytes == 0) continue;
        const std::string_view bytes = rows.bytes(3);
        visit({&channel,
               secondsOf(rows.integer(2)),
               bytes,
               {.at = static_cast<uint64_t>(row), .bytes = bytes.size(), .encoding = channel.encoding}});
      }
    } catch (const Damage& damage) {
      notes_.push_back(fmt::format("the bag is cut short or damaged after {} messages ({}); those are loaded", count,
                                   damage.what()));
    }
  }

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close};
};

}  // namespace

std::unique_ptr<Container> openSqlite(const Path& path) { return std::make_unique<SqliteFile>(path); }

}  // namespace cairn::bag
