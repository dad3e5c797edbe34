// Search narrows the ranking in view and the list of pairs.

const ROWS_AT_FIRST = 100;
const search = document.getElementById("search");
const viewsInFull = new Set();

function folded(text) {
  return text.normalize("NFKC").toLowerCase();
}

// For each system of a view, whether the query is in its name, its test sets or the view's pair.
function matchingSystems(view, query) {
  const has = (text) => folded(text).includes(query);
  const pair = view.dataset.pair;
  const isPairMatched = !isOverall(view) && (has(pair) || has(languagesOf(pair)));
  return dataOf(view).systems.map((system) => isPairMatched || has(system.name) || system.testsets.some(has));
}

function rankingRows(view) {
  return [...view.querySelectorAll("tr[data-place]")];
}

function filterRanking(view, query) {
  closeSystems(view);
  const isMatched = matchingSystems(view, query);
  const limit = viewsInFull.has(view) ? Infinity : ROWS_AT_FIRST;
  let count = 0;
  for (const row of rankingRows(view)) {
    const isWanted = isMatched[row.dataset.place];
    count += isWanted;
    row.hidden = !isWanted || count > limit;
  }
  const more = view.querySelector(".more");
  more.hidden = count <= limit;
  more.textContent = `Show all ${count} systems`;
  return count;
}

// A pair stays if one of its systems matches, and shows the best of those.
function filterPairs(metric, query) {
  let count = 0;
  for (const list of document.querySelectorAll("#pairs [data-metric]")) {
    list.hidden = list.dataset.metric !== metric;
    if (list.hidden) continue;
    for (const link of list.querySelectorAll("a")) {
      const view = viewAt(link.hash);
      const place = query ? matchingSystems(view, query).indexOf(true) : 0;
      link.parentElement.hidden = place < 0;
      if (place < 0) continue;
      showSystemOn(link, view, place);
      count += 1;
    }
  }
  return count;
}

function showSystemOn(link, view, place) {
  const { systems, digits } = dataOf(view);
  const [ranks, name, score] = link.querySelector(".first").children;
  ranks.textContent = systems[place].ranks;
  name.textContent = systems[place].name;
  score.textContent = systems[place].adjusted.toFixed(digits);
}

function applySearch(view) {
  const query = folded(search.value.trim());
  const systems = filterRanking(view, query);
  const pairs = filterPairs(view.dataset.metric, query);
  const counts = [`Matching systems in this ranking: ${systems}.`];
  if (document.getElementById("pairs")) counts.push(`Matching language pairs, below: ${pairs}.`);
  document.getElementById("matches").textContent = query ? counts.join(" ") : "";
}
