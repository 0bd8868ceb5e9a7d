/* run_sql DATABASE SQL, with hopper linked in. */

#include <hopper.h>
#include <stdio.h>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  sqlite3_auto_extension((void (*)(void))sqlite3_hopper_init);

  sqlite3* db = NULL;
  int status = sqlite3_open(argv[1], &db);
  if (status == SQLITE_OK) status = sqlite3_exec(db, argv[2], NULL, NULL, NULL);
  if (status != SQLITE_OK) puts(sqlite3_errmsg(db));
  sqlite3_close(db);
  return status;
}
