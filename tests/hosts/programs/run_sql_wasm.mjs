// run_sql_wasm.mjs DATABASE SQL, in the WebAssembly build.

import { readFileSync, writeFileSync } from "node:fs";
import { openDatabase } from "sqlite-hopper-wasm";

const [database, sql] = process.argv.slice(2);
const db = await openDatabase(readFileSync(database));
db.execute(sql);
writeFileSync(database, db.serialize());
db.close();
