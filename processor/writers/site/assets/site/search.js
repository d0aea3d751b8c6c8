// Finds players by name or ID, in the index that writers/site/search.py makes.

// A shorter word is one letter from too many others.
const SHORTEST_MISSPELT_WORD = 4;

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
    const club = shard.clubs[shard.clubNumbers[index]];
    const player = { id, name: name || visibleId(id), club, rating: shard.ratings[index] || "" };
    return { player, text: ` ${searchWords(`${name} ${visibleId(id)}`, plainLetters).join(" ")} ` };
  });
}

// Says whether one letter more, fewer or other, or two changing places, makes the words the same.
function differByOneSlip(first, second) {
  let same = 0;
  while (same < first.length && first[same] === second[same]) same++;
  const [rest, otherRest] = [first.slice(same), second.slice(same)];
  const swapped = `${rest[1]}${rest[0]}${rest.slice(2)}`;
  return (
    rest.slice(1) === otherRest.slice(1) ||
    [rest.slice(1), swapped].includes(otherRest) ||
    rest === otherRest.slice(1)
  );
}

// Returns the players who have the most of the terms, or of words that are one slip from them.
function findNearPlayers(entries, terms) {
  const isNear = (term, word) =>
    term === word ||
    (term.length >= SHORTEST_MISSPELT_WORD && !/\d/.test(term) && differByOneSlip(term, word));
  const counts = entries.map(({ text }) => {
    const entryWords = text.trim().split(" ");
    return terms.filter((term) => entryWords.some((word) => isNear(term, word))).length;
  });
  const most = counts.reduce((first, second) => Math.max(first, second), 1);
  return entries.filter((_, index) => counts[index] === most).map((entry) => entry.player);
}

// Returns the matching players, and whether there may be more who need a longer text to be found.
// The player with that very ID comes first, then those who have each term as a word, and then those
// in whom each begins a word. If there are none, the nearest are given, with `isNear`.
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
  const isNear = !entries.size && source.isComplete;
  const players = isNear
    ? findNearPlayers(shard.entries, terms)
    : [...entries].map((entry) => entry.player);
  return { players, isNear, isComplete: source.isComplete, ratingType: directory.type };
}
