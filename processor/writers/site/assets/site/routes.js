// Chooses the page by what follows # in the address.

// Each of these takes the address's query, and returns a promise of the page's elements.
const RENDERERS_BY_ROUTE = {
  list: renderList,
  events: renderEvents,
  event: renderEvent,
  player: renderPlayer,
  rules: renderRules,
  calculator: renderCalculator,
};

// Returns the elements of the page at an address such as "#/list?type=rapid".
async function renderPage(hash) {
  const [route, queryText] = hash.slice("#/".length).split("?");
  const render = lookUp(RENDERERS_BY_ROUTE, route) || renderNews;
  try {
    return await render(new URLSearchParams(queryText));
  } catch {
    return [makeEmptyNotice(words.not_loaded)];
  }
}

function updateTitle() {
  const heading = document.querySelector("h1")?.textContent;
  const federationName = document.querySelector(".brand").textContent;
  document.title = [heading, federationName].filter(Boolean).join(" · ");
}

async function showCurrentPage() {
  const { hash } = location;
  document.getElementById("found").replaceChildren();
  document.getElementById("search").value = "";
  const elements = await renderPage(hash);
  // The reader may have moved on while the data was loading.
  if (hash !== location.hash) return;

  // A drop-down that was just used is replaced with the page, so its successor takes the focus.
  const focusedName = document.activeElement.name;
  document.getElementById("main").replaceChildren(...elements);
  updateTitle();
  if (focusedName) {
    document.querySelector(`select[name=${focusedName}]`)?.focus();
  } else {
    scrollTo(0, 0);
  }
}

async function start() {
  about = await loadData("about");
  words = about.words;
  addEventListener("hashchange", showCurrentPage);
  const searchBox = document.getElementById("search");
  searchBox.addEventListener("input", () => showSearchResults(searchBox));

  // Showing a page clears the search box, so put back what was typed while the site was loading.
  const earlySearchText = searchBox.value;
  await showCurrentPage();
  searchBox.value ||= earlySearchText;
  showSearchResults(searchBox);
}

addEventListener("DOMContentLoaded", start);
