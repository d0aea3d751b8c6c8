// The list of events, and an event's page.

async function renderEvents(query) {
  const period = selectedPeriod(query);
  const { events } = await loadData(`${period}/news`);
  const linkToEvent = (id) => eventLink(periodToMonth(period), id);
  const content = events.length
    ? makeLongTable(words.heads.events, events, 0, linkToEvent)
    : makeEmptyNotice(words.no_events);
  return [
    ...makeHeading(words.events, period),
    makeFilterBar(makeMonthSelect("events", query)),
    makeCard("", content),
  ];
}

// Returns a player's games, each with its round and a text such as "12:½" for opponent and result.
// A game without a round is numbered by its place among that player's games.
function crosstableGames(games) {
  return games.map(([round, opponentNumber, result], index) => ({
    round: round || String(index + 1),
    text: `${opponentNumber || "–"}:${result}`,
  }));
}

function roundCell(games, round) {
  const gamesInRound = games.filter((game) => game.round === round);
  return gamesInRound.map((game) => game.text).join(" ");
}

function makeCrosstable(event) {
  const gamesByRow = event.met.map(crosstableGames);
  const rounds = [...new Set(gamesByRow.flat().map((game) => game.round))];
  rounds.sort(new Intl.Collator("en", { numeric: true }).compare);

  const headers = [["", true], ...words.heads.results, ...rounds.map((round) => [round, true])];
  const nameColumn = 1;
  const rows = event.rows.map((row, index) => {
    const resultCells = row.slice(0, -1);
    const playerId = row[row.length - 1];
    const roundCells = rounds.map((round) => roundCell(gamesByRow[index], round));
    return [index + 1, ...resultCells, ...roundCells, playerId];
  });
  return makeLongTable(headers, rows, nameColumn, playerLink);
}

async function renderEvent(query) {
  const period = selectedPeriod(query);
  const id = query.get("id") || "";
  const shard = shardNumber(id, about.months[period].eventShards);
  const eventsById = await loadData(`${period}/events-${shard}`);
  const event = lookUp(eventsById, id);
  if (!event) return [makeEmptyNotice(words.not_found)];

  const facts = [...event.facts, listTitle(period)].filter(Boolean);
  return [
    ...makeHeading(event.name, period),
    makeElement("p", { class: "facts" }, facts.join(" · ")),
    makeCard("", makeCrosstable(event), makeElement("small", {}, words.event_key)),
  ];
}
