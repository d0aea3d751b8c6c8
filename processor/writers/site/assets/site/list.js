// The rating list.

const LIST_FILTERS = ["age", "sex", "club", "region", "activity"];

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
