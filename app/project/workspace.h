#pragma once

#include <typeindex>

#include "app/project/runs.h"
#include "app/project/storage.h"

namespace cairn {

/// All that one window works on, without any of its widgets.
class Workspace : public QObject {
  Q_OBJECT

 public:
  Workspace();
  ~Workspace() override;

  [[nodiscard]] Jobs& jobs() { return jobs_; }
  [[nodiscard]] Document& document() { return document_; }
  [[nodiscard]] const Project& project() const { return document_.project(); }
  [[nodiscard]] Storage& storage() { return storage_; }
  [[nodiscard]] Runs& runs() { return runs_; }

  void fail(const Error& error) { Q_EMIT failed(QString::fromUtf8(error.what())); }

  /// Makes this the item of its kind that is looked at, and brings up its page.
  void choose(ItemId id);
  /// Adds and chooses it. If the project has an item with the same source, chooses that.
  ItemId addAndChoose(const Item& item);
  /// The one that was chosen last, or else the first; null if the project has none of this kind.
  [[nodiscard]] const Item* chosen(std::string_view kind) const;

  /// The workspace's one object of a type that several pages share, made from the workspace on first use.
  template <class Session>
  Session& session() {
    for (const auto& [type, object] : sessions_) {
      if (type == typeid(Session)) return *static_cast<Session*>(object.get());
    }
    const auto made = std::make_shared<Session>(*this);
    sessions_.emplace_back(typeid(Session), made);
    return *made;
  }

 Q_SIGNALS:
  void itemChosen(cairn::ItemId id);
  /// Anyone may emit these: a line for the status bar, and a failure that the user must see.
  void announced(const QString& text);
  void failed(const QString& text);

 private:
  Jobs jobs_;
  Document document_;
  Storage storage_;
  Runs runs_;
  std::map<std::string, ItemId, std::less<>> chosen_;
  std::vector<std::pair<std::type_index, std::shared_ptr<void>>> sessions_;
};

}  // namespace cairn
