/* hopper for programs that link it statically:
 *
 *   sqlite3_auto_extension((void (*)(void))sqlite3_hopper_init);
 *
 * Every connection opened afterwards has hopper's functions and tables. */
#pragma once

#include <sqlite3.h>

#ifdef __cplusplus
extern "C" {
#endif

int sqlite3_hopper_init(sqlite3* db, char** error, const sqlite3_api_routines* api);

#ifdef __cplusplus
}
#endif
