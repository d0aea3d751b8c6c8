// Draws a player's page, on the website and in the app. It computes no rating: the figures arrive
// ready from writers/site/players.py.

// These say which column holds the opponent's name, in each of the two tables of games.
const GAMES_OPPONENT_COLUMN = 1;
const EARLIER_GAMES_OPPONENT_COLUMN = 3;

// Lays out a player's games and working for one month and one rating type.
function makeStatement(statement, month, { words, playerLink, eventLink }) {
  const section = makeElement("div", { class: "statement" });
  section.append(makeElement("h3", {}, words.types[statement.type]));
  for (const { event: eventId, title, rows } of statement.events) {
    const heading = eventLink
      ? makeElement("a", { href: eventLink(month, `${eventId}-${statement.type}`) }, title)
      : title;
    section.append(
      makeElement("h4", {}, heading),
      makeTable(words.heads.games, rows, GAMES_OPPONENT_COLUMN, playerLink),
    );
  }
  if (statement.earlier.length) {
    section.append(
      makeElement("h4", {}, words.games_so_far),
      makeTable(words.heads.earlier, statement.earlier, EARLIER_GAMES_OPPONENT_COLUMN, playerLink),
    );
  }
  section.append(makeSentenceList(statement.sentences));
  return section;
}

// Makes the card that shows the player's present rating and rank of one type.
function makeRatingCard(type, summary, words) {
  const rating = makeElement("b", {}, summary.rating || words.unrated);
  const rank = summary.rank ? makeElement("span", {}, fillTemplate(words.ranked, summary)) : null;
  return makeElement(
    "section",
    { class: "card standing" },
    makeElement("h2", {}, words.types[type]),
    makeElement("p", {}, rating, rank),
    summary.says.map((sentence) => makeElement("small", {}, sentence)),
  );
}

// Makes a closed box for one month, which loads its statements when it is first opened.
function makeMonthBox(month, playerId, context) {
  const { words } = context;
  const title = fillTemplate(words.list_of, { month: formatMonth(words, month) });
  const box = makeElement("details", { class: "card" }, makeElement("summary", {}, title));

  async function showStatements() {
    const statements = await context.statements(month, playerId);
    box.append(...statements.map((statement) => makeStatement(statement, month, context)));
  }

  box.addEventListener("toggle", showStatements, { once: true });
  return box;
}

// Returns the elements of a player's page. The site and the app each supply a `context`:
//   words                  holds the texts in the reader's language;
//   latest                 is the month of the latest list;
//   playerLink(id)         returns the address of a player's page;
//   eventLink(month, id)   returns the address of an event's page, and may be left out;
//   statements(month, id)  loads a player's statements for one month.
function playerPage(record, context) {
  const { words } = context;
  const ratingCards = Object.keys(words.types)
    .filter((type) => record.standing[type])
    .map((type) => makeRatingCard(type, record.standing[type], words));
  if (!ratingCards.length) {
    ratingCards.push(makeElement("p", { class: "card" }, words.no_rating));
  }

  const elements = [
    makeElement("h1", {}, record.name),
    makeElement("p", { class: "facts" }, record.facts.join(" · ")),
    makeElement("div", { class: "standings" }, ratingCards),
  ];
  const graph = makeGraph(record.ratings, context.latest, words);
  if (graph) elements.push(graph);

  elements.push(makeElement("h2", {}, words.games));
  const monthBoxes = record.played.map(([month, id]) => makeMonthBox(month, id, context));
  if (monthBoxes.length) {
    monthBoxes[0].open = true;
    elements.push(...monthBoxes);
  } else {
    elements.push(makeElement("p", { class: "empty" }, words.no_games));
  }
  return elements;
}
