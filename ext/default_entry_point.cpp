// The entry point that SQLite tries first, whatever the file is called. Only the loadable module
// has it: in a static link the name would clash with other extensions.

#include <cstdlib>

#include "hopper.h"

#ifdef __GLIBC__
namespace {
// glibc allocates a module's thread-local data when a thread first throws, and aborts if it cannot:
// just when hopper is out of memory. One variable of this model makes it reserve all at loading.
[[gnu::tls_model("initial-exec")]] thread_local volatile bool anchor = false;
}  // namespace
#endif

extern "C"
    [[gnu::visibility("default")]] int sqlite3_extension_init(sqlite3* db, char** error,
                                                              const sqlite3_api_routines* api) {
#ifdef __GLIBC__
  anchor = true;
#endif
  return sqlite3_hopper_init(db, error, api);
}
