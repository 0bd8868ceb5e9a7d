// run_sql_node.mjs DATABASE SQL, with hopper loaded.

import { DatabaseSync } from "node:sqlite";
import { load } from "sqlite-hopper";

const [database, sql] = process.argv.slice(2);
const db = new DatabaseSync(database, { allowExtension: true });
load(db);
db.enableLoadExtension(false);
db.exec(sql);
db.close();
