// Each view's numbers, read from the page when they are first needed.

const views = [...document.querySelectorAll(".view")];
const dataByView = new Map();

function records(columns) {
  const keys = Object.keys(columns);
  const record = (_, row) => Object.fromEntries(keys.map((key) => [key, columns[key][row]]));
  return keys.length ? columns[keys[0]].map(record) : [];
}

function dataOf(view) {
  if (!dataByView.has(view)) {
    const data = JSON.parse(view.querySelector("script").textContent);
    const systems = records(data.systems).map((system) => ({ ...system, runs: [] }));
    for (const run of records(data.runs)) systems[run.system].runs.push(run);
    dataByView.set(view, { ...data, systems, comparisons: records(data.comparisons) });
  }
  return dataByView.get(view);
}

function findView(pair, metric) {
  return views.find((view) => view.dataset.pair === pair && view.dataset.metric === metric);
}

function viewAt(hash) {
  return document.getElementById(hash.slice(1))?.closest(".view");
}

function isOverall(view) {
  return view.dataset.pair === "overall";
}

// The same comparison, as b minus a.
function reversed(comparison) {
  return {
    ...comparison,
    a: comparison.b,
    b: comparison.a,
    difference: -comparison.difference,
    low: -comparison.high,
    high: -comparison.low,
    directDifference: -comparison.directDifference,
    directLow: -comparison.directHigh,
    directHigh: -comparison.directLow,
  };
}

// One system's comparisons, each as that system minus the other, in the order of the ranking.
function comparisonsOf(data, place) {
  const withHigher = data.comparisons.filter((comparison) => comparison.b === place).map(reversed);
  const withLower = data.comparisons.filter((comparison) => comparison.a === place);
  return [...withHigher, ...withLower].sort((one, other) => one.b - other.b);
}

function verdict(comparison) {
  if (!comparison.isClear) return "tie";
  return comparison.a < comparison.b ? "better" : "worse";
}

const languageNames = new Intl.DisplayNames("en", { type: "language", fallback: "none" });

// "English to German" for en-de, or nothing if the browser does not know both languages.
function languagesOf(pair) {
  try {
    const names = pair.split("-").map((code) => languageNames.of(code.replaceAll("_", "-")));
    return names.length === 2 && names.every(Boolean) ? names.join(" to ") : "";
  } catch {
    return "";
  }
}
