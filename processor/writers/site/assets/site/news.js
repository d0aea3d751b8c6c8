// The front page.

const FIRST_NEWS_ROW_COUNT = 5;

function makeMoreLink(href, text) {
  return makeElement("a", { class: "onward", href }, text);
}

function makeMonthFigures(news) {
  const figures = [
    [words.rated_players, news.playerCount],
    [words.events, news.events.length],
    [words.firsts, news.firsts.length + news.moreFirsts],
  ];
  // Under some rules nobody ever has a first rating to wait for.
  const items = figures.filter(([, count]) => count).map(([label, count]) =>
    makeElement("div", {}, makeElement("dt", {}, label), makeElement("dd", {}, formatCount(count))),
  );
  return makeElement("dl", { class: "month-figures" }, items);
}

// Makes a top list, with a link to the filtered list whose head it is.
function makeBoard({ name, filters, rows, details }, query) {
  const entries = rankEntries(rows.map((row, index) => listEntry(row, details[index])));
  const link = makeMoreLink(linkWith("list", query, filters), words.whole_list);
  const card = makeCard(fillTemplate(words[name], filters), makeRankingTable(entries), link);
  card.classList.add("board", name);
  return card;
}

function makeNewsCard(news, name, note) {
  if (!news[name].length) return null;
  const drawRows = (rows) => makeTable(words.heads[name], rows, 0, playerLink);
  const table = makeGrowingTable(news[name], drawRows, FIRST_NEWS_ROW_COUNT);
  return makeCard(words[name], table, note && makeElement("small", {}, note));
}

function makeMonthEventsCard(events, period) {
  if (!events.length) return null;
  const items = events.slice(0, FIRST_NEWS_ROW_COUNT).map((row) => {
    const [name, type, start] = row;
    const href = eventLink(periodToMonth(period), row[row.length - 1]);
    const facts = makeElement("small", {}, [type, start].filter(Boolean).join(" · "));
    return makeElement("li", {}, makeElement("a", { href }, name), facts);
  });
  const link = makeMoreLink(`#/events?month=${period}`, words.month_events);
  return makeCard(words.events, makeElement("ul", { class: "month-events" }, items), link);
}

function makeMonthNews(news, period) {
  const moreFirstsNote = fillTemplate(words.more_firsts, { count: formatCount(news.moreFirsts) });
  const cards = [
    makeNewsCard(news, "titles", words.titles_note),
    makeNewsCard(news, "gains"),
    makeNewsCard(news, "firsts", news.moreFirsts ? moreFirstsNote : null),
    makeMonthEventsCard(news.events, period),
  ];
  const hasNoRise = !news.gains.length && !news.firsts.length;
  return [
    makeElement("h2", { class: "divider" }, words.news),
    hasNoRise && makeEmptyNotice(words.no_news),
    makeElement("div", { class: "news-cards" }, cards),
  ];
}

async function renderNews(query) {
  const period = selectedPeriod(query);
  const news = await loadData(`${period}/news`);
  const boards = news.boards[selectedListType(query)] || [];
  const paragraphs = makeLinkedParagraphs(about.text);
  const welcome = makeElement(
    "div",
    { class: "welcome" },
    makeElement("div", {}, makeHeading(listTitle(period), period), makeMonthFigures(news)),
    paragraphs.length ? makeElement("div", { class: "about" }, paragraphs) : null,
  );
  return [
    welcome,
    makeListChooser("", query),
    makeElement("div", { class: "boards" }, boards.map((board) => makeBoard(board, query))),
    ...makeMonthNews(news, period).filter(Boolean),
  ];
}
