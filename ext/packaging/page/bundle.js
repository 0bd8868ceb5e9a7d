// bundle.js WASM_PACKAGE_DIRECTORY OUTPUT_FILE: inlines the page's style, scripts and sample data
// into one HTML file, which therefore needs no server.

import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";

import { build } from "esbuild";

const [wasmPackageDirectory, outputFile] = process.argv.slice(2);

/** @param {string} relativePath */
const readSource = (relativePath) => readFile(path.join(import.meta.dirname, relativePath), "utf8");

/**
 * @param {string} entryPoint
 * @param {Record<string, string>} define Global names, and the JavaScript that replaces each.
 */
async function bundle(entryPoint, define = {}) {
  const { outputFiles } = await build({
    entryPoints: [path.join(import.meta.dirname, entryPoint)],
    alias: { "sqlite-hopper-wasm": path.resolve(wasmPackageDirectory, "index.js") },
    bundle: true,
    define,
    minify: true,
    target: "es2023",
    write: false,
  });
  return outputFiles[0].text;
}

const workerScript = await bundle("worker.js", { "import.meta.url": "self.location.href" });
const script = await bundle("main.js", {
  // Not every browser has Symbol.dispose; this is the symbol that esbuild falls back to.
  WORKER_SCRIPT: JSON.stringify(`Symbol.dispose ??= Symbol.for("Symbol.dispose");${workerScript}`),
  SAMPLE_CSV: JSON.stringify(await readSource("../../../sql/data/requests.csv")),
});
const notices = await Promise.all(
  ["../../NOTICES.txt", "node_modules/papaparse/LICENSE"].map(readSource),
);

/** @type {Record<string, string>} */
const substitutions = {
  notices: notices.join("\nPapa Parse\n\n").replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
  script,
  script_hash: createHash("sha256").update(script).digest("base64"),
  style: await bundle("style.css"),
};
const template = await readSource("index.html");
await writeFile(
  outputFile,
  template.replace(/\{\{(\w+)\}\}/g, (_, name) => substitutions[name]),
);
