// Draws a player's record by colour, and their best wins. A tally is [wins, draws, losses].

// These are the keys of the colours' words, in the order of writers/site/career_games.py.
const COLOUR_WORDS = ["as_white", "as_black", "colour_unknown"];

function countGames([wins, draws, losses]) {
  return wins + draws + losses;
}

function addTallies(first, second) {
  return first.map((count, index) => count + second[index]);
}

// Makes a table from pairs of a label and a tally, without those that have no games.
function makeTallyTable(firstHeader, labelledTallies, words) {
  const figures = [words.games, words.won, words.drawn, words.lost, words.percentage];
  const headers = [[firstHeader, false], ...figures.map((label) => [label, true])];
  const rows = labelledTallies
    .filter(([, tally]) => countGames(tally))
    .map(([label, tally]) => {
      const [wins, draws] = tally;
      const number = Math.round((100 * wins + 50 * draws) / countGames(tally));
      return [label, countGames(tally), ...tally, fillTemplate(words.percent, { number })];
    });
  return makeElement("div", { class: "tally" }, makeTable(headers, rows));
}

function makeColourTable(tallies, words) {
  const rows = tallies.map((tally, colour) => [words[COLOUR_WORDS[colour]], tally]);
  return makeTallyTable(words.colour, [...rows, [words.total, tallies.reduce(addTallies)]], words);
}

function makeBestWins(wins, context) {
  const { words, playerLink } = context;
  const headers = [[words.opponent, false], [words.beaten_rating, true], [words.on_list, true]];
  const rows = wins.map(([name, id, rating, month]) => {
    const monthLink = makeMonthLink(month, formatShortMonth(words, month), context);
    return [name, rating, monthLink, id];
  });
  return makeElement(
    "div",
    { class: "best-wins" },
    makeElement("h3", {}, words.best_wins),
    makeTable(headers, rows, 0, playerLink),
  );
}

function makeRecordOfType({ tally, wins, unnamed }, context) {
  const { words } = context;
  const colours = makeElement(
    "div",
    {},
    makeColourTable(tally, words),
    makeElement("small", {}, words.record_note),
    unnamed && makeElement("small", {}, fillTemplate(words.unnamed_games, { count: unnamed })),
  );
  return wins.length ? [colours, makeBestWins(wins, context)] : [colours];
}

// Returns the card with a button for each rating type, or null if the player has no games.
function makeRecordCard(record, context) {
  const { words } = context;
  const types = Object.keys(words.types).filter((type) => record.records[type]);
  if (!types.length) return null;

  const content = makeElement("div", { class: "record-parts" });
  const buttons = types.map((type) => makeSmallButton(words.types[type], () => showType(type)));

  function showType(type) {
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", types[index] === type));
    content.replaceChildren(...makeRecordOfType(record.records[type], context));
  }

  showType(types[0]);
  return makeElement(
    "section",
    { class: "card record" },
    makeElement("h2", {}, words.record),
    makeElement("div", { class: "record-types" }, buttons),
    content,
  );
}
