// An event's page. Its figures come ready from writers/site/events.py.

// These name the cells of a row of the standings, in their order. The player's ID follows them.
const STANDINGS_CELLS = ["place", "name", "rating", "games", "points", "performance", "change"];
const FIRST_STANDINGS_COUNT = 200;
const PHONE_SCREEN = "(max-width: 40rem)";
const RESULT_CLASSES = { 1: "won", "+": "won", 0: "lost", "-": "lost" };

// The reader's choice holds from one event's page to the next.
let areEventDetailsShown = false;

// Returns the page of the event with a key such as "3-standard", or null. The number alone tells
// which event is meant, if a correction has changed its type.
async function loadEventPage(period, key) {
  const [number] = key.split("-");
  const otherKeys = Object.keys(words.types).map((type) => `${number}-${type}`);
  for (const candidate of [key, ...otherKeys]) {
    const shard = shardNumber(candidate, about.months[period].eventShards);
    const event = lookUp(await loadData(`${period}/events-${shard}`), candidate);
    if (event) return event;
  }
  return null;
}

function eventPlayers(event) {
  return event.rows.map((row, index) => ({
    ...Object.fromEntries(STANDINGS_CELLS.map((name, position) => [name, row[position]])),
    id: row[STANDINGS_CELLS.length],
    number: index + 1,
    results: event.met[index].map(([round, opponent, symbol]) => ({ round, opponent, symbol })),
  }));
}

// Says whether to give each opponent a column, as suits an all-play-all that came without rounds.
function suitsGrid(event, players) {
  const results = players.flatMap((player) => player.results);
  if (event.rounds.length || results.some((result) => !result.opponent)) return false;
  // On average, each has met at least half of the others.
  return 2 * results.length >= players.length * (players.length - 1);
}

// A column of results has a header, a label for narrow screens, and a test of what belongs in it.
function opponentColumns(players) {
  return players.map(({ number }) => ({
    header: number,
    label: fillTemplate(words.event_versus, { number }),
    holds: (result) => result.opponent === number,
    ownerNumber: number,
  }));
}

function roundColumns(event) {
  const columns = event.rounds.map((round) => ({
    header: round,
    label: fillTemplate(words.event_round, { round }),
    holds: (result) => result.round === round,
  }));
  if (event.met.some((results) => results.some(([round]) => !round))) {
    const label = words.event_results;
    columns.push({ header: label, label, holds: (result) => !result.round, isLoose: true });
  }
  return columns;
}

function makeEventResult({ opponent, symbol }, column, players) {
  const against = makeElement("small", {}, opponent ? `${opponent}:` : `${words.event_bye} `);
  const attributes = { class: RESULT_CLASSES[symbol], title: players[opponent - 1]?.name };
  return makeElement("span", attributes, !column.ownerNumber && against, symbol);
}

function makeResultsCell(player, column, players) {
  const results = player.results.filter(column.holds);
  const spans = results.map((result) => [makeEventResult(result, column, players), " "]);
  const isOwn = column.ownerNumber === player.number;
  const classes = ["results", column.isLoose && "loose", isOwn && "own"].filter(Boolean);
  return makeElement("td", { class: classes.join(" "), "data-head": column.label }, spans);
}

// Returns the columns before the results, each as [name, header], without the empty ones.
function standingsColumns(players) {
  const [place, ...others] = STANDINGS_CELLS.map((name, position) => {
    const [header] = words.heads.standings[position];
    return [name, header];
  });
  const isFilled = ([name]) => players.some((player) => player[name] !== "");
  return [place, ["number", words.event_number], ...others].filter(isFilled);
}

function makeStandingsCell(player, [name, header]) {
  const attributes = { class: `is-${name}`, "data-head": header };
  if (name === "place") return makeElement("th", { ...attributes, scope: "row" }, player.place);
  const isLinked = name === "name" && player.id;
  const link = isLinked && makeElement("a", { href: playerLink(player.id) }, player.name);
  return makeElement("td", attributes, link || player[name]);
}

// Makes a card that takes the first of its layouts in which the table fits the window.
function makeFittingCard(table) {
  const card = makeCard("", table);

  function chooseLayout() {
    const layouts = matchMedia(PHONE_SCREEN).matches ? ["stacked"] : ["roomy", "tight", "stacked"];
    for (const layout of layouts) {
      card.className = `card ${layout}`;
      if (card.scrollWidth <= card.clientWidth) break;
    }
  }

  chooseLayout();
  // The card's own size cannot be watched, since the layout changes it.
  const ruler = makeElement("div", { class: "window-ruler" });
  new ResizeObserver(chooseLayout).observe(ruler);
  return makeElement("div", { class: "crosstable" }, card, ruler);
}

// Returns the box that unfolds the rows on a phone. The style sheet does the rest.
function makeDetailsSwitch() {
  const box = makeElement("input", { type: "checkbox", id: "event-details" });
  box.checked = areEventDetailsShown;
  box.addEventListener("change", () => {
    areEventDetailsShown = box.checked;
  });
  return [box, makeElement("label", { for: box.id }, words.event_details)];
}

// `soughtPlayer` is the one from whose page the reader has come, if any.
function makeCrosstable(players, resultColumns, soughtPlayer) {
  const columns = standingsColumns(players);

  function makeHeader(name, header) {
    return makeElement("th", { scope: "col", class: name }, header);
  }

  function makeRow(player) {
    return makeElement(
      "tr",
      { class: player === soughtPlayer && "sought" },
      columns.map((column) => makeStandingsCell(player, column)),
      resultColumns.map((column) => makeResultsCell(player, column, players)),
    );
  }

  function drawRows(shownPlayers) {
    const headers = [
      ...columns.map(([name, header]) => makeHeader(`is-${name}`, header)),
      ...resultColumns.map((column) => makeHeader("results", column.header)),
    ];
    const head = makeElement("thead", {}, makeElement("tr", {}, headers));
    const body = makeElement("tbody", {}, shownPlayers.map(makeRow));
    return makeFittingCard(makeElement("table", {}, head, body));
  }

  const firstCount = Math.max(FIRST_STANDINGS_COUNT, soughtPlayer?.number ?? 0);
  const table = makeGrowingTable(players, drawRows, firstCount);
  if (soughtPlayer) scrollToWhenShown(table.querySelector(".sought"), { block: "center" });
  return table;
}

function hasResultMark(players, mark) {
  return players.some((player) => player.results.some((result) => result.symbol.includes(mark)));
}

function makeEventKey(players, isGrid) {
  const sentences = [
    isGrid ? words.event_grid_key : words.event_key,
    hasResultMark(players, "†") && words.event_left_out,
    hasResultMark(players, "*") && words.event_unfinished,
    words.event_ranking,
  ];
  const paragraphs = sentences.filter(Boolean).map((text) => makeElement("p", {}, text));
  return makeElement("div", { class: "event-key" }, paragraphs);
}

async function renderEvent(query) {
  // Another list's event of that number would be the wrong one, so a withdrawn list has none.
  const period = query.get("month") ?? latestPeriod();
  const isPublished = lookUp(about.months, period);
  const event = isPublished && (await loadEventPage(period, query.get("id") || ""));
  if (!event) {
    const showAll = makeElement("a", { href: "#/events" }, words.event_show_all);
    return [makeEmptyNotice(words.not_found), makeElement("p", {}, showAll)];
  }

  const players = eventPlayers(event);
  const isGrid = suitsGrid(event, players);
  const facts = [...event.facts, listTitle(period)].filter(Boolean);
  const notes = [...event.notes, hasResultMark(players, "*") && words.event_not_final];
  const resultColumns = isGrid ? opponentColumns(players) : roundColumns(event);
  const soughtPlayer = players.find(({ id }) => id && id === query.get("player"));
  return [
    ...makeHeading(event.name, period),
    makeElement("p", { class: "facts" }, facts.join(" · ")),
    makeElement("p", { class: "event-notes" }, notes.filter(Boolean).join(" ")),
    makeElement("p", { class: "event-key" }, words.event_ties),
    ...makeDetailsSwitch(),
    makeCrosstable(players, resultColumns, soughtPlayer),
    makeEventKey(players, isGrid),
  ];
}
