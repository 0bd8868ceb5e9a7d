// Defined by bundle.js.
declare const SAMPLE_CSV: string;
declare const WORKER_SCRIPT: string;

// From TypeScript's library for workers, which cannot be combined with that for the DOM.
declare class FileReaderSync {
  readAsText(blob: Blob): string;
}
