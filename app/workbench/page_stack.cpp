#include "app/workbench/page_stack.h"

#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QStackedWidget>
#include <QVBoxLayout>

#include "app/workbench/tuning_panel.h"
#include "core/common/json.h"
#include "widgets/dialogs.h"

namespace cairn {

PageStack::PageStack(PageStates& states, const std::vector<PageKind>& kinds, QStackedWidget& side_panels)
    : states_(states), workspace_(states.workspace()), kinds_(kinds), side_panels_(side_panels) {
  setObjectName("pages");
  setDocumentMode(true);
  for (const PageKind& kind : kinds) addTab(slots_.emplace_back(Slot{new QStackedWidget}).tab, kind.title);
  connect(this, &QTabWidget::currentChanged, this, &PageStack::refresh);
  connect(&workspace_, &Workspace::itemChosen, this, &PageStack::showPageOf);
  // Queued, so that the pages have heard of the change before they are asked about it.
  connect(&workspace_.document(), &Document::changed, this, &PageStack::refresh, Qt::QueuedConnection);
  connect(&workspace_.runs(), &Runs::changed, this, &PageStack::refresh, Qt::QueuedConnection);
  refresh();
}

Page* PageStack::currentPage() const {
  return slots_.empty() ? nullptr : slots_[static_cast<size_t>(currentIndex())].page;
}

bool PageStack::showPage(const QString& title) {
  const auto found = std::ranges::find_if(
      kinds_, [&](const PageKind& kind) { return kind.title.compare(title, Qt::CaseInsensitive) == 0; });
  if (found != kinds_.end()) setCurrentIndex(static_cast<int>(found - kinds_.begin()));
  return found != kinds_.end();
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
  slot.tab->addWidget(makeInvitation(kind));
  slot.tab->addWidget(slot.page);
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
  const auto index = static_cast<size_t>(currentIndex());
  if (slots_[index].page == nullptr) makePage(index);
  const Slot& slot = slots_[index];
  slot.tab->setCurrentIndex(slot.page->isEmpty() ? 0 : 1);
  side_panels_.setCurrentWidget(slot.side_panel);
  Q_EMIT pageChanged();
}

std::pair<Claim, size_t> PageStack::bestPageFor(const std::vector<Path>& paths) const {
  std::pair best{Claim::kNo, size_t{0}};
  for (size_t index = 0; index < kinds_.size(); ++index) {
    const Claim claim = kinds_[index].claim ? kinds_[index].claim(paths) : Claim::kNo;
    if (claim > best.first || (claim == best.first && static_cast<int>(index) == currentIndex())) best = {claim, index};
  }
  return best;
}

bool PageStack::openSettings(const Path& path) {
  const std::string format = formatNameOf(path);
  const auto kind = std::ranges::find_if(kinds_, [&](const PageKind& one) {
    return one.tuning != nullptr && format == "cairn-" + one.tuning->name + "-settings";
  });
  if (kind == kinds_.end()) return false;
  workspace_.document().tune(*kind->tuning, orThrow(kind->tuning->load(path)));
  showPage(kind->title);
  return true;
}

void PageStack::open(std::vector<Path> paths) {
  std::erase_if(paths, [this](const Path& path) { return openSettings(path); });
  if (paths.empty()) return;
  for (const Path& path : paths) {
    if (!isPresent(path)) orThrow(checkReadable(path));
  }
  const auto [claim, index] = bestPageFor(paths);
  const bool better_apart = std::ranges::any_of(
      paths, [&, together = claim](const Path& path) { return bestPageFor({path}).first > together; });
  if (paths.size() > 1 && (claim == Claim::kNo || better_apart)) {
    for (const Path& path : paths) open({path});
  } else if (claim == Claim::kNo) {
    throw Error("{}: Cairn does not open this kind of file", paths.front().string());
  } else {
    kinds_[index].open(states_, paths);
    if (currentPage()->isEmpty() || index > 0) setCurrentIndex(static_cast<int>(index));
  }
}

}  // namespace cairn
