#include "app/workbench/manual_view.h"

#include <QAction>
#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>
#include <QToolBar>
#include <QVBoxLayout>

#include "widgets/dialogs.h"

namespace cairn {
namespace {

constexpr int kManualWidth = 860;

class ManualBrowser : public QTextBrowser {
 public:
  ManualBrowser() {
    setOpenExternalLinks(true);
    connect(this, &QTextBrowser::sourceChanged, this, &ManualBrowser::polishPage);
  }

  QVariant loadResource(int type, const QUrl& name) override {
    QVariant loaded = QTextBrowser::loadResource(type, name);
    if (type != QTextDocument::ImageResource) return loaded;
    QImage image = QImage::fromData(loaded.toByteArray());
    if (image.isNull()) return loaded;
    image = image.scaledToWidth(qRound((kManualWidth - 80) * devicePixelRatio()), Qt::SmoothTransformation);
    image.setDevicePixelRatio(devicePixelRatio());
    return image;
  }

 private:
  /// Qt sets Markdown with no room above headings or within tables, and with no anchors for links to headings.
  void polishPage(const QUrl& page) {
    document()->setDocumentMargin(16);
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
      QTextBlockFormat format = block.blockFormat();
      if (format.headingLevel() < 2) continue;
      format.setTopMargin(18);
      QTextCursor heading(block);
      heading.setBlockFormat(format);
      QTextCharFormat anchor;
      anchor.setAnchor(true);
      anchor.setAnchorNames({block.text().toLower().remove(QRegularExpression(R"([^\w -])")).replace(' ', '-')});
      heading.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
      heading.mergeCharFormat(anchor);
    }
    for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
      auto* table = qobject_cast<QTextTable*>(frame);
      if (table == nullptr) continue;
      QTextTableFormat format = table->format();
      format.setCellPadding(4);
      format.setBorderCollapse(true);
      table->setFormat(format);
    }
    scrollToAnchor(page.fragment());
  }
};

/// Where the package puts it, or in the checkout that this program was built in. Empty if it is in neither.
QString firstManualPage() {
  for (const char* folder : {"/../share/doc/cairn", "/../../.."}) {
    const QDir place(QCoreApplication::applicationDirPath() + folder);
    if (place.exists("docs/projects.md")) return QDir::cleanPath(place.absoluteFilePath("README.md"));
  }
  return {};
}

}  // namespace

void showManual(QWidget& window) {
  auto* manual = window.findChild<QWidget*>("manual");
  if (manual == nullptr) {
    const QString first_page = firstManualPage();
    if (first_page.isEmpty())
      return showFailure(&window, Error("The manual is not installed. It is the folder docs of Cairn's source."));
    manual = new QWidget(&window, Qt::Window);
    manual->setObjectName("manual");
    manual->setWindowTitle("Manual — Cairn");
    manual->resize(kManualWidth, window.height() * 9 / 10);
    auto* browser = new ManualBrowser;
    auto* bar = new QToolBar;
    QAction* back = bar->addAction("Back", QKeySequence::Back, browser, &QTextBrowser::backward);
    bar->addAction("Contents", browser, &QTextBrowser::home);
    bar->addAction("Close", Qt::Key_Escape, manual, &QWidget::close);
    QObject::connect(browser, &QTextBrowser::backwardAvailable, back, &QAction::setEnabled);
    auto* column = new QVBoxLayout(manual);
    column->setContentsMargins({});
    column->addWidget(bar);
    column->addWidget(browser);
    // First, since where a heading lies depends on the width.
    manual->show();
    browser->setSource(QUrl::fromLocalFile(first_page).resolved(QUrl("#manual")));
  }
  manual->show();
  manual->raise();
}

}  // namespace cairn
