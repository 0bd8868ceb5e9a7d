#include "measure/mode.h"

#include <boost/container_hash/hash.hpp>
#include <functional>

#include "events/key.h"
#include "events/packed_key.h"
#include "measure/frequency_table.h"
#include "measure/sliding_range.h"

namespace hopper {
namespace {

/// Keys are the bits of a `PackedValue`, in which each number that equals a REAL is that REAL.
struct CellTraits {
  using Key = std::uint64_t;
  using Hash = boost::hash<Key>;
  using Equal = std::equal_to<Key>;

  [[nodiscard]] bool is_less(Key a, Key b) const {
    const PackedValue left(std::bit_cast<double>(a));
    const PackedValue right(std::bit_cast<double>(b));
    if (left.is_real() && right.is_real()) return left.to_cell() < right.to_cell();
    return std::is_lt(compare_keys(dictionary->unpack(left), dictionary->unpack(right)));
  }

  const ValueDictionary* dictionary = nullptr;
};

class ModeEvaluator final : public FrameEvaluator {
 public:
  explicit ModeEvaluator(const EvaluatorContext& context) : interrupt_(*context.interrupt) {}

  void start_key(const MeasureInput& input) override {
    cells_ = input.columns[0];
    frequencies_.traits.dictionary = input.dictionary;
    counted_range_.invalidate();
    large_integer_cells_.clear();
  }

  void evaluate_frames(const FrameBatch& batch, std::span<const ResultWriter> results) override {
    for (std::size_t row = 0; row < batch.frames.size(); ++row) {
      counted_range_.move_to(
          batch.frames[row], interrupt_, [&] { frequencies_.clear(); },
          [&](auto change, std::size_t event) { apply<change()>(PackedValue(cells_[event])); });
      const double mode = find_mode();
      for (const ResultWriter& writer : results) writer.cells[row] = mode;
    }
  }

 private:
  template <Change kChange>
  [[gnu::always_inline]] void apply(PackedValue cell) {
    if (cell.is_missing()) return;
    const bool is_small_integer = cell.has_tag(PackedValue::Tag::kInteger);
    const double key = is_small_integer ? static_cast<double>(cell.as_integer())
                       : cell.is_real() ? cell.to_cell() + 0.0
                                        : convert_dictionary_code(cell);
    const auto key_bits = std::bit_cast<std::uint64_t>(key);
    const bool is_integer = !cell.is_real() && key_bits != cell.bits();
    if constexpr (kChange == Change::kAdd) {
      frequencies_.add(key_bits, is_integer);
    } else {
      frequencies_.remove(key_bits, is_integer);
    }
  }

  /// The REAL that equals the value, if there is one, and otherwise the cell itself.
  double convert_dictionary_code(PackedValue cell) {
    const Value value = frequencies_.traits.dictionary->unpack(cell);
    if (!value.is_integer() || to_exact_integer(value.nearest_real()) != value.as_integer()) {
      return cell.to_cell();
    }
    large_integer_cells_.emplace(value.as_integer(), cell);
    return value.nearest_real();
  }

  double find_mode() {
    const auto* entry = frequencies_.find_most_frequent(interrupt_);
    if (entry == nullptr) return kNullCell;
    const auto key = std::bit_cast<double>(entry->key);
    if (entry->integer_count == 0) return key;
    const auto integer = static_cast<std::int64_t>(key);
    return PackedValue::fits_payload(integer) ? PackedValue::from_integer(integer).to_cell()
                                              : large_integer_cells_.at(integer).to_cell();
  }

  InterruptChecker& interrupt_;
  std::span<const double> cells_;
  SlidingRange counted_range_;
  FrequencyTable<CellTraits> frequencies_;
  boost::unordered_flat_map<std::int64_t, PackedValue> large_integer_cells_;
};

/// Keys own their bytes, and are looked up by a `Value`.
struct ValueTraits {
  using Key = OwnedValue;

  static Value get_view(Value key) { return key; }
  static Value get_view(const OwnedValue& key) { return key.view(); }

  struct Hash {
    using is_transparent = void;

    std::size_t operator()(const auto& key) const {
      return static_cast<std::size_t>(PackedKey(get_view(key)).hash());
    }
  };

  struct Equal {
    using is_transparent = void;

    bool operator()(const auto& a, const auto& b) const { return get_view(a) == get_view(b); }
  };

  static bool is_less(const Key& a, const Key& b) {
    return std::is_lt(compare_keys(a.view(), b.view()));
  }
};

class ModeAccumulator final : public RowAccumulator {
 public:
  explicit ModeAccumulator(InterruptChecker& interrupt) : interrupt_(interrupt) {}

  void add_row(std::span<const Value> inputs) override {
    if (is_missing(inputs[0])) return;
    frequencies_.add(canonicalize_key(inputs[0]), inputs[0].is_integer());
  }

  void remove_row(std::span<const Value> inputs) override {
    if (is_missing(inputs[0])) return;
    frequencies_.remove(canonicalize_key(inputs[0]), inputs[0].is_integer());
  }

  Value get_result(const MeasureCall& /*call*/) override {
    const auto* entry = frequencies_.find_most_frequent(interrupt_);
    if (entry == nullptr) return {};
    const Value key = entry->key.view();
    return key.is_integer() && entry->integer_count == 0 ? Value::real(key.nearest_real()) : key;
  }

 private:
  InterruptChecker& interrupt_;
  FrequencyTable<ValueTraits> frequencies_;
};

}  // namespace

std::unique_ptr<FrameEvaluator> create_mode_evaluator(std::span<const MeasureCall> /*calls*/,
                                                      const EvaluatorContext& context) {
  return std::make_unique<ModeEvaluator>(context);
}

std::unique_ptr<RowAccumulator> create_mode_accumulator(const MeasureCall& /*call*/,
                                                        InterruptChecker& interrupt) {
  return std::make_unique<ModeAccumulator>(interrupt);
}

}  // namespace hopper
