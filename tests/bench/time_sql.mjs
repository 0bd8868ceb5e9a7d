// time_sql.mjs LIBRARY DATABASE SETUP STATEMENT...: prints the seconds that the prepared statements
// take together in node:sqlite.

import { argv, stdout } from "node:process";
import { performance } from "node:perf_hooks";
import { DatabaseSync } from "node:sqlite";

const [library, database, setup, ...queries] = argv.slice(2);
const db = new DatabaseSync(database, { allowExtension: true });
db.loadExtension(library);
db.exec(setup);
const statements = queries.map((query) => db.prepare(query));

for (let callCount = 1; ; callCount *= 4) {
  const start = performance.now();
  for (let i = 0; i < callCount; i++) {
    for (const statement of statements) statement.all();
  }
  const seconds = (performance.now() - start) / 1000;
  if (seconds > 0.01) {
    stdout.write(`${seconds / callCount}`);
    break;
  }
}
