import createModule from "./sqlite.js";

/** @import { Result, Value } from "./index.d.ts" */
/** @import { SqliteModule } from "./sqlite.js" */

const SQLITE_OK = 0;
const SQLITE_ROW = 100;
const SQLITE_DONE = 101;
const SQLITE_INTEGER = 1;
const SQLITE_FLOAT = 2;
const SQLITE_TEXT = 3;
const SQLITE_BLOB = 4;
const SQLITE_TRANSIENT = -1;
const SQLITE_DESERIALIZE_FREEONCLOSE = 1;
const SQLITE_DESERIALIZE_RESIZEABLE = 2;
/** The offsets of the two bytes that are 2 in the header of a WAL database, and otherwise 1. */
const FILE_FORMAT_OFFSETS = [18, 19];

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** @type {Promise<SqliteModule> | undefined} */
let modulePromise;

/** @type {typeof import("./index.d.ts").openDatabase} */
export async function openDatabase(fileBytes) {
  modulePromise ??= createModule();
  return new Database(await modulePromise, fileBytes);
}

class Database {
  #sqlite;
  #handle = 0;

  /**
   * @param {SqliteModule} sqlite
   * @param {Uint8Array} [fileBytes]
   */
  constructor(sqlite, fileBytes) {
    this.#sqlite = sqlite;
    using name = this.#allocate(encoder.encode(":memory:"));
    using output = this.#allocate(new Uint8Array(4));
    const code = sqlite._sqlite3_open(name.pointer, output.pointer);
    this.#handle = sqlite.getValue(output.pointer, "i32");
    this.#checkResultCode(code);
    if (fileBytes?.length) this.#deserialize(fileBytes);
  }

  /**
   * @param {string} sql
   * @param {readonly Value[]} parameters
   */
  execute(sql, parameters = []) {
    return [...this.executeEach(sql, parameters)].at(-1) ?? { columns: [], rows: [] };
  }

  /**
   * @param {string} sql
   * @param {readonly Value[]} parameters
   * @returns {Generator<Result>}
   */
  *executeEach(sql, parameters = []) {
    for (const statement of this.#prepareStatements(sql)) {
      const rows = this.#runStatement(statement, parameters);
      const columns = this.#mapColumns(statement, (index) =>
        this.#sqlite.UTF8ToString(this.#sqlite._sqlite3_column_name(statement, index)),
      );
      if (columns.length > 0) yield { columns, rows };
    }
  }

  /**
   * @param {string} sql
   * @param {readonly (readonly Value[])[]} parameterRows
   */
  executeMany(sql, parameterRows) {
    for (const statement of this.#prepareStatements(sql)) {
      for (const parameters of parameterRows) this.#runStatement(statement, parameters);
    }
  }

  serialize() {
    const sqlite = this.#sqlite;
    using size = this.#allocate(new Uint8Array(8));
    const pointer = sqlite._sqlite3_serialize(this.#getHandle(), 0, size.pointer, 0);
    const byteCount = sqlite.getValue(size.pointer, "i32");
    if (pointer === 0 && byteCount !== 0) throw new Error("out of memory");
    const bytes = sqlite.HEAPU8.slice(pointer, pointer + byteCount);
    sqlite._sqlite3_free(pointer);
    return bytes;
  }

  close() {
    this.#sqlite._sqlite3_close(this.#handle);
    this.#handle = 0;
  }

  #getHandle() {
    if (this.#handle === 0) throw new Error("the database is closed");
    return this.#handle;
  }

  /** @param {number} code */
  #checkResultCode(code) {
    if (code === SQLITE_OK || code === SQLITE_ROW || code === SQLITE_DONE) return code;
    throw new Error(this.#sqlite.UTF8ToString(this.#sqlite._sqlite3_errmsg(this.#handle)));
  }

  /**
   * Copies `bytes` and a terminating zero into the module's memory.
   * @param {Uint8Array} bytes
   */
  #allocate(bytes) {
    /** @type {number} */
    const pointer = this.#sqlite._sqlite3_malloc(bytes.length + 1);
    if (pointer === 0) throw new Error("out of memory");
    this.#sqlite.HEAPU8.set(bytes, pointer);
    this.#sqlite.HEAPU8[pointer + bytes.length] = 0;
    return { pointer, [Symbol.dispose]: () => this.#sqlite._sqlite3_free(pointer) };
  }

  /** @param {Uint8Array} fileBytes */
  #deserialize(fileBytes) {
    const { pointer } = this.#allocate(fileBytes); // SQLite frees it.
    // An in-memory database cannot be in WAL mode.
    for (const offset of FILE_FORMAT_OFFSETS) {
      if (fileBytes[offset] === 2) this.#sqlite.HEAPU8[pointer + offset] = 1;
    }
    const size = BigInt(fileBytes.length);
    const flags = SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE;
    this.#checkResultCode(
      this.#sqlite._sqlite3_deserialize(this.#handle, 0, pointer, size, size, flags),
    );
  }

  /**
   * Prepares each statement only after the caller has run the one before, which it may depend on.
   * @param {string} sql
   */
  *#prepareStatements(sql) {
    const sqlite = this.#sqlite;
    const handle = this.#getHandle();
    using text = this.#allocate(encoder.encode(sql));
    using output = this.#allocate(new Uint8Array(8));
    for (let tail = text.pointer; sqlite.HEAPU8[tail] !== 0; ) {
      this.#checkResultCode(
        sqlite._sqlite3_prepare_v2(handle, tail, -1, output.pointer, output.pointer + 4),
      );
      const statement = sqlite.getValue(output.pointer, "i32");
      tail = sqlite.getValue(output.pointer + 4, "i32");
      try {
        if (statement !== 0) yield statement;
      } finally {
        sqlite._sqlite3_finalize(statement);
      }
    }
  }

  /**
   * @param {number} statement
   * @param {readonly Value[]} parameters
   */
  #runStatement(statement, parameters) {
    const parameterCount = this.#sqlite._sqlite3_bind_parameter_count(statement);
    for (let index = 0; index < parameterCount; index++) {
      this.#checkResultCode(this.#bindValue(statement, index + 1, parameters[index]));
    }
    const rows = [];
    while (this.#checkResultCode(this.#sqlite._sqlite3_step(statement)) === SQLITE_ROW) {
      rows.push(this.#mapColumns(statement, (index) => this.#readColumn(statement, index)));
    }
    this.#sqlite._sqlite3_reset(statement);
    return rows;
  }

  /**
   * @template T
   * @param {number} statement
   * @param {(index: number) => T} getElement
   */
  #mapColumns(statement, getElement) {
    const length = this.#sqlite._sqlite3_column_count(statement);
    return Array.from({ length }, (_, index) => getElement(index));
  }

  /**
   * @param {number} statement
   * @param {number} position From 1.
   * @param {Value} value
   * @returns {number} A result code.
   */
  #bindValue(statement, position, value) {
    const sqlite = this.#sqlite;
    if (value === null) return sqlite._sqlite3_bind_null(statement, position);
    if (typeof value === "number") {
      return Number.isSafeInteger(value)
        ? sqlite._sqlite3_bind_int64(statement, position, BigInt(value))
        : sqlite._sqlite3_bind_double(statement, position, value);
    }
    if (typeof value === "bigint") {
      if (BigInt.asIntN(64, value) !== value) {
        throw new RangeError(`parameter ${position} is ${value}, which exceeds 64 bits`);
      }
      return sqlite._sqlite3_bind_int64(statement, position, value);
    }
    const isText = typeof value === "string";
    if (!isText && !(value instanceof Uint8Array)) {
      throw new TypeError(
        `parameter ${position} has the type ${typeof value}; ` +
          "pass null, a number, a bigint, a string or a Uint8Array",
      );
    }
    const bytes = isText ? encoder.encode(value) : value;
    using copy = this.#allocate(bytes);
    const bindBytes = isText ? sqlite._sqlite3_bind_text : sqlite._sqlite3_bind_blob;
    return bindBytes(statement, position, copy.pointer, bytes.length, SQLITE_TRANSIENT);
  }

  /**
   * @param {number} statement
   * @param {number} index
   * @returns {Value}
   */
  #readColumn(statement, index) {
    const sqlite = this.#sqlite;
    /** @param {number} pointer */
    const copyBytes = (pointer) => {
      const end = pointer + sqlite._sqlite3_column_bytes(statement, index);
      return sqlite.HEAPU8.slice(pointer, end);
    };
    switch (sqlite._sqlite3_column_type(statement, index)) {
      case SQLITE_INTEGER: {
        const integer = sqlite._sqlite3_column_int64(statement, index);
        return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
      }
      case SQLITE_FLOAT:
        return sqlite._sqlite3_column_double(statement, index);
      case SQLITE_TEXT:
        return decoder.decode(copyBytes(sqlite._sqlite3_column_text(statement, index)));
      case SQLITE_BLOB:
        return copyBytes(sqlite._sqlite3_column_blob(statement, index));
      default:
        return null;
    }
  }
}
