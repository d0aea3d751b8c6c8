// A player's page, which assets/player/ draws.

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
