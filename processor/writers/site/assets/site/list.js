// The rating list and its filters.

// These are the filters, each with its value when the address does not have it. Blank is "All".
const LIST_FILTER_DEFAULTS = { age: "", sex: "", club: "", region: "", activity: "active" };

async function loadListRows(period, type) {
  if (!type) return [];
  if (about.months[period].hasOneListFile) return (await loadData(`${period}/lists`))[type];
  return loadData(`${period}/${type}`);
}

// Returns the players on one list, with their details from the file of names.
async function loadListedPlayers(period, type) {
  const [rows, names] = await Promise.all([loadListRows(period, type), loadData("names")]);
  names.byId = names.byId || new Map(names.players.map(([id, ...details]) => [id, details]));
  return rows.map((row) => {
    const [id] = row;
    return listEntry(row, names.byId.get(lookUp(names.former, id) || id));
  });
}

// Returns [filter, value] for every filter. Both the rows and the drop-downs are made from these.
function listFiltersInForce(query) {
  const defaults = Object.entries(LIST_FILTER_DEFAULTS);
  return defaults.map(([filter, value]) => [filter, query.get(filter) ?? value]);
}

function passesListFilter(entry, filter, value) {
  if (!value) return true;
  if (filter === "age") return Boolean(lookUp(about.ageFilters, value)?.includes(entry.age));
  return entry[filter] === value;
}

// Returns the values of a filter that let anyone on the list through.
function listFilterChoices(filter, entries) {
  if (filter === "age") {
    const isUseful = (value) => entries.some((entry) => passesListFilter(entry, filter, value));
    return Object.keys(about.ageFilters).filter(isUseful);
  }
  const values = new Set(entries.map((entry) => entry[filter]).filter(Boolean));
  return [...values].sort(new Intl.Collator(document.documentElement.lang).compare);
}

function filterOptionLabel(filter, value) {
  const labelsByFilter = {
    sex: { F: words.women, M: words.men },
    activity: { active: words.active, inactive: words.inactive },
  };
  return lookUp(labelsByFilter[filter] || {}, value) || value;
}

// Makes a filter's drop-down, or returns null if there is nothing to choose. The value in force is
// always offered, even if this list has nobody with it.
function makeFilterSelect(filter, entries, query) {
  const values = new Set([...listFilterChoices(filter, entries), query.get(filter)]);
  values.delete("");
  if (!values.size) return null;
  const options = [...values].map((value) => [value, filterOptionLabel(filter, value)]);
  return makeSelect("list", query, filter, [["", words.all], ...options]);
}

async function renderList(addressQuery) {
  const period = selectedPeriod(addressQuery);
  const type = selectedListType(addressQuery);
  const entries = await loadListedPlayers(period, type);
  const filters = listFiltersInForce(addressQuery);
  const query = new URLSearchParams(addressQuery);
  for (const [filter, value] of filters) query.set(filter, value);

  const passesAll = (entry) => filters.every((filter) => passesListFilter(entry, ...filter));
  const shownEntries = rankEntries(entries.filter(passesAll));
  const counts = { count: formatCount(shownEntries.length), total: formatCount(entries.length) };
  const noFilters = Object.fromEntries(filters.map(([filter]) => [filter, ""]));
  const showAllLink = linkWith("list", query, noFilters);
  const summary = makeElement(
    "p",
    { class: "list-summary" },
    makeElement("span", {}, fillTemplate(words.players_shown, counts)),
    shownEntries.length < entries.length && makeElement("a", { href: showAllLink }, words.show_all),
  );
  const table = shownEntries.length
    ? makeGrowingTable(shownEntries, makeRankingTable)
    : makeEmptyNotice(words.nobody);
  return [
    ...makeHeading(listTitle(period), period),
    makeListChooser("list", query),
    makeFilterBar(filters.map(([filter]) => makeFilterSelect(filter, entries, query))),
    makeCard("", summary, table),
  ];
}
