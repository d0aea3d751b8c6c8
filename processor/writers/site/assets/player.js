// A player's page, on the website and in the app. It lays out what it is given, and computes no rating.
"use strict";

// Text is only ever added as text.
function make(tag, attributes, ...children) {
  const isDrawn = ["svg", "g", "line", "text", "polyline", "circle", "title"].includes(tag);
  const element = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value || value === 0) element.setAttribute(name, value);
  element.append(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

function fill(words, details) {
  return words.replace(/\{(\w+)\}/g, (_, name) => details[name]);
}

// A month is year * 12 + month - 1.
function monthName(words, month) {
  return `${words.months[month % 12]} ${Math.floor(month / 12)}`;
}

// After its cells, a row may have a key, from which `link` makes the address for the cell at `linked`.
function table(heads, rows, linked, link) {
  const shown = [...heads.keys()].filter((at) => rows.some((row) => row[at] !== ""));
  const cell = (row, at) => {
    const key = row[heads.length];
    return make("td", { class: at === linked ? "named" : heads[at][1] && "figure", "data-head": heads[at][0] }, at === linked && key ? make("a", { href: link(key) }, row[at] || key) : row[at]);
  };
  return make("div", { class: "scroll", tabindex: "0" }, make("table", {},
    make("thead", {}, make("tr", {}, shown.map((at) => make("th", { scope: "col", class: heads[at][1] && "figure" }, heads[at][0])))),
    make("tbody", {}, rows.map((row) => make("tr", {}, shown.map((at) => cell(row, at)))))));
}

function sentences(all) {
  return make("ul", { class: "working" }, all.map((sentence) => make("li", {}, sentence)));
}

// The changes of one rating as unbroken runs of [month, rating].
function runs(changes, last) {
  const found = [[]];
  changes.forEach(([month, rating], at) => {
    const until = at + 1 < changes.length ? changes[at + 1][0] : last + 1;
    if (!rating) found.push([]);
    for (let own = month; rating && own < until; own++) found[found.length - 1].push([own, rating]);
  });
  return found.filter((run) => run.length);
}

function graph(ratings, last, words, width) {
  const lines = Object.entries(ratings).map(([type, changes]) => [type, runs(changes, last)]).filter(([, own]) => own.length);
  const points = lines.flatMap(([, own]) => own.flat());
  if (points.length < 2) return null;
  const [height, left, right, top, bottom] = [220, 44, 28, 12, 28];
  const first = Math.min(...points.map(([month]) => month));
  const [low, high] = [Math.min, Math.max].map((pick) => pick(...points.map(([, rating]) => rating)));
  const step = [10, 20, 50, 100, 200, 500].find((own) => high - low <= 4 * own) || 1000;
  const [floor, ceiling] = [Math.floor((low - 1) / step) * step, Math.ceil((high + 1) / step) * step];
  const x = (month) => left + 16 + ((month - first) / (last - first || 1)) * (width - left - right - 16);
  const y = (rating) => top + ((ceiling - rating) / (ceiling - floor)) * (height - top - bottom);
  const drawn = make("svg", { class: "graph", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": words.graph });
  for (let rating = floor; rating <= ceiling; rating += step) {
    drawn.append(make("line", { x1: left, x2: width, y1: y(rating), y2: y(rating) }),
      make("text", { x: left - 6, y: y(rating) + 4, "text-anchor": "end" }, rating));
  }
  for (let month = last; month >= first; month -= Math.ceil((last - first + 1) / Math.floor(width / 90))) {
    const label = `${words.months[month % 12].slice(0, 3)} ${Math.floor(month / 12)}`;
    drawn.append(make("text", { x: x(month), y: height - 6, "text-anchor": "middle" }, label));
  }
  for (const [type, own] of lines) {
    drawn.append(make("g", { class: type }, own.map((run) => [
      make("polyline", { points: run.map(([month, rating]) => `${x(month)},${y(rating)}`).join(" ") }),
      ...run.map(([month, rating]) => make("circle", { cx: x(month), cy: y(rating), r: 3 }, make("title", {}, `${monthName(words, month)}: ${rating}`))),
    ])));
  }
  const legend = make("p", { class: "legend" }, lines.map(([type]) => make("span", { class: type }, words.types[type])));
  return make("section", { class: "card" }, make("h2", {}, words.graph), drawn, legend);
}

function statement(own, month, { words, playerLink, eventLink }) {
  const title = (event) => (eventLink ? make("a", { href: eventLink(month, `${event.event}-${own.type}`) }, event.title) : event.title);
  return make("div", { class: "statement" },
    make("h3", {}, words.types[own.type]),
    own.events.map((event) => [make("h4", {}, title(event)), table(words.heads.games, event.rows, 1, playerLink)]),
    own.earlier.length ? [make("h4", {}, words.games_so_far), table(words.heads.earlier, own.earlier, 3, playerLink)] : null,
    sentences(own.sentences));
}

// `page` has the words, the latest month, the links, and `statements(month, id)`, which loads a month when it is opened.
function playerPage(record, page) {
  const { words } = page;
  const cards = Object.keys(words.types).filter((type) => record.standing[type]).map((type) => {
    const own = record.standing[type];
    return make("section", { class: "card standing" },
      make("h2", {}, words.types[type]),
      make("p", {}, make("b", {}, own.rating || words.unrated), own.rank ? make("span", {}, fill(words.ranked, own)) : null),
      own.says.map((sentence) => make("small", {}, sentence)));
  });
  const months = record.played.map(([month, id], at) => {
    const box = make("details", { class: "card" }, make("summary", {}, fill(words.list_of, { month: monthName(words, month) })));
    box.addEventListener("toggle", async () => box.append(...(await page.statements(month, id)).map((own) => statement(own, month, page))), { once: true });
    box.open = at === 0;
    return box;
  });
  return [
    make("h1", {}, record.name),
    make("p", { class: "facts" }, record.facts.join(" · ")),
    make("div", { class: "standings" }, cards.length ? cards : make("p", { class: "card" }, words.no_rating)),
    graph(record.ratings, page.latest, words, Math.min(Math.max(innerWidth - 70, 280), 1000)),
    make("h2", {}, words.games),
    ...(months.length ? months : [make("p", { class: "empty" }, words.no_games)]),
  ].filter(Boolean);
}
