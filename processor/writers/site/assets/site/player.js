// A player's page, which assets/player/ draws.

async function loadPlayerRecord(id) {
  const recordsById = await loadData(`players/${shardNumber(id, about.shards)}`);
  return lookUp(recordsById, id);
}

// A player has several IDs in a month if two of its players have been merged since.
async function loadStatements(month, ids) {
  const period = monthToPeriod(month);

  async function loadOne(id) {
    const shard = shardNumber(id, about.months[period].shards);
    const statementsById = await loadData(`${period}/games-${shard}`);
    return statementsById[id];
  }

  return (await Promise.all(ids.map(loadOne))).flat();
}

async function renderPlayer(query) {
  let record = await loadPlayerRecord(query.get("id") || "");
  // The record of a former ID only points to the player's present one.
  if (record?.now) record = await loadPlayerRecord(record.now);
  if (!record?.name) return [makeEmptyNotice(words.no_player)];

  const { id } = record;
  const wantedPeriod = query.get("month");
  return playerPage(record, {
    words,
    latest: periodToMonth(latestPeriod()),
    playerLink,
    statements: loadStatements,
    opponents: () => loadData(`opponents/${shardNumber(id, about.shards)}`),
    wantedMonth: lookUp(about.months, wantedPeriod) && periodToMonth(wantedPeriod),
    monthLink: (month) => `${playerLink(id)}&month=${monthToPeriod(month)}`,
    eventLink: (month, key) => `${eventLink(month, key)}&${new URLSearchParams({ player: id })}`,
    listLink: (filters) => linkWith("list", {}, filters),
    calculatorLink: (type) => `#/calculator?${new URLSearchParams({ id, type })}`,
  });
}
