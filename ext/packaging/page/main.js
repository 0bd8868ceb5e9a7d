// Connects the file, the form, the SQL editor and the results.

import { containsOnlyCharts, createChartImages, createElement, createTable } from "./render.js";
import { MEASURE_CALLS, formatReportSql } from "./report_sql.js";

/** @import { Column, ImportedTable, Job, JobOutput } from "./worker.js" */

const DURATION_SECONDS = {
  "1 second": 1,
  "10 seconds": 10,
  "1 minute": 60,
  "10 minutes": 600,
  "1 hour": 3600,
  "6 hours": 21_600,
  "1 day": 86_400,
  "7 days": 604_800,
  "1 month": 2_629_800,
};
const MAX_DEFAULT_WINDOW_COUNT = 300;
const MIN_DEFAULT_ROWS_PER_WINDOW = 5;

/** @param {string} id */
const getElement = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const getInput = (id) => /** @type {HTMLInputElement} */ (getElement(id));
/** @param {string[]} values */
const createOptions = (values) => values.map((value) => new Option(value, value));

const workerUrl = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
/** @type {Worker | undefined} */
let activeWorker;
/** @type {ImportedTable | undefined} */
let table;

/**
 * Runs a job and displays its output. It cancels the job before, whose promise never settles.
 * @param {Job} job
 */
async function runJob(job) {
  activeWorker?.terminate();
  const worker = (activeWorker = new Worker(workerUrl));
  getElement("status").textContent = "Running…";
  document.body.ariaBusy = "true";
  /** @type {JobOutput} */
  const output = await new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = ({ message }) => resolve({ results: [], error: message });
    worker.postMessage(job);
  });
  worker.terminate();

  const { charts = [], tables = [] } = Object.groupBy(output.results, (result) =>
    containsOnlyCharts(result) ? "charts" : "tables",
  );
  getElement("charts").replaceChildren(...charts.flatMap(createChartImages));
  getElement("tables").replaceChildren(...tables.map(createTable));
  getElement("error").textContent = output.error ?? "";
  getElement("error").hidden = output.error === undefined;
  getElement("status").textContent = "";
  document.body.ariaBusy = "false";
  return output;
}

/** Each run starts from the imported table alone, so a script can be run again. */
function runSql() {
  if (table) runJob({ databaseBytes: table.databaseBytes, sql: getInput("sql").value });
}

function applySettings() {
  getInput("sql").value = formatReportSql({
    time: getInput("time").value,
    keys: [...getElement("keys").querySelectorAll("input")]
      .filter(({ checked }) => checked)
      .map(({ value }) => value),
    measures: [...getElement("measures").children].map((row) => {
      const [functionName, column] = [...row.querySelectorAll("select")].map(({ value }) => value);
      return { functionName, column };
    }),
    size: getInput("size").value.trim(),
    hop: getInput("hop").value.trim(),
  });
  runSql();
}

/** @param {Column[]} columns */
function addMeasure(columns) {
  const template = /** @type {HTMLTemplateElement} */ (getElement("measure-template"));
  const row = document.importNode(template.content.children[0], true);
  const [functionSelect, columnSelect] = row.querySelectorAll("select");
  const valueColumn = columns.find(
    ({ name, isNumeric }) => isNumeric && name !== getInput("time").value,
  );
  functionSelect.append(...createOptions(Object.keys(MEASURE_CALLS)));
  functionSelect.selectedIndex = getElement("measures").childElementCount % functionSelect.length;
  if (!valueColumn) functionSelect.value = "count";
  columnSelect.append(...createOptions(columns.map(({ name }) => name)));
  columnSelect.value = (valueColumn ?? columns[0]).name;
  row.querySelector("button")?.addEventListener("click", () => {
    row.remove();
    applySettings();
  });
  getElement("measures").append(row);
}

/** @param {ImportedTable} importedTable */
function resetSettings({ columns, rowCount }) {
  const time =
    columns.find(({ isNumeric, timeSpanSeconds }) => !isNumeric && timeSpanSeconds !== null) ??
    columns.find(({ name }) => /time|date|epoch|^ts$/i.test(name)) ??
    columns[0];
  const windowCount = Math.min(MAX_DEFAULT_WINDOW_COUNT, rowCount / MIN_DEFAULT_ROWS_PER_WINDOW);
  const [size] = Object.entries(DURATION_SECONDS).find(
    ([, seconds]) => seconds * windowCount >= (time.timeSpanSeconds ?? Infinity),
  ) ?? ["1 month"];

  getElement("time").replaceChildren(...createOptions(columns.map(({ name }) => name)));
  getInput("time").value = time.name;
  getElement("keys").replaceChildren(
    ...columns.map(({ name }) =>
      createElement("label", {}, createElement("input", { type: "checkbox", value: name }), name),
    ),
  );
  getElement("measures").replaceChildren();
  addMeasure(columns);
  getInput("size").value = size;
  getInput("hop").value = "";
}

/** @param {File | undefined} file */
async function openFile(file) {
  if (!file) return;
  table = undefined;
  getElement("settings").hidden = getElement("editor").hidden = true;
  getElement("file-name").textContent = file.name;
  getElement("file-summary").textContent = "Importing…";
  ({ table } = await runJob({ file }));
  getElement("file-summary").textContent = table
    ? `${table.rowCount.toLocaleString("en")} rows; drop another file to replace it`
    : "Drop another file to replace it";
  if (!table) return;
  getElement("settings").hidden = getElement("editor").hidden = false;
  resetSettings(table);
  applySettings();
}

getElement("durations").append(...createOptions(Object.keys(DURATION_SECONDS)));
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  openFile(event.dataTransfer?.files[0]);
};
getElement("file").onchange = () => {
  openFile(getInput("file").files?.[0]);
  getInput("file").value = ""; // Otherwise choosing the same file again fires no event.
};
getElement("sample").onclick = () => openFile(new File([SAMPLE_CSV], "requests.csv"));
getElement("settings").onchange = applySettings;
getElement("add-measure").onclick = () => {
  if (table) addMeasure(table.columns);
  applySettings();
};
getElement("run").onclick = runSql;
getElement("sql").onkeydown = ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) runSql();
};
