/* Linked or preloaded into a program that uses SQLite, gives each connection hopper. */

#include <hopper.h>

__attribute__((constructor)) static void register_hopper(void) {
  sqlite3_auto_extension((void (*)(void))sqlite3_hopper_init);
}
