#include "app/workbench/page_stack.h"

#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QStackedWidget>
#include <QVBoxLayout>

#include <QApplication>
#include <QComboBox>
#include <QSplitter>
#include <QTabBar>
#include "app/workbench/tuning_panel.h"
#include "widgets/dialogs.h"

namespace cairn {

PageStack::PageStack(PageStates& states, const std::vector<PageKind>& kinds, QStackedWidget& side_panels)
    : states_(states),
      workspace_(states.workspace()),
      kinds_(kinds),
      side_panels_(side_panels),
      tabs_(new QTabBar),
      beside_choice_(new QComboBox) {
  setObjectName("pages");
  tabs_->setDocumentMode(true);
  tabs_->setExpanding(false);
  beside_choice_->setObjectName("beside");
  beside_choice_->setToolTip("Shows a second page. Range, Floor plan and Route share one cursor.");
  beside_choice_->addItem("One page", QString());
  auto* panes = new QSplitter;
  panes->setChildrenCollapsible(false);
  for (const PageKind& kind : kinds) {
    tabs_->addTab(kind.title);
    beside_choice_->addItem("Beside: " + kind.title, kind.title);
    // Half of a small screen may be less than a page needs.
    auto* pane = new QScrollArea;
    pane->setFrameShape(QFrame::NoFrame);
    pane->setWidgetResizable(true);
    pane->setFocusPolicy(Qt::NoFocus);
    pane->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    pane->setMinimumSize(200, 200);
    pane->setWidget(slots_.emplace_back(Slot{pane, new QStackedWidget}).faces);
    panes->addWidget(pane);
  }
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins({});
  grid->setSpacing(0);
  grid->addWidget(tabs_, 0, 0);
  grid->addWidget(beside_choice_, 0, 1);
  grid->addWidget(panes, 1, 0, 1, 2);
  grid->setColumnStretch(0, 1);
  grid->setRowStretch(1, 1);
  setFocusProxy(tabs_);

  connect(tabs_, &QTabBar::currentChanged, this, &PageStack::setCurrentIndex);
  connect(beside_choice_, &QComboBox::activated, this,
          [this] { showBeside(beside_choice_->currentData().toString()); });
  connect(this, &PageStack::splitChanged, panes, [this, panes] {
    QList<int> widths;
    for (const Slot& slot : slots_) widths << 10 * std::max(slot.faces->minimumSizeHint().width(), 500);
    panes->setSizes(widths);
  });
  connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*before*/, const QWidget* now) {
    if (beside_ >= 0 && slots_[static_cast<size_t>(beside_)].pane->isAncestorOf(now)) setCurrentIndex(beside_);
  });
  connect(&workspace_, &Workspace::itemChosen, this, &PageStack::showPageOf);
  // Queued, so that the pages have heard of the change before they are asked about it.
  connect(&workspace_.document(), &Document::changed, this, &PageStack::refresh, Qt::QueuedConnection);
  connect(&workspace_.runs(), &Runs::changed, this, &PageStack::refresh, Qt::QueuedConnection);
  refresh();
}

void PageStack::setCurrentIndex(int index) {
  if (index == current_) return;
  if (index == beside_) beside_ = current_;
  current_ = index;
  refresh();
}

std::vector<Page*> PageStack::pagesInView() const {
  std::vector<Page*> pages;
  for (const int index : {current_, beside_}) {
    if (index >= 0 && index < count()) pages.push_back(slots_[static_cast<size_t>(index)].page);
  }
  return pages;
}

int PageStack::indexOf(const QString& title) const {
  const auto found = std::ranges::find_if(
      kinds_, [&](const PageKind& kind) { return kind.title.compare(title, Qt::CaseInsensitive) == 0; });
  return found == kinds_.end() ? -1 : static_cast<int>(found - kinds_.begin());
}

bool PageStack::showPage(const QString& title) {
  if (indexOf(title) >= 0) setCurrentIndex(indexOf(title));
  return indexOf(title) >= 0;
}

bool PageStack::showBeside(const QString& title) {
  const int index = indexOf(title);
  const bool was_split = std::exchange(beside_, index == current_ ? beside_ : index) >= 0;
  refresh();
  if (was_split != (beside_ >= 0)) Q_EMIT splitChanged(!was_split);
  return index >= 0 || title.isEmpty();
}

void PageStack::showPageOf(ItemId id) {
  const Item* item = workspace_.project().find(id);
  if (item == nullptr || slots_.empty()) return;
  // Any page with the runs' cursor shows runs, so choosing one is no reason to leave it.
  const bool shown_here = !currentPage()->isEmpty() && currentPage()->transportCursor() == &workspace_.runs().cursor();
  if (item->kind == kRunKind && shown_here) return;
  for (const PageKind& kind : kinds_) {
    if (std::ranges::count(kind.items, item->kind, &ItemKind::name) > 0) showPage(kind.title);
  }
}

QWidget* PageStack::makeInvitation(const PageKind& kind) {
  QLabel* title = headingLabel(kind.title);
  QFont large = title->font();
  large.setPointSizeF(1.6 * large.pointSizeF());
  title->setFont(large);
  QLabel* text = plainLabel(kind.invitation);
  text->setWordWrap(true);
  text->setAlignment(Qt::AlignCenter);
  text->setFixedWidth(fontMetrics().averageCharWidth() * 70);
  text->setMinimumHeight(text->heightForWidth(text->width()));
  auto* open = new QPushButton("Open…");
  auto* demo = new QPushButton("Try the simulated demo");
  demo->setObjectName("demo");
  demo->setEnabled(static_cast<bool>(kind.demo));
  connect(open, &QPushButton::clicked, this, &PageStack::openRequested);
  connect(demo, &QPushButton::clicked, this,
          [this, &kind] { reportFailure(this, guarded([&] { kind.demo(states_); })); });

  auto* buttons = new QHBoxLayout;
  buttons->addStretch();
  buttons->addWidget(open);
  buttons->addWidget(demo);
  buttons->addStretch();
  auto* invitation = new QWidget;
  auto* column = new QVBoxLayout(invitation);
  column->setSpacing(14);
  column->addStretch(2);
  column->addWidget(title, 0, Qt::AlignHCenter);
  column->addWidget(text, 0, Qt::AlignHCenter);
  column->addLayout(buttons);
  column->addStretch(3);
  return invitation;
}

void PageStack::makePage(size_t index) {
  const PageKind& kind = kinds_[index];
  Slot& slot = slots_[index];
  slot.page = kind.make(states_);
  slot.faces->addWidget(makeInvitation(kind));
  slot.faces->addWidget(slot.page);
  connect(slot.page, &Page::contentChanged, this, &PageStack::refresh);
  connect(slot.page, &Page::openRequested, this, &PageStack::openRequested);

  auto* panel = new QWidget;
  auto* column = new QVBoxLayout(panel);
  column->setContentsMargins(8, 4, 8, 4);
  if (QWidget* own = slot.page->makeSidePanel()) column->addWidget(own);
  if (kind.tuning != nullptr) column->addWidget(new TuningPanel(workspace_.document(), *kind.tuning));
  column->addStretch();
  auto* scroller = new QScrollArea;
  scroller->setFrameShape(QFrame::NoFrame);
  scroller->setWidgetResizable(true);
  scroller->setWidget(panel);
  side_panels_.addWidget(scroller);
  slot.side_panel = scroller;
}

void PageStack::refresh() {
  if (slots_.empty()) return;
  for (int index = 0; index < count(); ++index) {
    const Slot& slot = slots_[static_cast<size_t>(index)];
    const bool is_in_view = index == current_ || index == beside_;
    if (is_in_view && slot.page == nullptr) makePage(static_cast<size_t>(index));
    if (is_in_view) slot.faces->setCurrentIndex(slot.page->isEmpty() ? 0 : 1);
    // Or else the focus would pass to the page beside, and make that current.
    if (!is_in_view && slot.pane->isAncestorOf(QApplication::focusWidget())) tabs_->setFocus();
    slot.pane->setVisible(is_in_view);
  }
  const bool is_other_page = side_panels_.currentWidget() != slots_[static_cast<size_t>(current_)].side_panel;
  tabs_->setCurrentIndex(current_);
  beside_choice_->setCurrentIndex(beside_ + 1);
  side_panels_.setCurrentWidget(slots_[static_cast<size_t>(current_)].side_panel);
  // The keys go with the page, unless the user is busy elsewhere in the window.
  if (QWidget* last = currentPage()->focusWidget();
      is_other_page && last != nullptr && last->isVisible() && tabs_->hasFocus())
    last->setFocus();
  Q_EMIT pageChanged();
}

}  // namespace cairn
