// The search box.

async function showSearchResults(searchBox) {
  const searchText = searchBox.value;
  const results = document.getElementById("found");
  if (!searchText.trim()) {
    results.replaceChildren();
    return;
  }
  const players = await searchPlayers(searchText);
  // The reader may have typed more while the names were loading.
  if (searchText !== searchBox.value) return;

  const headers = [
    [words.name, false],
    ["ID", false],
    [words.club, false],
  ];
  const rows = players.map(({ id, name, club }) => [name, shownId(id), club, id]);
  results.replaceChildren(makeCard("", makeLongTable(headers, rows, 0, playerLink)));
}
