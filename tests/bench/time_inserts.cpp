// time_inserts LIBRARY DATABASE SETUP INSERT PREFILL EVENTS BATCH KEYS RATE CONNECTIONS
//
// Times EVENTS runs of the prepared INSERT, BATCH of them a transaction, with CONNECTIONS
// connections taking turns. PREFILL events go in first, untimed. There are RATE events in each
// second of event time. INSERT uses any of the parameters :time, :service (one of KEYS), :endpoint,
// :failed, :latency, :bytes and :user_id. Prints the seconds for an event, the peak memory and the
// size of the database, in bytes.

#include <array>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "c_api.h"

namespace hopper::bench {
namespace {

class EventGenerator {
 public:
  EventGenerator(sqlite3_stmt* insert, std::int64_t key_count, std::int64_t events_per_second)
      : events_per_second_(events_per_second) {
    for (std::size_t i = 0; i < kParameterNames.size(); ++i) {
      parameter_indexes_[i] = sqlite3_bind_parameter_index(insert, kParameterNames[i]);
    }
    for (std::int64_t i = 0; i < key_count; ++i) keys_.push_back("service-" + std::to_string(i));
    std::lognormal_distribution distribution(3.0, 1.0);
    for (double& latency : latencies_) latency = std::round(distribution(random_) * 10) / 10;
  }

  void insert_batch(sqlite3_stmt* insert, std::int64_t event_count) {
    sqlite3* db = sqlite3_db_handle(insert);
    if (event_count > 1) execute_sql(db, "BEGIN");
    for (std::int64_t i = 0; i < event_count; ++i) {
      bind_next_event(insert);
      run_statement(insert);
    }
    if (event_count > 1) execute_sql(db, "COMMIT");
  }

 private:
  static constexpr std::array kParameterNames{":time",    ":service", ":endpoint", ":failed",
                                              ":latency", ":bytes",   ":user_id"};
  static constexpr std::array kEndpoints{"/a", "/b", "/c", "/d", "/e", "/f"};
  static constexpr std::int64_t kStartTime = 1'700'006'400;  // A midnight.

  void bind_next_event(sqlite3_stmt* insert) {
    const auto [time, service, endpoint, failed, latency, bytes, user_id] = parameter_indexes_;
    const auto draw_integer = [this](int limit) { return static_cast<int>(random_() % limit); };
    sqlite3_bind_int64(insert, time, kStartTime + event_index_ / events_per_second_);
    sqlite3_bind_text(insert, service, keys_[random_() % keys_.size()].c_str(), -1, nullptr);
    sqlite3_bind_double(insert, latency, latencies_[event_index_++ % latencies_.size()]);
    if (endpoint != 0)
      sqlite3_bind_text(insert, endpoint, kEndpoints[draw_integer(6)], -1, nullptr);
    if (failed != 0) sqlite3_bind_int(insert, failed, draw_integer(50) == 0 ? 1 : 0);
    if (bytes != 0) sqlite3_bind_int(insert, bytes, draw_integer(100'000));
    if (user_id != 0) sqlite3_bind_int(insert, user_id, draw_integer(50'000));
  }

  std::int64_t events_per_second_;
  std::array<int, kParameterNames.size()> parameter_indexes_{};  // 0 if the INSERT lacks it.
  std::minstd_rand random_{1};
  std::vector<std::string> keys_;
  std::vector<double> latencies_ = std::vector<double>(100'003);
  std::int64_t event_index_ = 0;
};

std::int64_t query_database_size(sqlite3* db) {
  sqlite3_stmt* query = prepare_statement(
      db, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
  sqlite3_step(query);
  return sqlite3_column_int64(query, 0);
}

}  // namespace
}  // namespace hopper::bench

int main(int argc, char** argv) {
  namespace bench = hopper::bench;
  if (argc != 11) return 2;
  const auto parse_argument = [argv](int index) { return std::strtoll(argv[index], nullptr, 10); };
  const std::int64_t connection_count = parse_argument(10);
  std::vector<sqlite3_stmt*> inserts;
  while (std::ssize(inserts) < connection_count) {
    sqlite3* db = bench::open_database(argv[2], argv[1]);
    bench::execute_sql(db, "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF");
    if (inserts.empty()) bench::execute_sql(db, argv[3]);
    inserts.push_back(bench::prepare_statement(db, argv[4]));
  }

  bench::EventGenerator events(inserts[0], parse_argument(8), parse_argument(9));
  for (sqlite3_stmt* insert : inserts)
    events.insert_batch(insert, parse_argument(5) / connection_count);
  const std::int64_t batch_size = parse_argument(7);
  const std::int64_t batch_count = (parse_argument(6) + batch_size - 1) / batch_size;
  const double seconds = bench::measure_seconds([&] {
    for (std::int64_t i = 0; i < batch_count; ++i) {
      events.insert_batch(inserts[i % connection_count], batch_size);
    }
  });
  std::cout << seconds / static_cast<double>(batch_count * batch_size) << ' '
            << bench::get_peak_memory_bytes() << ' '
            << bench::query_database_size(sqlite3_db_handle(inserts[0]));
}
