// What opens on request: a system's runs and comparisons, and the matrix of comparisons.

const MOST_SYSTEMS_IN_MATRIX = 30;

function signed(value, digits) {
  return (value > 0 ? "+" : "") + value.toFixed(digits);
}

function range(low, high, digits) {
  return `${low.toFixed(digits)} to ${high.toFixed(digits)}`;
}

function numberColumn(label, content) {
  return { label, content, className: "number" };
}

function runsTable(system, digits) {
  const columns = [
    { label: "Test set", content: (run) => isolated(run.testset) },
    numberColumn("Raw", (run) => run.raw.toFixed(digits)),
    numberColumn("Adjusted", (run) => run.adjusted.toFixed(digits)),
    numberColumn("95% interval", (run) => range(run.low, run.high, digits)),
    { label: "Evidence", content: (run) => run.evidence, className: "evidence" },
  ];
  return tableOf(columns, system.runs);
}

function runsByPairTable(overall, name) {
  const rows = dataOf(overall).pairs.map((pair) => {
    const view = findView(pair, overall.dataset.metric);
    const { systems, digits } = dataOf(view);
    return { pair, view, digits, ...systems.find((system) => system.name === name) };
  });
  const rawScores = (row) =>
    row.runs.map((run) => `\u2068${run.testset}\u2069\u00a0${run.raw.toFixed(row.digits)}`).join(", ");
  const link = (row) => element("a", { href: `#${row.view.id}` }, row.pair);
  const columns = [
    { label: "Pair", content: link, className: "unbroken" },
    numberColumn("Rank", (row) => row.ranks),
    numberColumn("Adjusted", (row) => row.adjusted.toFixed(row.digits)),
    { label: "Raw scores", content: rawScores, className: "scores" },
  ];
  return tableOf(columns, rows);
}

function comparisonsPart(data, place) {
  const { systems, digits, neighbours } = data;
  const comparisons = comparisonsOf(data, place);
  if (!comparisons.length) return [];
  const mark = (c) => element("span", { className: `mark ${verdict(c)}` }, verdict(c));
  const columns = [
    { label: "Against", content: (c) => isolated(systems[c.b].name) },
    { label: "Result", content: mark },
    numberColumn("Adjusted", (c) => signed(c.difference, digits)),
    numberColumn("95% interval", (c) => range(c.low, c.high, digits)),
    numberColumn("p", (c) => c.p),
  ];
  const remarks = [
    "A difference is this system minus the other. Its result and p are corrected as the ranks are, and its interval is not.",
  ];
  if (comparisons.some((c) => c.shared)) {
    const direct = (label, content) => numberColumn(label, (c) => (c.shared ? content(c) : "-"));
    columns.push(
      direct("Direct", (c) => signed(c.directDifference, digits)),
      direct("95% interval", (c) => range(c.directLow, c.directHigh, digits)),
      direct("p", (c) => c.directP),
      numberColumn("Shared sets", (c) => c.shared),
    );
    remarks.push("The direct result compares raw scores on the test sets that both ran on. It holds for those sets alone, and is not corrected.");
  }
  if (comparisons.length < systems.length - 1) {
    remarks.push(`Only the first system and those within ${neighbours} places are shown.`);
  }
  return [element("h3", {}, `Comparisons (${comparisons.length})`), remark(remarks.join(" ")), tableOf(columns, comparisons)];
}

function detailsRow(view, row) {
  const data = dataOf(view);
  const place = Number(row.dataset.place);
  const system = data.systems[place];
  const runs = isOverall(view) ? runsByPairTable(view, system.name) : runsTable(system, data.digits);
  const heading = isOverall(view) ? `Runs, by language pair (${data.pairs.length})` : `Runs (${system.runs.length})`;
  const content = element("div", {}, element("h3", {}, heading), runs, ...comparisonsPart(data, place));
  return element("tr", { className: "details" }, element("td", { colSpan: row.cells.length }, content));
}

function toggleSystem(view, row) {
  const button = row.querySelector("button");
  const wasOpen = button.getAttribute("aria-expanded") === "true";
  button.setAttribute("aria-expanded", !wasOpen);
  if (wasOpen) row.nextElementSibling.remove();
  else row.after(detailsRow(view, row));
}

function closeSystems(view) {
  for (const details of view.querySelectorAll("tr.details")) {
    toggleSystem(view, details.previousElementSibling);
  }
}

function matrixCell(comparison, digits) {
  if (!comparison) return element("td", {});
  const title = `${verdict(comparison)}: ${range(comparison.low, comparison.high, digits)}, p ${comparison.p}`;
  const cell = element("td", { className: verdict(comparison), title }, signed(comparison.difference, digits));
  if (comparison.shared) cell.append(element("small", {}, signed(comparison.directDifference, digits)));
  return cell;
}

function matrixPart(data) {
  const systems = data.systems.slice(0, MOST_SYSTEMS_IN_MATRIX);
  const line = (system, place) => {
    const byOther = new Map(comparisonsOf(data, place).map((comparison) => [comparison.b, comparison]));
    const cells = systems.map((_, other) => matrixCell(byOther.get(other), data.digits));
    return element("tr", {}, element("th", { scope: "row" }, `${place + 1}. `, isolated(system.name)), ...cells);
  };
  const heading = (system, place) => element("th", { scope: "col", title: system.name }, place + 1);
  const head = element("thead", {}, element("tr", {}, element("td", {}), ...systems.map(heading)));
  const body = element("tbody", {}, ...systems.map(line));
  const remarks = [
    "Each cell is the row's adjusted score minus the column's. A clear difference is bold and in colour: blue where the row is better.",
  ];
  if (data.comparisons.some((comparison) => comparison.shared)) {
    remarks.push("The small number is the direct difference, of raw scores on the test sets that both ran on.");
  }
  if (systems.length < data.systems.length) remarks.push(`Only the first ${systems.length} systems are shown.`);
  return [remark(remarks.join(" ")), scrolling(element("table", { className: "matrix" }, head, body))];
}
