// Draws a player's games, in a box for each month that loads them when it is opened.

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

function monthBoxId(month) {
  return `games-${month}`;
}

// Makes a link that opens one month's games.
function makeMonthLink(month, text, context) {
  const href = context.monthLink ? context.monthLink(month) : `#${monthBoxId(month)}`;
  const link = makeElement("a", { href }, text);
  link.addEventListener("click", () => {
    // The site makes the page again for a new address, but not for the one that it is at.
    if (context.monthLink && link.href !== location.href) return;
    const box = document.getElementById(monthBoxId(month));
    box.open = true;
    box.scrollIntoView();
  });
  return link;
}

// Returns the ratings that a list gave or changed, to be seen while its box is closed.
function makeMonthOutcomes(month, record, words) {
  const types = Object.keys(words.types);
  const changedTypes = types.filter((type) =>
    record.ratings[type]?.some(([changeMonth, rating]) => changeMonth === month && rating),
  );
  return changedTypes.map((type) => {
    const listing = ratingOnList(record.ratings[type], month);
    const text = `${words.types[type]} ${listing.rating} `;
    return makeElement("small", {}, text, makeChangeFigure(listing));
  });
}

// Makes the box for one month. `ids` are those that the player had then.
function makeMonthBox(month, ids, record, context) {
  const { words } = context;
  const title = fillTemplate(words.list_of, { month: formatMonth(words, month) });
  const outcomes = makeMonthOutcomes(month, record, words);
  const content = makeElement("div", {});
  const box = makeElement(
    "details",
    { class: "card month", id: monthBoxId(month) },
    makeElement("summary", {}, makeElement("span", {}, title), outcomes),
    content,
  );

  async function makeContent() {
    const statements = await context.statements(month, ids);
    const elements = statements.map((statement) => makeStatement(statement, month, context));
    if (context.monthLink) {
      const link = makeMonthLink(month, words.month_link, context);
      elements.push(makeElement("p", { class: "month-link" }, link));
    }
    return elements;
  }

  async function showContent() {
    await loadGamesInto(content, makeContent, words);
    // Until the games are there, the page may be too short to bring the box to the top.
    if (month === context.wantedMonth) scrollToWhenShown(box);
  }

  box.addEventListener("toggle", showContent, { once: true });
  return box;
}

// The page is put in place only after it has been made. A reader who has scrolled by then, or has
// come back to their place, is left there.
function scrollToWhenShown(element, options) {
  requestAnimationFrame(() => {
    if (!scrollY) element.scrollIntoView(options);
  });
}

// Returns the heading and the boxes of all the months. The wanted one is open, or else the latest.
function makeMonthBoxes(record, context) {
  const { words, wantedMonth } = context;
  const heading = makeElement("h2", {}, words.games);
  if (!record.played.length) return [heading, makeElement("p", { class: "empty" }, words.no_games)];

  const boxes = record.played.map(([month, ...ids]) =>
    makeMonthBox(month, ids.length ? ids : [record.id], record, context),
  );
  const wantedIndex = record.played.findIndex(([month]) => month === wantedMonth);
  boxes[Math.max(wantedIndex, 0)].open = true;
  if (!wantedMonth || wantedIndex >= 0) return [heading, ...boxes];

  const text = fillTemplate(words.no_games_in_month, { month: formatMonth(words, wantedMonth) });
  scrollToWhenShown(heading);
  return [heading, makeElement("p", { class: "empty" }, text), ...boxes];
}
