// The front page.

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
