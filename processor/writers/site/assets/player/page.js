// Draws a player's page, on the website and in the app. It computes no rating: the figures arrive
// ready from writers/site/careers.py and players.py.

// Returns the last list that had the player, from the [month, rating] pairs of their changes.
function lastListing(changes, latestMonth) {
  return ratingRuns(changes, latestMonth).flat().pop();
}

// Returns the sentences about the player's past in one rating type.
function describePast(type, record, { words, latest }) {
  const describe = (template, rating, month) =>
    fillTemplate(template, { rating, month: formatMonth(words, month) });
  const sentences = [];
  const listing = lastListing(record.ratings[type] ?? [], latest);
  if (listing && listing.month !== latest) {
    sentences.push(describe(words.last_listed, listing.rating, listing.month));
  }
  if (record.peaks[type]) {
    const [peak, month, earlierPeak] = record.peaks[type];
    sentences.push(describe(words.peak, peak, month));
    if (earlierPeak) sentences.push(fillTemplate(words.earlier_peak, { rating: earlierPeak }));
  }
  return sentences;
}

// Returns the line that says how the latest list moved the rating, or null if it did not.
function makeLatestChange(type, record, context) {
  const { words, latest } = context;
  const listing = ratingOnList(record.ratings[type] ?? [], latest);
  if (!listing.change) return null;
  const hasGames = record.played.some(([month]) => month === latest);
  const text = fillTemplate(words.change_on_list, { month: formatMonth(words, latest) });
  const when = hasGames ? makeMonthLink(latest, text, context) : text;
  return makeElement("div", { class: "latest-change" }, makeChangeFigure(listing), " ", when);
}

// Lists the player's places among the active players. Each leads to the list that it is on.
function makePlaces(type, places, { words, listLink }) {
  const items = places.map(([filters, rank, count]) => {
    const women = filters.sex && (filters.age?.startsWith("U") ? words.girls : words.women);
    const group = [filters.age, women, filters.club].filter(Boolean).join(" · ");
    const href = listLink({ type, ...filters });
    const link = makeElement("a", { href }, group || words.all_active);
    return makeElement("li", {}, link, " ", fillTemplate(words.place, { rank, count }));
  });
  return makeElement("ul", { class: "places" }, items);
}

// Makes the card that shows the player's present rating, rank and peak of one type.
function makeRatingCard(type, record, context) {
  const { words, calculatorLink } = context;
  // Without a standing they may have lost the rating, or have left the club and kept it.
  const standing = record.standing[type];
  const headline = standing ? standing.rating || words.unrated : words.not_listed;
  const rank = standing?.rank && makeElement("span", {}, fillTemplate(words.ranked, standing));
  const past = describePast(type, record, context);
  const link = standing && calculatorLink?.(type);
  return makeElement(
    "section",
    { class: "card standing" },
    makeElement("h2", {}, words.types[type]),
    makeElement("p", {}, makeElement("b", {}, headline), rank || null),
    makeLatestChange(type, record, context),
    standing?.places && makePlaces(type, standing.places, context),
    past.map((sentence) => makeElement("small", { class: "past" }, sentence)),
    standing?.says.map((sentence) => makeElement("small", {}, sentence)),
    link && makeElement("a", { href: link }, words.calculate),
  );
}

function makeRatingCards(record, context) {
  const { words, calculatorLink } = context;
  const types = Object.keys(words.types);
  const cards = types
    .filter((type) => record.standing[type] || record.ratings[type])
    .map((type) => makeRatingCard(type, record, context));
  if (cards.length) return cards;

  const playedType = types.find((type) => record.records[type]) ?? types[0];
  const link = calculatorLink?.(playedType);
  return makeElement(
    "section",
    { class: "card no-rating" },
    makeElement("p", {}, words.no_rating),
    link && makeElement("a", { href: link }, words.calculate),
  );
}

// Returns the elements of a player's page. The site and the app each supply a `context`:
//   words                   holds the texts in the reader's language;
//   latest                  is the month of the latest list;
//   playerLink(id)          returns the address of a player's page;
//   statements(month, ids)  loads the statements of the IDs that the player had in one month;
//   opponents()             loads the shard with the player's games, from career_games.py.
// These may be left out:
//   wantedMonth             is the month whose games the page opens at;
//   monthLink(month)        returns the address of this page at that month;
//   eventLink(month, id)    returns the address of an event's page, at this player's row;
//   listLink(filters)       returns the address of a filtered list, if the record has places;
//   calculatorLink(type)    returns the address of the calculator for this player.
function playerPage(record, context) {
  const elements = [
    makeElement("h1", {}, record.name),
    makeElement("p", { class: "facts" }, record.facts.join(" · ")),
    makeElement("div", { class: "standings" }, makeRatingCards(record, context)),
    makeGraph(record, context),
    makeRecordCard(record, context),
    makeOpponentsCard(record, context),
    ...makeMonthBoxes(record, context),
  ];
  return elements.filter(Boolean);
}
