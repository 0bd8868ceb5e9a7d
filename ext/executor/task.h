#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <vector>

#include "events/frame.h"
#include "events/key_events.h"

namespace hopper {

/// The events of a key that several tasks share. The first task to run decodes them.
struct SharedKey {
  std::mutex mutex;
  bool is_decoded = false;
  std::exception_ptr error;
  KeyEvents events;
};

/// A unit of work: all rows of some small keys, or those of one slice of a large key. Tasks depend
/// only on the data, so that rows and errors are the same with any number of threads.
struct Task {
  std::vector<std::uint32_t> keys;
  std::shared_ptr<SharedKey> shared_key;
  Frame slice{0, SIZE_MAX};  ///< May reach past the key's last event.
};

}  // namespace hopper
