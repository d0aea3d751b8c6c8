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

// This counts the pages asked for, so that one that loads slowly does not replace a later one.
let pageRequestCount = 0;
let isPageShown = false;

// Takes apart an address such as "#/list?type=rapid". An unknown route is the front page's.
function parseAddress(hash) {
  const [route, ...queryParts] = hash.slice("#/".length).split("?");
  const query = new URLSearchParams(queryParts.join("?"));
  return { route: hasKey(RENDERERS_BY_ROUTE, route) ? route : "", query };
}

async function renderPage({ route, query }) {
  try {
    await loadAbout();
    return await (RENDERERS_BY_ROUTE[route] || renderNews)(query);
  } catch (error) {
    return [makeFailureNotice(error, showCurrentPage)];
  }
}

function updateTitle() {
  const heading = document.querySelector("h1")?.textContent;
  const federationName = document.querySelector(".brand").textContent;
  document.title = [heading, federationName].filter(Boolean).join(" · ");
}

function markCurrentSection(route) {
  for (const link of document.querySelectorAll("header nav a")) {
    const isCurrent = link.getAttribute("href") === `#/${route}` || link.dataset.also === route;
    link.setAttribute("aria-current", isCurrent ? "page" : "false");
  }
}

// Puts a page in place. A control that was just used is replaced with the rest, so its successor
// takes the focus, and the page stays where it is. Any other page is read from the top.
function replacePage(main, elements) {
  const control = main.contains(document.activeElement) && document.activeElement;
  const isSuccessor = ({ id, name }) =>
    (id && id === control.id) || (name && name === control.name);
  const isTyping = document.activeElement.id === "search" && document.activeElement.value;
  const isFirstPage = !main.hasChildNodes();
  main.replaceChildren(...elements);
  document.body.style.minHeight = "";

  const successor = control && [...main.querySelectorAll("[id], [name]")].find(isSuccessor);
  if (!successor) scrollTo(0, 0);
  if (!isTyping && !isFirstPage) (successor || main).focus({ preventScroll: true });
}

async function showCurrentPage() {
  const request = ++pageRequestCount;
  const main = document.getElementById("main");
  const address = parseAddress(location.hash);
  if (isPageShown) savePlace();
  isPageShown = false;
  const place = enterHistoryEntry();
  markCurrentSection(address.route);
  main.setAttribute("aria-busy", "true");

  // What was typed while the site was first loading stays.
  const typedText = request === 1 ? document.getElementById("search").value : "";
  const search = setSearchText(place?.searchText ?? typedText);
  const [elements] = await Promise.all([renderPage(address), search]);
  if (request !== pageRequestCount) return;

  main.removeAttribute("aria-busy");
  replacePage(main, elements);
  updateTitle();
  // The place is kept for the page that the reader may yet get by trying again.
  isPageShown = !main.querySelector(".failure");
  if (place && isPageShown) returnToPlace(place);
}

function start() {
  startKeepingPlaces();
  startSearchBox();
  addEventListener("hashchange", showCurrentPage);
  addEventListener("pagehide", () => isPageShown && savePlace());
  const main = document.getElementById("main");
  document.getElementById("skip").addEventListener("click", () => main.focus());
  showCurrentPage();
}

// The page shows its plain fallback unless both scripts have loaded, in a browser that suits them.
if (typeof makeElement === "function" && "replaceChildren" in Element.prototype) {
  document.documentElement.classList.add("has-scripts");
  addEventListener("DOMContentLoaded", start);
}
