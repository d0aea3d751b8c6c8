// The search box.

// Reduces a text to lower-case ASCII words, each after a space: "Yalın, Defne" becomes
// " yalin defne". `plainLetters` has the ASCII spelling of the other letters in the names.
function foldForSearch(text, plainLetters) {
  const folded = [...text]
    .map((letter) => plainLetters[letter] ?? letter)
    .join("")
    .normalize("NFD")
    .toLowerCase()
    .replace(/['`\u0300-\u036f]/g, "") // Apostrophes and accents do not split a word.
    .replace(/[^a-z0-9]+/g, " ");
  return ` ${folded}`;
}

// Returns the matching rows of the index of names. The player with that very ID comes first, then
// those in whose name or ID each search term begins a word, and then those who have it anywhere.
function findPlayers(names, searchText) {
  const fold = (text) => foldForSearch(text, names.plain);
  names.folded ??= names.players.map(([id, name]) => fold(`${name} ${id}`));
  const terms = fold(searchText).split(" ").filter(Boolean);
  const searchedId = lookUp(names.former, searchText) || searchText;

  function playersContaining(fragments) {
    if (!fragments.length) return [];
    return names.players.filter((_, index) =>
      fragments.every((fragment) => names.folded[index].includes(fragment)),
    );
  }

  const idMatches = names.players.filter(([id]) => id === searchedId);
  const wordStartMatches = playersContaining(terms.map((term) => ` ${term}`));
  const otherMatches = playersContaining(terms);
  return [...new Set([...idMatches, ...wordStartMatches, ...otherMatches])];
}

async function showSearchResults(searchBox) {
  const searchText = searchBox.value;
  const results = document.getElementById("found");
  if (!searchText.trim()) {
    results.replaceChildren();
    return;
  }
  const names = await loadData("names");
  // The reader may have typed more while the names were loading.
  if (searchText !== searchBox.value) return;

  const headers = [
    [words.name, false],
    ["ID", false],
    [words.club, false],
  ];
  const matches = findPlayers(names, searchText.trim());
  const rows = matches.map(([id, name, , club]) => [name, id, club, id]);
  results.replaceChildren(makeCard("", makeLongTable(headers, rows, 0, playerLink)));
}
