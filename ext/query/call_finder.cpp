#include "query/call_finder.h"

#include <optional>
#include <utility>

#include "support/hash.h"
#include "time/look_alikes.h"

namespace hopper {
namespace {

/// Chooses the call's plan by the type of the times, and applies the rules about all of them.
void inspect_times(Call& call, EventProvider& provider, bool shows_times) {
  WindowSpec& spec = call.settings->parsed;
  std::optional<LookAlikeCheck> look_alikes;
  call.has_only_dates = shows_times || spec.is_frame_ambiguous_for_dates();
  provider.visit_times([&](RawTime time) {
    if (!look_alikes) {
      call.plan = &spec.get_plan(time.is_text());
      look_alikes.emplace(call.plan->get_axis(), spec.get_step());
    }
    if (time.is_text() != call.plan->get_axis().is_text()) fail_mixed_times(time);
    call.has_only_dates = call.has_only_dates && time.kind == RawTime::Kind::kDate;
    return look_alikes->add(time) || call.has_only_dates;
  });
  call.has_times = look_alikes.has_value();
  if (!look_alikes) {
    call.plan = &spec.get_default_plan();
    return;
  }
  look_alikes->finish();
  if (call.has_only_dates) spec.check_frame_for_dates();
}

}  // namespace

const std::shared_ptr<Call>& CallFinder::find_call(Arguments arguments,
                                                   std::shared_ptr<EventProvider>& provider) {
  auto& state =
      cache_handle_.get<ExecutionState>([] { return std::make_shared<ExecutionState>(); });
  const ReportLayout& layout = table_.get_layout();
  const Arguments data_arguments = arguments.first(layout.data_argument_count);
  const Arguments setting_arguments = arguments.subspan(layout.data_argument_count);
  const std::optional<std::string_view> identity = table_.identify_data(data_arguments);
  call_key_.assign(identity.value_or(""));
  for (std::size_t i = 0; i < setting_arguments.size(); ++i)
    append_value(call_key_, setting_arguments[i]);

  if (const auto found = identity ? state.calls.find(call_key_) : state.calls.end();
      found != state.calls.end()) {
    table_.record_repeated_start(data_arguments, state);
    if (found->second == call_) return call_;
    const std::shared_ptr<Call> call = found->second;
    provider = call->provider ? call->provider : table_.get_provider(data_arguments, state);
    return call_ = call;
  }
  auto call = std::make_shared<Call>();
  call->settings = table_.get_settings(setting_arguments);
  call->hash = hash_bytes(call_key_);
  provider = table_.get_provider(data_arguments, state);
  inspect_times(*call, *provider, layout.columns[1].role == ReportColumn::Role::kTime);
  if (identity) state.calls.emplace(call_key_, call);
  return call_ = std::move(call);
}

}  // namespace hopper
