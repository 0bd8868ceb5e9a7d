#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "sqlite/values.h"
#include "support/bytes.h"

namespace hopper {

/// The parsed form of a call's arguments, so that they are parsed once and not for each row. SQLite
/// gives no sign that an argument is constant, and one from a column may take a few hundred values.
template <class Parsed>
class ArgumentCache {
 public:
  struct Entry {
    template <class Parse>
    Entry(std::span<const Value> values, Parse parse)
        : parsed(parse(values)), arguments(values.begin(), values.end()) {}

    Parsed parsed;
    std::vector<OwnedValue> arguments;
  };

  /// `parse(span<const Value>)` is called for arguments that are not in the cache.
  template <class Parse>
  [[gnu::always_inline]] const std::shared_ptr<Entry>& get(Arguments arguments, Parse parse) {
    bool is_same = last_ && last_->arguments.size() == arguments.size();
    for (std::size_t i = 0; is_same && i < arguments.size(); ++i) {
      is_same = arguments[i] == last_->arguments[i].view();
    }
    if (!is_same) last_ = find_or_parse(arguments, parse);
    return last_;
  }

  void clear() {
    entries_.clear();
    last_.reset();
  }

 private:
  static constexpr std::size_t kMaxEntryCount = 2048;

  template <class Parse>
  const std::shared_ptr<Entry>& find_or_parse(Arguments arguments, Parse parse) {
    values_.resize(arguments.size());
    for (std::size_t i = 0; i < arguments.size(); ++i) values_[i] = arguments[i];
    key_.clear();
    for (const Value value : values_) append_value(key_, value);
    if (const auto found = entries_.find(key_); found != entries_.end()) return found->second;
    if (entries_.size() == kMaxEntryCount) entries_.clear();
    return entries_.emplace(key_, std::make_shared<Entry>(values_, parse)).first->second;
  }

  boost::unordered_flat_map<std::string, std::shared_ptr<Entry>, std::hash<std::string>> entries_;
  std::shared_ptr<Entry> last_;
  std::vector<Value> values_;
  std::string key_;
};

}  // namespace hopper
