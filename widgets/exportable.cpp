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
  const QString figures =
      exportable.figureSize().isEmpty() ? "" : "Picture (*.png);;Drawing (*.svg);;Document (*.pdf);;";
  if (const auto path = askWhereToSave(&view, "Export", view.objectName(), figures + "Numbers (*.csv)")) {
    const QPointer<QWidget> window = view.window();
    const auto exported = exportView(exportable, *path);
    reportFailure(window, exported);
  }
}

void offerExport(QWidget& view) {
  view.setContextMenuPolicy(Qt::ActionsContextMenu);
  QObject::connect(view.addAction("Export…"), &QAction::triggered, &view, [&view] { askAndExport(view); });
}

}  // namespace cairn
