// Remembers where the reader was on each page of their history, so that Back returns there.

// This names the entry of the browser's history whose page is on show.
let shownEntryKey = null;

// A page may have replaced the entry's state, as when it keeps its own address up to date.
function markHistoryEntry() {
  if (history.state?.key === shownEntryKey) return;
  history.replaceState({ ...history.state, key: shownEntryKey }, "");
}

// Takes note of the entry that the browser has moved to. Returns its place, if it has been seen.
function enterHistoryEntry() {
  shownEntryKey = history.state?.key ?? `place-${Date.now()}-${Math.random()}`;
  markHistoryEntry();
  try {
    return JSON.parse(sessionStorage.getItem(shownEntryKey));
  } catch {
    return null; // The browser allows this site no storage.
  }
}

function savePlace() {
  const place = {
    searchText: document.getElementById("search").value,
    rowCounts: [...document.querySelectorAll(".growing")].map((table) => table.dataset.count),
    openBoxes: [...document.querySelectorAll("details")].map((box) => box.open),
    height: document.documentElement.scrollHeight,
    top: scrollY,
  };
  try {
    sessionStorage.setItem(shownEntryKey, JSON.stringify(place));
  } catch {
    // Back then leads to the top of the page.
  }
}

// Unfolds the page as it was, and scrolls it. Its search has been made again already.
function returnToPlace(place) {
  document.querySelectorAll(".growing").forEach((table, index) => {
    const count = place.rowCounts[index];
    if (count && count !== table.dataset.count) table.showRows(Number(count));
  });
  document.querySelectorAll("details").forEach((box, index) => {
    box.open = place.openBoxes[index] ?? box.open;
  });
  // A box may still be loading what it held, so the page keeps its room meanwhile.
  document.body.style.minHeight = `${place.height}px`;
  scrollTo(0, place.top);
}

function startKeepingPlaces() {
  history.scrollRestoration = "manual";
  addEventListener("click", markHistoryEntry, { capture: true });
}
