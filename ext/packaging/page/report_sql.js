// Generates the SQL of a report from the form's settings.

/**
 * @typedef {object} ReportSettings
 * @property {string} time
 * @property {string[]} keys
 * @property {{functionName: string, column: string}[]} measures
 * @property {string} size
 * @property {string} hop Empty for tumbling windows.
 */

export const SOURCE_TABLE = "data";
export const MAX_DISPLAYED_ROWS = 1000;

/** @type {Record<string, (column: string) => string>} */
export const MEASURE_CALLS = {
  ...Object.fromEntries(
    ["avg", "median", "sum", "count", "min", "max", "stddev", "mad", "first", "last"].map(
      (name) => [name, (/** @type {string} */ column) => `${name}(${column})`],
    ),
  ),
  p95: (column) => `percentile(${column}, 95)`,
  p99: (column) => `percentile(${column}, 99)`,
  distinct: (column) => `count(DISTINCT ${column})`,
  increase: (column) => `increase(${column})`,
};

/** @param {string} name */
export const quoteIdentifier = (name) => `"${name.replaceAll('"', '""')}"`;

/** @param {string} text */
const quoteLiteral = (text) => `'${text.replaceAll("'", "''")}'`;

/** @param {ReportSettings} settings */
export function formatReportSql({ time, keys, measures, size, hop }) {
  const callsByName = new Map(
    measures.map(({ functionName, column }) => [
      `${column}_${functionName}`,
      MEASURE_CALLS[functionName](quoteIdentifier(column)),
    ]),
  );
  if (callsByName.size === 0) callsByName.set("count", "count(*)");

  const keyColumns = keys.map(quoteIdentifier);
  const durations = (hop === "" ? [size] : [size, hop]).map(quoteLiteral);
  const viewArguments = [
    [SOURCE_TABLE, quoteIdentifier(time), ...durations].join(", "),
    ...(keys.length > 0 ? [`group_by(${keyColumns.join(", ")})`] : []),
    ...[...callsByName].map(([name, call]) => `${call} AS ${quoteIdentifier(name)}`),
  ];

  const chartKey = keyColumns.join(" || ' / ' || ") || "NULL";
  const charts = [...callsByName.keys()].map((name) => {
    const title = quoteLiteral(`title=${name}`);
    return `line_chart(window_start, ${quoteIdentifier(name)}, ${chartKey}, ${title})`;
  });

  return `CREATE VIRTUAL TABLE report USING ${hop === "" ? "tumbling" : "hopping"}_view(
  ${viewArguments.join(",\n  ")});

SELECT * FROM report LIMIT ${MAX_DISPLAYED_ROWS};

SELECT ${charts.join(",\n       ")}
FROM report;`;
}
