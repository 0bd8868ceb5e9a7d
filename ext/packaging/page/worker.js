// Runs one job in SQLite, so that the page stays responsive and can cancel it.

import Papa from "papaparse";
import { openDatabase } from "sqlite-hopper-wasm";

import { SOURCE_TABLE, quoteIdentifier } from "./report_sql.js";

/** @import { Database, Result } from "sqlite-hopper-wasm" */

/**
 * @typedef {object} Column
 * @property {string} name
 * @property {boolean} isNumeric
 * @property {number | null} timeSpanSeconds Null if the values are not times.
 *
 * @typedef {{columns: Column[], rowCount: number, databaseBytes: Uint8Array}} ImportedTable
 * @typedef {{file: File} | {databaseBytes: Uint8Array, sql: string}} Job
 * @typedef {{table?: ImportedTable, results: Result[], error?: string}} JobOutput
 */

/**
 * Column names that are not empty, and that differ other than by letter case, as SQLite requires.
 * @param {string[]} header
 */
function createColumnNames(header) {
  const usedNames = new Set();
  return header.map((field, index) => {
    let name = field.trim() || `column_${index + 1}`;
    while (usedNames.has(name.toLowerCase())) name += `_${index + 1}`;
    usedNames.add(name.toLowerCase());
    return name;
  });
}

/**
 * @param {Database} db
 * @param {string} name
 * @returns {Column}
 */
function inspectColumn(db, name) {
  const column = quoteIdentifier(name);
  /** @param {string} aggregate hopper's functions fail on values that they cannot parse. */
  const tryAggregate = (aggregate) => {
    try {
      return /** @type {number | null} */ (
        db.execute(`SELECT ${aggregate} FROM ${SOURCE_TABLE}`).rows[0][0]
      );
    } catch {
      return null;
    }
  };
  return {
    name,
    isNumeric: tryAggregate(`var_pop(${column})`) !== null,
    timeSpanSeconds: tryAggregate(`max(epoch(${column})) - min(epoch(${column}))`),
  };
}

/**
 * Imports every column as TEXT, as the sqlite3 shell does.
 * @param {File} file
 * @returns {Promise<ImportedTable>}
 */
async function importCsv(file) {
  // Unlike File.text(), this recognises UTF-16 by its byte order mark.
  const text = new FileReaderSync().readAsText(file);
  /** @type {Papa.ParseResult<string[]>} */
  const { data, errors } = Papa.parse(text, { skipEmptyLines: "greedy" });
  const quoteError = errors.find(({ type }) => type === "Quotes");
  if (quoteError) throw new Error(`${file.name}, row ${quoteError.row}: ${quoteError.message}`);
  if (data.length < 2) throw new Error(`${file.name} needs a header line and at least one row`);

  const names = createColumnNames(data[0]);
  const rows = data.slice(1).map((fields, index) => {
    if (fields.slice(names.length).some(Boolean)) {
      throw new Error(
        `${file.name}, row ${index + 1}: ${fields.length} fields, but the header has ` +
          `${names.length}; quote each field that contains the separator`,
      );
    }
    return names.map((_, columnIndex) => fields[columnIndex] ?? null);
  });

  const db = await openDatabase();
  const definitions = names.map((name) => `${quoteIdentifier(name)} TEXT`);
  db.execute(`BEGIN; CREATE TABLE ${SOURCE_TABLE}(${definitions})`);
  db.executeMany(`INSERT INTO ${SOURCE_TABLE} VALUES (${names.map(() => "?")})`, rows);
  db.execute("COMMIT");
  const columns = names.map((name) => inspectColumn(db, name));
  return { columns, rowCount: rows.length, databaseBytes: db.serialize() };
}

onmessage = async (/** @type {MessageEvent<Job>} */ { data: job }) => {
  /** @type {JobOutput} */
  const output = { results: [] };
  try {
    if ("file" in job) {
      output.table = await importCsv(job.file);
    } else {
      const db = await openDatabase(job.databaseBytes);
      for (const result of db.executeEach(job.sql)) output.results.push(result);
    }
  } catch (error) {
    output.error = error instanceof Error ? error.message : String(error);
  }
  postMessage(output);
};
