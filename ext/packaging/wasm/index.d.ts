/**
 * A SQL value. An INTEGER is read as a number if it is a safe integer, and otherwise as a bigint.
 * A number is bound as an INTEGER if it is a safe integer, and otherwise as a REAL.
 */
export type Value = null | number | bigint | string | Uint8Array;

export interface Result {
  columns: string[];
  rows: Value[][];
}

/** An in-memory SQLite database that has hopper. A failed statement throws an `Error`. */
export interface Database {
  /**
   * Runs each statement of `sql`, and returns the result of the last one that has columns. Each
   * statement binds as many of `parameters` as it uses, from the first.
   */
  execute(sql: string, parameters?: readonly Value[]): Result;

  /** Like `execute`, but yields each result, and runs the statements only as it is iterated. */
  executeEach(sql: string, parameters?: readonly Value[]): Generator<Result>;

  /** Runs each statement of `sql` once for each row of parameters. It starts no transaction. */
  executeMany(sql: string, parameterRows: readonly (readonly Value[])[]): void;

  /** The bytes of a database file with this content. */
  serialize(): Uint8Array;

  close(): void;
}

/** Opens an empty database, or a copy of the bytes of a database file. */
export function openDatabase(fileBytes?: Uint8Array): Promise<Database>;
