// The search box. Its results take the page's place for as long as it holds any text.

// A quick typist's first letters then load nothing.
const SEARCH_PAUSE_MILLISECONDS = 150;

function makeSearchResults({ players, isNear, isComplete, ratingType }) {
  let summary = fillTemplate(words.players_found, { count: formatCount(players.length) });
  if (isNear) summary = words.near_players;
  if (!players.length) summary = words.nobody_found;
  if (!isComplete) summary = players.length ? words.type_for_more : words.type_more;
  document.getElementById("status").textContent = summary;

  const headers = [
    [words.name, false],
    [words.types[ratingType], true],
    ["ID", false],
    [words.club, false],
  ];
  const rows = players.map(({ id, name, rating, club }) => [name, rating, visibleId(id), club, id]);
  const table = rows.length ? makeLongTable(headers, rows, 0, playerLink) : null;
  return makeCard("", makeElement("p", { class: "list-summary" }, summary), table);
}

async function showSearchResults() {
  const searchBox = document.getElementById("search");
  const results = document.getElementById("found");
  const searchText = searchBox.value;
  if (!searchText.trim()) {
    results.replaceChildren();
    return;
  }
  if (!results.hasChildNodes()) {
    results.append(makeEmptyNotice(document.getElementById("main").dataset.loading));
  }
  let content;
  try {
    const [found] = await Promise.all([findPlayers(searchText), loadAbout()]);
    content = makeSearchResults(found);
  } catch (error) {
    content = makeFailureNotice(error, showSearchResults);
  }
  // The reader may have typed more while the names were loading.
  if (searchText === searchBox.value) results.replaceChildren(content);
}

function setSearchText(text) {
  document.getElementById("search").value = text;
  return showSearchResults();
}

// Enter opens the only player found, or else moves to the first of them.
async function submitSearch(event) {
  event.preventDefault();
  await showSearchResults();
  const links = document.querySelectorAll("#found tbody a");
  if (links.length === 1) links[0].click();
  else links[0]?.focus();
}

function startSearchBox() {
  let timer;
  document.getElementById("search").addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      document.body.style.minHeight = "";
      showSearchResults();
    }, SEARCH_PAUSE_MILLISECONDS);
  });
  document.getElementById("search-form").addEventListener("submit", submitSearch);
  addEventListener("click", (event) => {
    // A link to the page behind the results changes no address, but should still lead there.
    const target = event.target.closest("a")?.getAttribute("href");
    if (target === (location.hash || "#/")) setSearchText("");
  });
}
