// Displays results as tables and charts. Values are only ever inserted as text or as images.

import { MAX_DISPLAYED_ROWS } from "./report_sql.js";

/** @import { Result, Value } from "sqlite-hopper-wasm" */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} properties
 * @param {(Node | string)[]} children
 */
export function createElement(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {Result} result */
export const containsOnlyCharts = ({ rows }) =>
  rows.length > 0 && rows.every((row) => row.every((value) => String(value).startsWith("<svg")));

/** @param {Result} result */
export const createChartImages = ({ rows }) =>
  rows.flat().map((svg) =>
    createElement("img", {
      alt: "Line chart",
      src: `data:image/svg+xml,${encodeURIComponent(String(svg))}`,
    }),
  );

/** @param {Value} value */
const formatValue = (value) =>
  value instanceof Uint8Array ? `BLOB of ${value.length} bytes` : String(value ?? "");

/** @param {Result} result */
export function createTable({ columns, rows }) {
  const displayedRows = rows.slice(0, MAX_DISPLAYED_ROWS);
  const classNames = columns.map((_, index) =>
    displayedRows.some((row) => ["number", "bigint"].includes(typeof row[index])) ? "number" : "",
  );
  /**
   * @param {"th" | "td"} tag
   * @param {Value[]} values
   */
  const createRow = (tag, values) =>
    createElement(
      "tr",
      {},
      ...values.map((value, i) =>
        createElement(tag, { className: classNames[i] }, formatValue(value)),
      ),
    );
  const table = createElement(
    "table",
    {},
    createElement("thead", {}, createRow("th", columns)),
    createElement("tbody", {}, ...displayedRows.map((row) => createRow("td", row))),
  );
  if (displayedRows.length < rows.length) {
    table.createCaption().append(`The first ${displayedRows.length} of ${rows.length} rows`);
  }
  return createElement("div", { tabIndex: 0 }, table);
}
