"use strict";

const path = require("node:path");

/** @type {typeof import("./index.d.ts").getLoadablePath} */
function getLoadablePath() {
  return path.join(__dirname, "hopper.so");
}

/** @type {typeof import("./index.d.ts").load} */
function load(db) {
  db.loadExtension(getLoadablePath());
}

module.exports = { getLoadablePath, load };
