// run_sql_better_sqlite3.mjs DATABASE SQL, with hopper loaded.

import Database from "better-sqlite3";
import { load } from "sqlite-hopper";

const [database, sql] = process.argv.slice(2);
const db = new Database(database);
load(db);
db.exec(sql);
db.close();
