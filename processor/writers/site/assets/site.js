// Shows the website's pages, each chosen by what follows # in the address. The figures come ready
// from the scripts in data/, and player.js supplies the functions that make elements and tables.
"use strict";

const FIRST_ROW_COUNT = 100;
const MORE_ROW_COUNT = 500;
const CRC32_POLYNOMIAL = 0xedb88320;
const LIST_FILTERS = ["age", "sex", "club", "region", "activity"];

// These hold data/about.js, which describes the site, and its texts. They are set by start().
let about;
let words;

// Loading data

const dataPromisesByName = new Map();
const resolversByName = new Map();

// Each script in data/ calls this function with its name and its content.
function received(name, data) {
  const resolve = resolversByName.get(name);
  resolve(data);
}

// Returns a promise of a data file's content. A file is loaded once, or again after a failure.
function loadData(name) {
  if (!dataPromisesByName.has(name)) {
    dataPromisesByName.set(name, addDataScript(name));
  }
  return dataPromisesByName.get(name);
}

function addDataScript(name) {
  return new Promise((resolve, reject) => {
    resolversByName.set(name, resolve);
    // The files keep their names from list to list, so the address carries a version that stops
    // the browser from taking an old file from its cache.
    const version = about ? about.edition : Date.now();
    const script = makeElement("script", { src: `data/${name}.js?${version}` });
    script.onerror = () => {
      dataPromisesByName.delete(name);
      reject(new Error(`Could not load data/${name}.js`));
    };
    document.head.append(script);
  });
}

// Returns the number of the file that holds an ID. This is CRC-32, as in writers/site/data.py.
function shardNumber(id, shardCount) {
  let checksum = ~0;
  for (const byte of new TextEncoder().encode(id)) {
    checksum ^= byte;
    for (let bit = 0; bit < 8; bit++) {
      checksum = (checksum >>> 1) ^ (checksum & 1 ? CRC32_POLYNOMIAL : 0);
    }
  }
  return (~checksum >>> 0) % shardCount;
}

// Returns an object's value for a key, or null. A key may come from the address or the search box,
// so inherited properties such as "constructor" must not count.
function lookUp(object, key) {
  return Object.hasOwn(object, key) ? object[key] : null;
}

// Months and links. A period is a month written as text, such as "2026-01".

function monthToPeriod(month) {
  const monthOfYear = String((month % 12) + 1).padStart(2, "0");
  return `${Math.floor(month / 12)}-${monthOfYear}`;
}

function periodToMonth(period) {
  const [year, monthOfYear] = period.split("-").map(Number);
  return year * 12 + monthOfYear - 1;
}

function formatPeriod(period) {
  return formatMonth(words, periodToMonth(period));
}

function listTitle(period) {
  return fillTemplate(words.list_of, { month: formatPeriod(period) });
}

function periodsNewestFirst() {
  return Object.keys(about.months).sort().reverse();
}

function latestPeriod() {
  return periodsNewestFirst()[0];
}

// Returns the period that the address asks for if it is published, and otherwise the latest.
function selectedPeriod(query) {
  const period = query.get("month");
  return lookUp(about.months, period) ? period : latestPeriod();
}

function playerLink(id) {
  return `#/player?${new URLSearchParams({ id })}`;
}

function eventLink(month, id) {
  return `#/event?${new URLSearchParams({ month: monthToPeriod(month), id })}`;
}

// Parts that several pages share

function makeCard(title, ...children) {
  const heading = title && makeElement("h2", {}, title);
  return makeElement("section", { class: "card" }, heading, ...children);
}

function makeEmptyNotice(text) {
  return makeElement("p", { class: "empty" }, text);
}

// Returns the page's heading, followed by a notice if the period's list has been revised.
function makeHeading(title, period) {
  const elements = [makeElement("h1", {}, title)];
  if (about.months[period].revised) {
    elements.push(makeElement("p", { class: "revised" }, words.revised));
  }
  return elements;
}

function makeFilterBar(...selects) {
  return makeElement("div", { class: "filters" }, ...selects);
}

// Makes a drop-down that sets the parameter `name` in the address. Each option is [value, text].
function makeSelect(route, query, name, options) {
  const select = makeElement("select", { name });
  for (const [value, text] of options) {
    const option = makeElement("option", { selected: value === query.get(name) }, text);
    // The value is set apart, since makeElement would leave out an empty one.
    option.value = value;
    select.append(option);
  }
  select.addEventListener("change", () => {
    query.set(name, select.value);
    location.hash = `#/${route}?${query}`;
  });
  return makeElement("label", {}, words[name], select);
}

function makeMonthSelect(route, query) {
  const options = periodsNewestFirst().map((period) => [period, formatPeriod(period)]);
  return makeSelect(route, query, "month", options);
}

// Makes a table of the first rows, with a button that shows more. It takes what makeTable takes.
function makeLongTable(headers, rows, linkColumn, linkTo) {
  if (!rows.length) return makeEmptyNotice(words.nobody);
  const container = makeElement("div", {});

  function showRows(count) {
    container.replaceChildren(makeTable(headers, rows.slice(0, count), linkColumn, linkTo));
    if (count < rows.length) {
      const label = fillTemplate(words.more, { count: rows.length - count });
      const button = makeElement("button", {}, label);
      button.addEventListener("click", () => showRows(count + MORE_ROW_COUNT));
      container.append(button);
    }
  }

  showRows(FIRST_ROW_COUNT);
  return container;
}

// The news

async function renderNews(query) {
  const period = selectedPeriod(query);
  const news = await loadData(`${period}/news`);
  const elements = makeHeading(listTitle(period), period);
  elements.push(makeFilterBar(makeMonthSelect("", query)));

  function addSection(name, note) {
    if (!news[name].length) return;
    const table = makeTable(words.heads[name], news[name], 0, playerLink);
    elements.push(makeCard(words[name], table, note && makeElement("small", {}, note)));
  }

  const moreFirstsNote = fillTemplate(words.more_firsts, { count: news.moreFirsts });
  addSection("titles", words.titles_note);
  addSection("gains");
  addSection("firsts", news.moreFirsts ? moreFirstsNote : null);
  if (!news.gains.length && !news.firsts.length) {
    elements.push(makeEmptyNotice(words.no_news));
  }
  return elements;
}

// The rating list

// Returns the players on one list, with their details from the index of names.
async function loadListedPlayers(period, type) {
  const [rows, names] = await Promise.all([
    type ? loadData(`${period}/${type}`) : [],
    loadData("names"),
  ]);
  names.byId ??= new Map(names.players.map(([id, ...details]) => [id, details]));
  return rows.map(([id, rank, rating, change, games, isInactive, age]) => {
    const currentId = lookUp(names.former, id) || id;
    const [name, sex, club, region] = names.byId.get(currentId) || [id, "", "", ""];
    const activity = isInactive ? "inactive" : "active";
    return { id, rank, rating, change, games, age, name, sex, club, region, activity };
  });
}

// Tells whether one age group lies within another: U12 takes in U10, and 50+ takes in 65+.
function isWithinAgeGroup(playerGroup, selectedGroup) {
  const isJuniorGroup = selectedGroup.startsWith("U");
  if (!playerGroup || playerGroup.startsWith("U") !== isJuniorGroup) return false;
  const ageLimit = (group) => Number(group.replace(/\D/g, ""));
  if (isJuniorGroup) return ageLimit(playerGroup) <= ageLimit(selectedGroup);
  return ageLimit(playerGroup) >= ageLimit(selectedGroup);
}

function matchesFilters(entry, query) {
  return LIST_FILTERS.every((filter) => {
    const selection = query.get(filter);
    if (!selection) return true;
    if (filter === "age") return isWithinAgeGroup(entry.age, selection);
    return entry[filter] === selection;
  });
}

function filterOptionLabel(filter, value) {
  if (filter === "club" || filter === "region") return value;
  const labels = { F: words.women, M: words.men, active: words.active, inactive: words.inactive };
  return labels[value] || value;
}

// Makes a filter's drop-down from the values on the list, or returns null if there are none.
function makeFilterSelect(filter, entries, query) {
  const values = [...new Set(entries.map((entry) => entry[filter]).filter(Boolean))];
  if (!values.length) return null;
  values.sort(new Intl.Collator(document.documentElement.lang, { numeric: true }).compare);
  const options = values.map((value) => [value, filterOptionLabel(filter, value)]);
  return makeSelect("list", query, filter, [["", words.all], ...options]);
}

function listRow({ id, rank, name, rating, change, games, club }) {
  const signedChange = games && change > 0 ? `+${change}` : change;
  return [rank, name, rating, signedChange || "", games || "", club, id];
}

async function renderList(query) {
  const period = selectedPeriod(query);
  const { types } = about.months[period];
  const selectedType = types.includes(query.get("type")) ? query.get("type") : types[0];
  const entries = await loadListedPlayers(period, selectedType);

  const filterBar = makeFilterBar(
    makeSelect("list", query, "type", types.map((type) => [type, words.types[type]])),
    makeMonthSelect("list", query),
    LIST_FILTERS.map((filter) => makeFilterSelect(filter, entries, query)),
  );
  const headers = [
    [words.rank, true],
    [words.name, false],
    [words.rating, true],
    [words.change, true],
    [words.games, true],
    [words.club, false],
  ];
  const nameColumn = 1;
  const rows = entries.filter((entry) => matchesFilters(entry, query)).map(listRow);
  const table = makeLongTable(headers, rows, nameColumn, playerLink);
  return [...makeHeading(listTitle(period), period), filterBar, makeCard("", table)];
}

// Events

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

// A player

async function loadPlayerRecord(id) {
  const recordsById = await loadData(`players/${shardNumber(id, about.shards)}`);
  return lookUp(recordsById, id);
}

async function loadStatements(month, id) {
  const period = monthToPeriod(month);
  const shard = shardNumber(id, about.months[period].shards);
  const statementsById = await loadData(`${period}/games-${shard}`);
  return statementsById[id];
}

async function renderPlayer(query) {
  let record = await loadPlayerRecord(query.get("id") || "");
  // The record of a former ID only points to the player's present one.
  if (record?.now) record = await loadPlayerRecord(record.now);
  if (!record?.name) return [makeEmptyNotice(words.no_player)];
  return playerPage(record, {
    words,
    latest: periodToMonth(latestPeriod()),
    playerLink,
    eventLink,
    statements: loadStatements,
  });
}

// The rules

async function renderRules() {
  const cards = about.rules.map(([title, lines]) => makeCard(title, makeSentenceList(lines)));
  return [makeElement("h1", {}, words.rules), ...cards];
}

// The search box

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

// Choosing the page

// Each of these takes the address's query, and returns a promise of the page's elements.
const RENDERERS_BY_ROUTE = {
  list: renderList,
  events: renderEvents,
  event: renderEvent,
  player: renderPlayer,
  rules: renderRules,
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

start();
