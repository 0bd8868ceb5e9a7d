// The types of sqlite.js, which Emscripten generates. Pointers are numbers.

export interface SqliteModule {
  /** Replaced whenever the memory grows. */
  HEAPU8: Uint8Array;
  UTF8ToString(pointer: number): string;
  getValue(pointer: number, type: "i32"): number;
  _sqlite3_column_int64(statement: number, index: number): bigint;
  [name: `_sqlite3_${string}`]: (...parameters: any[]) => any;
}

export default function createModule(): Promise<SqliteModule>;
