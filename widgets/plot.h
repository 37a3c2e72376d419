#pragma once

#include <QSet>
#include <memory>

#include "widgets/exportable.h"
#include "widgets/plot_content.h"

namespace cairn {

class PlotChart;

/// The one plot of every page. The wheel zooms along x, a drag pans, a double click shows all, and a click in the
/// legend hides a curve.
class Plot : public QWidget, public Exportable {
  Q_OBJECT

 public:
  explicit Plot(const QString& name, QWidget* parent = nullptr);
  ~Plot() override;

  void setContent(PlotContent content);
  [[nodiscard]] const PlotContent& content() const { return content_; }

  /// The stretch of x in view; all of it if none.
  void setView(std::optional<Interval> view);
  [[nodiscard]] Interval view() const { return view_.value_or(content_.extent()); }
  void setCursorAt(std::optional<double> x);
  /// Rings one of the first set of markers.
  void setSelectedMarker(std::optional<size_t> index);
  /// Where a value of x is drawn.
  [[nodiscard]] double pixelOf(double x) const;
  [[nodiscard]] double xAt(double pixel) const;

  void drawFigure(QPainter& painter, QSize size) override;
  [[nodiscard]] QSize figureSize() const override { return {900, 320}; }
  [[nodiscard]] Table table() const override { return content_.table(); }

 Q_SIGNALS:
  /// By the user's hand.
  void viewMoved(std::optional<cairn::Interval> view);
  void clicked(double x);
  /// One of the first set.
  void markerClicked(size_t index);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void changeEvent(QEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  struct Drag {
    double from_pixel;
    Interval view;
    bool moved = false;
  };

  void redraw();
  void moveView(std::optional<Interval> view);
  void click(QPointF place);

  std::unique_ptr<PlotChart> chart_;
  PlotContent content_;
  std::optional<Interval> view_;
  std::optional<double> cursor_x_;
  std::optional<size_t> selected_;
  QSet<QString> hidden_;
  std::optional<Drag> drag_;
  /// All but the cursor, which so moves at no cost.
  QImage picture_;
  bool stale_ = true;
  std::vector<std::pair<QRectF, QString>> legend_;
};

}  // namespace cairn
