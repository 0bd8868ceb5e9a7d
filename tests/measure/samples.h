// Seeded values that expose floating-point errors.
#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <string_view>
#include <vector>

#include "support/database.h"
#include "support/random.h"

namespace hopper::test {

constexpr double kInf = std::numeric_limits<double>::infinity();

struct Distribution {
  std::string_view name;
  double (*generate)(Random& random, int index);
};

inline double randomize_sign(Random& random, double x) { return random.chance(0.5) ? x : -x; }

inline double generate_any_magnitude(Random& random, int lowest_power, int highest_power) {
  const auto power = static_cast<int>(random.between(lowest_power, highest_power));
  return randomize_sign(random, std::ldexp(1 + random.fraction(), power));
}

/// All are finite.
inline const std::array<Distribution, 13> kDistributions{{
    {"lognormal", [](Random& r, int) { return std::lognormal_distribution(3.0)(r.engine()); }},
    {"around zero", [](Random& r, int) { return r.fraction() - 0.5; }},
    {"large offset",
     [](Random& r, int) { return 1e15 + static_cast<double>(r.between(0, 9)) / 8; }},
    {"few distinct", [](Random& r, int) { return r.one_of({-1.1, 0.0, 0.1, 0.3}); }},
    {"constant", [](Random&, int) { return 2.3; }},
    {"rising", [](Random&, int i) { return i / 3.0; }},
    {"falling fast", [](Random&, int i) { return std::pow(0.7, i % 1000); }},
    {"sawtooth", [](Random&, int i) { return (i % 64) * 0.1; }},
    {"spikes", [](Random& r, int) { return r.chance(0.02) ? 7e40 : r.fraction(); }},
    {"42 binades", [](Random& r, int) { return generate_any_magnitude(r, -21, 21); }},
    {"any magnitude", [](Random& r, int) { return generate_any_magnitude(r, -1070, 1022); }},
    {"largest", [](Random& r, int) { return generate_any_magnitude(r, 1020, 1023); }},
    {"smallest", [](Random& r, int) { return generate_any_magnitude(r, -1074, -1015); }},
}};

inline std::vector<double> generate_values(const Distribution& distribution, Random& random,
                                           int count) {
  std::vector<double> values;
  values.reserve(count);
  for (int i = 0; i < count; ++i) values.push_back(distribution.generate(random, i));
  return values;
}

/// Recreates the table t(x), with rowids from 1. NaN is NULL.
inline void create_value_table(Database& db, const std::vector<double>& values) {
  db.run("DROP TABLE IF EXISTS t; CREATE TABLE t(x)");
  Rows rows;
  for (const double x : values) rows.push_back({x});
  db.insert("t", rows);
}

}  // namespace hopper::test
