// The table of ranked players, on the lists and on the front page.

// Puts together a row of a month's list and its player's details. See writers/site/lists.py.
function listEntry(row, details) {
  const [id, overallRank, rating, change, games, isInactive, age, title] = row;
  const [name, sex, club, region] = details || ["", "", "", ""];
  const activity = isInactive ? "inactive" : "active";
  return { id, overallRank, rating, change, games, activity, age, title, name, sex, club, region };
}

// Gives each entry its rank among these, which are in order. Equal ratings share one: 1, 2, 2, 4.
function rankEntries(entries) {
  let rank = 0;
  return entries.map((entry, index) => {
    if (entry.rating !== entries[index - 1]?.rating) rank = index + 1;
    return { ...entry, rank };
  });
}

function makeShortHeader(sign, label) {
  return makeElement("abbr", { title: label, "aria-label": label }, sign);
}

// Where there is no room for the columns marked "roomy", their details go under the name.
function makeListedName(entry) {
  const inactiveMark = entry.activity === "inactive" && words.inactive;
  const details = [entry.age, entry.club, inactiveMark].filter(Boolean);
  return [
    entry.title && [makeElement("span", { class: "chess-title" }, entry.title), " "],
    makeElement("a", { href: playerLink(entry.id) }, entry.name || visibleId(entry.id) || "?"),
    inactiveMark && [" ", makeElement("small", { class: "roomy" }, inactiveMark)],
    makeElement("small", { class: "cramped" }, details.join(" · ")),
  ];
}

// Returns the columns that have anything to say of these entries.
function rankingColumns(entries) {
  const column = (label, style, content) => ({ label, style, content });
  const hasOwnRanks = entries.some((entry) => entry.rank !== entry.overallRank);
  const columns = [
    column(makeShortHeader("#", words.rank), "figure place", (entry) => entry.rank),
    column(words.name, "listed-name", makeListedName),
    column(words.age, "roomy", (entry) => entry.age),
    column(words.club, "roomy", (entry) => entry.club),
    column(words.rating, "figure listed-rating", (entry) => entry.rating),
    column(makeShortHeader("+/-", words.change), "figure", makeChangeFigure),
    column(words.games, "figure roomy", (entry) => entry.games || ""),
    column(words.overall_rank, "figure roomy", (entry) => hasOwnRanks && entry.overallRank),
  ];
  return columns.filter(({ content }) => entries.some(content));
}

function makeRankingTable(entries) {
  const columns = rankingColumns(entries);
  const headerCells = columns.map(({ label, style }) =>
    makeElement("th", { scope: "col", class: style }, label),
  );

  function makeRow(entry) {
    const makeCell = ({ style, content }) => makeElement("td", { class: style }, content(entry));
    return makeElement("tr", {}, columns.map(makeCell));
  }

  return makeElement(
    "table",
    { class: "ranking" },
    makeElement("thead", {}, makeElement("tr", {}, headerCells)),
    makeElement("tbody", {}, entries.map(makeRow)),
  );
}
