// timeseries(time, value [, key]): packs events into the series that the one-pass tables take.

#include <array>
#include <memory>

#include "arguments/number.h"
#include "arguments/times.h"
#include "functions/registry.h"
#include "series/series_writer.h"

namespace hopper {
namespace {

[[noreturn]] void fail_too_big(std::size_t limit) {
  throw SqliteError(SQLITE_TOOBIG,
                    std::format("the series is too big for SQLite's limit of {} bytes; make one "
                                "for each key: FROM (SELECT host, timeseries(ts, v) AS s FROM t "
                                "GROUP BY host) AS g, hopping_stats(g.s, ...)",
                                limit));
}

template <bool kKeyed>
class Timeseries {
 public:
  explicit Timeseries(sqlite3* db)
      : limit_(static_cast<std::size_t>(sqlite3_limit(db, SQLITE_LIMIT_LENGTH, -1))),
        interrupt_(make_interrupt_checker(db)) {
    // The one key exists even without rows, so that empty=keep can list its windows.
    if (!kKeyed) writer_.add_event(Value());
  }

  void add(Arguments arguments) {
    SeriesWriter::Event& event = writer_.get_next_event();
    event.time.assign(read_time(arguments[0]));
    if (event.time.is_present) event.value[0] = read_number(arguments[1]).nearest_real();
    if (kKeyed) {
      writer_.add_event(arguments[2]);
    } else {
      writer_.add_event_to_first_key();
    }
    if (writer_.get_min_encoded_size() > limit_) fail_too_big(limit_);
  }

  void read(sqlite3_context* context) {
    const std::size_t capacity = writer_.finish();
    const auto free = [](char* bytes) { sqlite3_free(bytes); };
    std::unique_ptr<char, decltype(free)> blob(static_cast<char*>(sqlite3_malloc64(capacity)));
    if (!blob) throw std::bad_alloc();
    prefer_huge_pages(blob.get(), capacity);
    const std::size_t length = writer_.write(blob.get());
    if (length > limit_) fail_too_big(limit_);
    sqlite3_result_blob64(context, blob.release(), length, sqlite3_free);
  }

 private:
  std::size_t limit_;
  InterruptChecker interrupt_;
  SeriesWriter writer_{interrupt_};
};

template <bool kKeyed>
constexpr Function define_timeseries() {
  Function function =
      aggregate<Timeseries<kKeyed>, &Timeseries<kKeyed>::read>("timeseries", kKeyed ? 3 : 2);
  function.signature = "timeseries(time, value [, key])";
  return function;
}

constexpr std::array kFunctions{define_timeseries<false>(), define_timeseries<true>()};

}  // namespace

std::span<const Function> get_timeseries_functions() { return kFunctions; }

}  // namespace hopper
