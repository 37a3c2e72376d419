#pragma once

#include <QTransform>
#include <functional>

#include "widgets/exportable.h"
#include "widgets/labels.h"
#include "widgets/legend.h"

namespace cairn {

/// How a scene is being looked at. Painters draw in the view's pixels, so that lines and text keep their size.
struct Viewport {
  QSize size;
  QTransform scene_to_view;
  Theme theme;
  /// For an export, which shows no cursor or selection.
  bool is_figure = false;

  [[nodiscard]] QPointF toView(QPointF scene) const { return scene_to_view.map(scene); }
  [[nodiscard]] QPointF toScene(QPointF view) const { return scene_to_view.inverted().map(view); }
  /// Pixels of the view for one unit of the scene.
  [[nodiscard]] double zoom() const { return scene_to_view.m11(); }
  [[nodiscard]] QRectF rect() const { return {{}, QSizeF(size)}; }
};

struct Pointer {
  QPointF scene;
  QPointF view;
  Qt::KeyboardModifiers modifiers;
};

/// What the left button does on a canvas.
class CanvasTool {
 public:
  virtual ~CanvasTool() = default;

  /// Returns whether it takes the drag that may follow. If not, the drag pans, and a mere click comes to click().
  virtual bool press(const Pointer& /*pointer*/) { return false; }
  virtual void drag(const Pointer& /*pointer*/) {}
  virtual void release(const Pointer& /*pointer*/) {}
  virtual void click(const Pointer& /*pointer*/) {}
  /// Returns whether it used the key.
  virtual bool key(const QKeyEvent& /*event*/) { return false; }
  virtual void paint(QPainter& /*painter*/, const Viewport& /*viewport*/) {}
};

/// A flat scene that pans and zooms: a picture, a plan, or the world from above.
class Canvas : public QWidget, public Exportable {
  Q_OBJECT

 public:
  /// Pictures count y downward, and the world upward.
  enum class Up { kPicture, kWorld };
  using Painting = std::function<void(QPainter&, const Viewport&)>;

  Canvas(const QString& name, Up up, QWidget* parent = nullptr);

  void setPainting(Painting painting);
  /// What "Show all" shows. The view follows it until the user pans or zooms.
  void setExtent(const QRectF& scene);
  void setLegend(std::vector<LegendEntry> legend, bool simulated);
  /// Above zero, a scale bar is drawn.
  void setMetresPerUnit(double metres);
  /// Shown while the extent is empty.
  void setHint(const QString& hint);
  void setTable(Table table) { table_ = std::move(table); }
  /// The tool must outlive its use; may be null.
  void setTool(CanvasTool* tool);
  [[nodiscard]] bool isPressed() const { return drag_ != Drag::kNone; }

  void showAll();
  void centreOn(QPointF scene);
  /// Pans only if the point is out of sight, and the user is not dragging.
  void keepInView(QPointF scene);
  void zoomBy(double factor, QPointF about_view);
  [[nodiscard]] Viewport viewport() const { return viewportFor(size()); }

  void drawFigure(QPainter& painter, QSize size) override;
  [[nodiscard]] QSize figureSize() const override;
  [[nodiscard]] Table table() const override { return table_; }

 Q_SIGNALS:
  void clicked(QPointF scene);
  void hovered(QPointF scene);
  void released();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  struct Look {
    QPointF centre;
    double zoom = 1;
  };
  enum class Drag { kNone, kUndecided, kPanning, kTool };

  [[nodiscard]] Look lookFor(QSize size) const;
  [[nodiscard]] Look wholeLook(QSize size) const;
  [[nodiscard]] Viewport viewportFor(QSize size) const;
  [[nodiscard]] Pointer pointerOf(const QMouseEvent& event) const;
  void paintScene(QPainter& painter, const Viewport& viewport);

  Up up_;
  Painting painting_;
  QRectF extent_;
  std::optional<Look> look_;
  std::vector<LegendEntry> legend_;
  bool simulated_ = false;
  double metres_per_unit_ = 0;
  QString hint_;
  Table table_;
  CanvasTool* tool_ = nullptr;
  Drag drag_ = Drag::kNone;
  QPointF last_place_;
};

/// An arrowhead at a point of the view, facing along `forward`.
void drawRobot(QPainter& painter, QPointF place, QPointF forward, const Theme& theme);

}  // namespace cairn
