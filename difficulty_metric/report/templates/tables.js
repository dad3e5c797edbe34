// Building and sorting tables. Strings only ever become text nodes, never markup.

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children) node.append(child);
  return node;
}

function isolated(text) {
  return element("bdi", {}, text);
}

function remark(text) {
  return element("p", { className: "quiet" }, text);
}

function scrolling(table) {
  return element("div", { className: "scroll", tabIndex: 0 }, table);
}

// A column has a label, a function from a record to its cell's content, and perhaps a class.
function tableOf(columns, rows) {
  const heading = ({ label, className = "" }) =>
    element("th", { scope: "col", className }, element("button", { type: "button" }, label));
  const cell = ({ content, className = "" }, row) => element("td", { className }, content(row));
  const line = (row) => element("tr", {}, ...columns.map((column) => cell(column, row)));
  const head = element("thead", {}, element("tr", {}, ...columns.map(heading)));
  const body = element("tbody", {}, ...rows.map(line));
  return scrolling(element("table", {}, head, body));
}

const collator = new Intl.Collator(undefined, { numeric: true });

// A p of "<0.001" sorts below every other.
function sortKey(cell) {
  const isNumber = cell.dataset.value || cell.classList.contains("number");
  if (!isNumber) return cell.textContent;
  return parseFloat(cell.dataset.value ?? cell.textContent.replace("<", "-")) || 0;
}

function compareKeys(one, other) {
  return typeof one === "number" ? one - other : collator.compare(one, other);
}

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentElement.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const keyed = [...body.rows].map((row) => ({ row, key: sortKey(row.cells[heading.cellIndex]) }));
  keyed.sort((one, other) => direction * compareKeys(one.key, other.key));
  for (const { row } of keyed) body.append(row);
}
