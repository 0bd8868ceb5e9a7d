#pragma once

#include <memory>
#include <optional>

#include "columnstore/columnstore.h"
#include "query/report_table.h"
#include "scan/event_scanner.h"
#include "sqlite/guarded_source.h"
#include "view/source_view.h"

namespace hopper {

/// What a view derives from one version of the schema.
struct BoundSource {
  BoundSource(sqlite3* db, SourceView source_view, EventQuery query, InterruptChecker& interrupt)
      : view(std::move(source_view)),
        schema_probe(db, std::format("SELECT 1 FROM {} LIMIT 0", view.get_name().sql())),
        scanner(db, std::move(query), interrupt) {}

  SourceView view;
  Statement schema_probe;  ///< SQLite prepares it again after any change to the source's schemas.
  EventScanner scanner;
  std::optional<Columnstore> columnstore;
};

/// The events of a view during one execution of a statement.
class ViewProvider final : public EventProvider {
 public:
  /// With `needs_snapshot`, all requests are answered from the rows that the source has at the
  /// first.
  ViewProvider(GuardedSource<BoundSource>& binding, bool needs_snapshot,
               InterruptChecker& interrupt);

  void visit_times(const std::function<bool(RawTime)>& visit) override;
  std::shared_ptr<EventSource> read_events(EventRequest request) override;
  bool prefers_narrow_requests() override;

 private:
  std::shared_ptr<EventSource> read_snapshot(EventRequest request);
  void take_snapshot(std::vector<std::size_t> required_inputs);

  GuardedSource<BoundSource>& binding_;
  std::shared_ptr<BoundSource> source_;
  EventScanner& scanner_;
  bool needs_snapshot_;
  InterruptChecker& interrupt_;
  std::shared_ptr<LiveEvents> snapshot_;
  std::uint64_t initial_cost_;
  std::optional<double> narrow_cost_limit_;
};

}  // namespace hopper
