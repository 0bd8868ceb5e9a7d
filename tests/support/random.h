#pragma once

#include <cstdint>
#include <iterator>
#include <random>

namespace hopper::test {

/// Seeded choices for property tests.
class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  /// From `low` to `high`, both included.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return std::uniform_int_distribution(low, high)(engine_);
  }

  /// From 0 up to 1.
  double fraction() { return std::uniform_real_distribution()(engine_); }

  bool chance(double probability) { return fraction() < probability; }

  template <class Items>
  auto one_of(const Items& items) {
    return *std::next(std::begin(items), between(0, std::ssize(items) - 1));
  }

  template <class T>
  T one_of(std::initializer_list<T> items) {
    return one_of<std::initializer_list<T>>(items);
  }

  std::mt19937_64& engine() { return engine_; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace hopper::test
