#include "widgets/exportable.h"

#include <QAction>
#include <QBuffer>
#include <QEventLoop>
#include <QPainter>
#include <QPdfWriter>
#include <QPointer>
#include <QScopeGuard>
#include <QSvgGenerator>
#include <future>

#include <QHBoxLayout>
#include <QLabel>
#include <QSettings>
#include <QSpinBox>
#include "core/formats/picture.h"
#include "core/formats/text/qt_text.h"
#include "widgets/dialogs.h"

namespace cairn {
namespace {

constexpr int kScreenDotsPerInch = 96;

void drawOn(QPaintDevice& device, Exportable& view, QSize size) {
  QPainter painter(&device);
  view.drawFigure(painter, size);
}

QImage rasterised(Exportable& view, QSize size) {
  // Over the 300 dots an inch that journals ask for, unless the figure is huge already.
  const int scale = std::clamp(8000 / std::max(size.width(), size.height()), 1, 4);
  QImage image(size * scale, QImage::Format_RGB32);
  image.setDevicePixelRatio(scale);
  image.fill(Qt::white);
  drawOn(image, view, size);
  const int dots_per_m = qRound(scale * kScreenDotsPerInch / 0.0254);
  image.setDotsPerMeterX(dots_per_m);
  image.setDotsPerMeterY(dots_per_m);
  return image;
}

std::string asSvg(Exportable& view, QSize size) {
  QBuffer bytes;
  QSvgGenerator svg;
  svg.setOutputDevice(&bytes);
  svg.setResolution(kScreenDotsPerInch);
  svg.setSize(size);
  svg.setViewBox(QRect({}, size));
  svg.setTitle("Cairn");
  drawOn(svg, view, size);
  return bytes.data().toStdString();
}

std::string asPdf(Exportable& view, QSize size) {
  QBuffer bytes;
  bytes.open(QIODevice::WriteOnly);
  QPdfWriter pdf(&bytes);
  pdf.setResolution(kScreenDotsPerInch);
  pdf.setPageSize(QPageSize(QSizeF(size) / kScreenDotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
  pdf.setPageMargins({});
  drawOn(pdf, view, size);
  return bytes.data().toStdString();
}

/// A figure's width and height. Text keeps its size, so a figure for one column is asked for small, not shrunk later.
class SizeChooser : public QWidget {
 public:
  explicit SizeChooser(QSize size) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(plainLabel("Figure size:"));
    for (const auto& [box, name, side] :
         {std::tuple(width_, "width", size.width()), std::tuple(height_, "height", size.height())}) {
      box->setObjectName(QString("figure-") + name);
      box->setAccessibleName(name);
      box->setRange(100, 8000);
      box->setSingleStep(20);
      box->setSuffix(" px");
      box->setValue(side);
      connect(box, &QSpinBox::valueChanged, this, &SizeChooser::showInPrint);
      row->addWidget(box);
    }
    row->addWidget(in_print_, 1);
    showInPrint();
  }

  [[nodiscard]] QSize chosen() const { return {width_->value(), height_->value()}; }

 private:
  void showInPrint() {
    const QSizeF size_cm = QSizeF(chosen()) * 2.54 / kScreenDotsPerInch;
    in_print_->setText(QString("%1 × %2 cm in print").arg(size_cm.width(), 0, 'f', 1).arg(size_cm.height(), 0, 'f', 1));
  }

  QSpinBox* width_ = new QSpinBox;
  QSpinBox* height_ = new QSpinBox;
  QLabel* in_print_ = plainLabel();
};

using Writing = std::function<Result<void>()>;

/// Takes what the view shows now. What is returned no longer needs the view.
Writing prepareExport(Exportable& view, const Path& path, std::optional<QSize> size) {
  const std::string ending = endingOf(path);
  if (ending == "csv") return [path, table = view.table()] { return writeFile(path, toCsv(table)); };
  if (view.figureSize().isEmpty()) throw Error("{}: this view is a table, so the name must end in .csv", path.string());
  const QSize figure = size.value_or(view.figureSize());
  if (ending == "png") return [path, image = rasterised(view, figure)] { return saveImage(image, path); };
  if (ending != "svg" && ending != "pdf")
    throw Error("{}: the name must end in .png, .svg, .pdf or .csv", path.string());
  return [path, bytes = ending == "svg" ? asSvg(view, figure) : asPdf(view, figure)] { return writeFile(path, bytes); };
}

}  // namespace

// A long table takes seconds, during which a robot's stop button must still work.
Result<void> exportView(Exportable& view, const Path& path, std::optional<QSize> size) {
  return guarded([&] {
    QEventLoop loop;
    auto written = std::async(std::launch::async, [&loop, write = prepareExport(view, path, size)] {
      const auto wake = qScopeGuard([&] { QMetaObject::invokeMethod(&loop, &QEventLoop::quit, Qt::QueuedConnection); });
      return write();
    });
    loop.exec();
    orThrow(written.get());
  });
}

void askAndExport(QWidget& view) {
  auto& exportable = dynamic_cast<Exportable&>(view);
  const bool is_figure = !exportable.figureSize().isEmpty();
  const QString key = "figures/" + view.objectName();
  SizeChooser size(QSettings().value(key, exportable.figureSize()).toSize());
  const QString figures = is_figure ? "Picture (*.png);;Drawing (*.svg);;Document (*.pdf);;" : "";
  const auto path =
      askWhereToSave(&view, "Export", view.objectName(), figures + "Numbers (*.csv)", is_figure ? &size : nullptr);
  if (!path) return;
  if (is_figure && (size.chosen() != exportable.figureSize() || QSettings().contains(key)))
    QSettings().setValue(key, size.chosen());
  const QPointer<QWidget> window = view.window();
  const auto exported = exportView(exportable, *path, size.chosen());
  reportFailure(window, exported);
}

void offerExport(QWidget& view) {
  view.setContextMenuPolicy(Qt::ActionsContextMenu);
  QObject::connect(view.addAction("Export…"), &QAction::triggered, &view, [&view] { askAndExport(view); });
}

}  // namespace cairn
