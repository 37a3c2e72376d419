#include "core/formats/text/plain_row.h"

#include "core/common/random.h"
#include "core/formats/text/line_reader.h"
#include "core/formats/text/table_dialect.h"
#include "tests/support/testing.h"

namespace cairn {

class PlainRowTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void agreesWithTheGeneralSplitterAndWithQt() {
    constexpr std::string_view kLetters = "01234567890123456789..-- /:e\xE9";
    Random random(1);
    size_t numbers_read = 0;
    for (int round = 0; round < 20'000; ++round) {
      const char separator = round % 2 == 0 ? ',' : ' ';
      std::string line = "7";
      for (size_t i = random.below(200); i > 0; --i)
        line += random.chance(0.17) ? separator : kLetters[random.below(kLetters.size())];
      const std::string padded = line + std::string(LineReader::kReadablePastLine, separator);
      std::vector<std::string_view> expected;
      splitRow(line, separator, expected);
      std::vector<std::string_view> cells(expected.size());
      PlainRow row(cells.size());
      QVERIFY2(row.split({padded.data(), line.size()}, separator, '.', cells), line.c_str());
      const auto numbers = row.numbers();
      QVERIFY2(cells == expected, line.c_str());
      for (size_t i = 0; i < cells.size(); ++i) {
        if (std::isnan(numbers[i])) continue;
        bool is_number = false;
        QVERIFY2(QByteArray(cells[i].data(), std::ssize(cells[i])).toDouble(&is_number) == numbers[i], line.c_str());
        QVERIFY2(is_number, line.c_str());
        ++numbers_read;
      }
    }
    QVERIFY(numbers_read > 100'000);
  }
};

const test::Registration<PlainRowTest> kPlainRowTest;

}  // namespace cairn

#include "plain_row_test.moc"
