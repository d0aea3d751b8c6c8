// Finds players by name or ID, in the index that writers/site/search.py makes.

// An ID of this form stands in for a private one. It serves links, and is never shown.
const STAND_IN_PATTERN = /^P\d{10}$/;

function shownId(id) {
  return STAND_IN_PATTERN.test(id) ? "" : id;
}

// Returns a text's words in lower-case ASCII: "Açık Kupa" gives "acik" and "kupa".
// `plainLetters` has the ASCII spelling of the other letters in the names.
function searchWords(text, plainLetters) {
  return [...text]
    .map((letter) => plainLetters[letter] ?? letter)
    .join("")
    .normalize("NFD")
    .toLowerCase()
    .replace(/['`\u0300-\u036f]/g, "") // Apostrophes and accents do not split a word.
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
}

// Returns the file to look for a term in, or null if the term is too broad for any. The file is
// complete if it has everyone with a word that begins so.
function searchSourceOf(term, { starts, broad }) {
  const isBroad = hasKey(broad, term);
  const shard = isBroad ? broad[term] : starts.filter((start) => start <= term).length - 1;
  return shard === null ? null : { name: `search/${shard}`, isComplete: !isBroad };
}

// Any one term leads to the players who match them all, so a file that is here already will do. A
// longer term is less likely to be half typed.
function chooseSearchSource(terms, directory) {
  const cost = ({ name, isComplete }) => (isComplete ? 0 : 2) + (isDataRequested(name) ? 0 : 1);
  const longestFirst = [...terms].sort((first, second) => second.length - first.length);
  const sources = longestFirst.map((term) => searchSourceOf(term, directory));
  return sources.filter(Boolean).sort((first, second) => cost(first) - cost(second))[0];
}

function searchEntries(shard, plainLetters) {
  return shard.ids.map((id, index) => {
    const name = shard.names[index];
    const player = { id, name: name || shownId(id), club: shard.clubs[shard.clubNumbers[index]] };
    return { player, text: ` ${searchWords(`${name} ${shownId(id)}`, plainLetters).join(" ")} ` };
  });
}

// Returns the matching players, and whether there may be more who need a longer text to be found.
// The player with that very ID comes first, then those who have each term as a word, and then those
// in whom each begins a word.
async function findPlayers(text) {
  const directory = await loadData("search/directory");
  const terms = searchWords(text, directory.plain);
  const source = chooseSearchSource(terms, directory);
  if (!source) return { players: [], isComplete: !terms.length };
  const shard = await loadData(source.name);
  shard.entries = shard.entries || searchEntries(shard, directory.plain);

  function entriesWith(before, after) {
    const fragments = terms.map((term) => `${before}${term}${after}`);
    return shard.entries.filter((entry) => fragments.every((part) => entry.text.includes(part)));
  }

  const soughtId = lookUp(shard.former, text.trim()) || text.trim();
  const entries = new Set([
    ...shard.entries.filter((entry) => entry.player.id === soughtId),
    ...entriesWith(" ", " "),
    ...entriesWith(" ", ""),
    // The middle of a word can be searched only if everyone is in the one file.
    ...(directory.starts.length === 1 ? entriesWith("", "") : []),
  ]);
  return { players: [...entries].map((entry) => entry.player), isComplete: source.isComplete };
}

// Returns the players whom a name or an ID may mean, the likeliest first, as {id, name, club}.
async function searchPlayers(text) {
  return (await findPlayers(text)).players;
}
