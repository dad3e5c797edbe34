// One view is shown at a time, and the address says which.

const pairMenu = document.getElementById("pair");
let currentView = views[0];

function show(view) {
  currentView.classList.remove("current");
  currentView = view;
  view.classList.add("current");
  view.querySelector("h2 .languages").textContent = languagesOf(view.dataset.pair);
  if (pairMenu) pairMenu.value = view.dataset.pair;
  applySearch(view);
}

function followAddress() {
  const view = location.hash ? viewAt(location.hash) : views[0];
  show(view ?? currentView);
  if (view && location.hash) {
    view.focus({ preventScroll: true });
    document.getElementById("controls").scrollIntoView();
  }
}

// The focus stays on the menu, so that the arrow keys can go on through the pairs.
function choosePair() {
  const anyMetric = views.find((view) => view.dataset.pair === pairMenu.value);
  const view = findView(pairMenu.value, currentView.dataset.metric) ?? anyMetric;
  history.pushState(null, "", `#${view.id}`);
  show(view);
}

function namePairs() {
  for (const pair of new Set(views.map((view) => view.dataset.pair))) {
    const label = pair === "overall" ? "Overall" : [pair, languagesOf(pair)].filter(Boolean).join(": ");
    pairMenu.append(new Option(label, pair));
  }
  for (const link of document.querySelectorAll("#pairs a")) {
    link.querySelector(".languages").textContent = languagesOf(viewAt(link.hash).dataset.pair);
  }
}

function showAllRows() {
  viewsInFull.add(currentView);
  applySearch(currentView);
  const shownRows = rankingRows(currentView).filter((row) => !row.hidden);
  shownRows[ROWS_AT_FIRST].querySelector("button").focus();
}

function sortColumn(heading) {
  const isRanking = heading.closest("table").matches(".ranking");
  if (isRanking) closeSystems(currentView);
  sortBy(heading);
  if (isRanking) applySearch(currentView);
}

function handleClick({ target }) {
  const heading = target.closest("thead button")?.parentElement;
  const row = target.closest("tbody button")?.closest("tr[data-place]");
  const pairwise = target.closest(".pairwise");
  if (heading) sortColumn(heading);
  else if (row) toggleSystem(currentView, row);
  else if (target.matches(".more")) showAllRows();
  else if (pairwise && !pairwise.querySelector("table")) pairwise.append(...matrixPart(dataOf(currentView)));
}

if (pairMenu) {
  namePairs();
  pairMenu.addEventListener("change", choosePair);
}
search.addEventListener("input", () => applySearch(currentView));
document.getElementById("views").addEventListener("click", handleClick);
addEventListener("hashchange", followAddress);
document.body.classList.add("has-script");
followAddress();
