// The JavaScript API of the WebAssembly build.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openDatabase } from "sqlite-hopper-wasm";

test("values of each type survive binding, serializing and reading", async () => {
  const values = [null, -7, 2 ** 53 - 1, -(2n ** 63n), 0.1, "", "\uFEFFé\0😀", new Uint8Array([0, 9])];
  const db = await openDatabase();
  db.execute("CREATE TABLE t(x)");
  db.executeMany(
    "INSERT INTO t VALUES (?)",
    values.map((value) => [value]),
  );
  const copy = await openDatabase(db.serialize());
  assert.deepEqual(copy.execute("SELECT x FROM t").rows.flat(), values);
});

test("an error has hopper's message, and the database stays usable", async () => {
  const db = await openDatabase();
  assert.throws(() => db.execute("SELECT median('abc')"), /median.*'abc'/);
  assert.throws(() => db.execute("SELECT ?", [2n ** 63n]), /exceeds 64 bits/);
  assert.throws(() => db.execute("SELECT ?"), /parameter 1 has the type undefined/);
  assert.deepEqual(db.execute("SELECT median(2) AS m"), { columns: ["m"], rows: [[2]] });
  db.close();
  assert.throws(() => db.execute("SELECT 1"), /closed/);
});

test("named time zones work without a file system", async () => {
  const db = await openDatabase();
  const sql = "SELECT epoch(?, 'input_timezone=Europe/Berlin')";
  assert.deepEqual(db.execute(sql, ["2024-07-01 12:00"]).rows, [[Date.UTC(2024, 6, 1, 10) / 1000]]);
});

test("PRAGMA threads has no effect", async () => {
  const db = await openDatabase();
  assert.deepEqual(db.execute("PRAGMA threads = 4").rows, [[0]]);
});
