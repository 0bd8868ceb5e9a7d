/**
 * A connection that can load SQLite extensions: `node:sqlite`'s `DatabaseSync`, opened with
 * `allowExtension: true`, or better-sqlite3's `Database`.
 */
export interface Connection {
  loadExtension(path: string): unknown;
}

/** The path of the extension's file, for any program that loads SQLite extensions. */
export function getLoadablePath(): string;

/** Adds hopper's functions and tables to a connection. */
export function load(db: Connection): void;
