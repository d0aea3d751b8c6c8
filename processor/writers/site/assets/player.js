// Draws a player's page, on the website and in the app. It computes no rating: the figures arrive
// ready from writers/site/players.py. A month is the number year * 12 + month - 1 throughout.
"use strict";

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const SVG_TAGS = ["svg", "g", "line", "text", "polyline", "circle", "title"];

// These say which column holds the opponent's name, in each of the two tables of games.
const GAMES_OPPONENT_COLUMN = 1;
const EARLIER_GAMES_OPPONENT_COLUMN = 3;

// The graph's measures are in pixels.
const GRAPH_HEIGHT = 220;
const GRAPH_MIN_WIDTH = 280;
const GRAPH_MAX_WIDTH = 1000;
const GRAPH_MARGIN = { left: 44, right: 28, top: 12, bottom: 28 };
const FIRST_POINT_INDENT = 16;
const MONTH_LABEL_WIDTH = 90;
const WINDOW_WIDTH_BESIDE_GRAPH = 70;

// The grid takes the smallest of these steps that covers the ratings in four intervals.
const GRID_STEPS = [10, 20, 50, 100, 200, 500];
const GRID_INTERVALS = 4;
const LARGEST_GRID_STEP = 1000;

function hasContent(value) {
  return Boolean(value) || value === 0;
}

// Creates an element, leaving out any attribute or child that is empty, false or null.
// A string is always added as text, so that a name can never become markup.
function makeElement(tag, attributes, ...children) {
  const element = SVG_TAGS.includes(tag)
    ? document.createElementNS(SVG_NAMESPACE, tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (hasContent(value)) element.setAttribute(name, value);
  }
  element.append(...children.flat(2).filter(hasContent));
  return element;
}

// Replaces each blank in a text, such as {count}, with the value of that name.
function fillTemplate(template, values) {
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

function formatMonth(words, month) {
  return `${words.months[month % 12]} ${Math.floor(month / 12)}`;
}

function formatShortMonth(words, month) {
  return `${words.months[month % 12].slice(0, 3)} ${Math.floor(month / 12)}`;
}

// Makes a table without its empty columns. Each header is a pair: [label, isNumeric].
// A row may have an ID after its cells. Its cell in `linkColumn` then links to `linkTo(id)`.
function makeTable(headers, rows, linkColumn, linkTo) {
  const columns = [...headers.keys()].filter((column) => rows.some((row) => row[column] !== ""));

  function makeHeaderCell(column) {
    const [label, isNumeric] = headers[column];
    return makeElement("th", { scope: "col", class: isNumeric && "figure" }, label);
  }

  function makeCell(row, column) {
    const [label, isNumeric] = headers[column];
    const value = row[column];
    if (column !== linkColumn) {
      return makeElement("td", { class: isNumeric && "figure", "data-head": label }, value);
    }
    const id = row[headers.length];
    const content = id ? makeElement("a", { href: linkTo(id) }, value || id) : value;
    return makeElement("td", { class: "named", "data-head": label }, content);
  }

  function makeRow(row) {
    return makeElement("tr", {}, columns.map((column) => makeCell(row, column)));
  }

  const head = makeElement("thead", {}, makeElement("tr", {}, columns.map(makeHeaderCell)));
  const body = makeElement("tbody", {}, rows.map(makeRow));
  const table = makeElement("table", {}, head, body);
  return makeElement("div", { class: "scroll", tabindex: "0" }, table);
}

function makeSentenceList(sentences) {
  const items = sentences.map((sentence) => makeElement("li", {}, sentence));
  return makeElement("ul", { class: "working" }, items);
}

// Turns the [month, rating] pairs at which a rating changed into unbroken runs of points, with one
// point for each month. A rating of 0 means that the rating was lost, and so ends a run.
function ratingRuns(changes, lastMonth) {
  let run = [];
  const runs = [run];
  changes.forEach(([firstMonth, rating], index) => {
    if (!rating) {
      run = [];
      runs.push(run);
      return;
    }
    const [nextChangeMonth] = changes[index + 1] ?? [lastMonth + 1];
    for (let month = firstMonth; month < nextChangeMonth; month++) {
      run.push({ month, rating });
    }
  });
  return runs.filter((points) => points.length);
}

// Works out the graph's axes, with the functions x(month) and y(rating) that place a point.
function graphScale(points, lastMonth, width) {
  const firstMonth = Math.min(...points.map((point) => point.month));
  const ratings = points.map((point) => point.rating);
  const lowest = Math.min(...ratings);
  const highest = Math.max(...ratings);
  const coversRatings = (step) => highest - lowest <= GRID_INTERVALS * step;
  const gridStep = GRID_STEPS.find(coversRatings) || LARGEST_GRID_STEP;
  const gridBottom = Math.floor((lowest - 1) / gridStep) * gridStep;
  const gridTop = Math.ceil((highest + 1) / gridStep) * gridStep;

  const plotLeft = GRAPH_MARGIN.left + FIRST_POINT_INDENT;
  const plotWidth = width - plotLeft - GRAPH_MARGIN.right;
  const plotHeight = GRAPH_HEIGHT - GRAPH_MARGIN.top - GRAPH_MARGIN.bottom;
  const monthSpan = lastMonth - firstMonth || 1;
  const ratingSpan = gridTop - gridBottom;
  const x = (month) => plotLeft + ((month - firstMonth) / monthSpan) * plotWidth;
  const y = (rating) => GRAPH_MARGIN.top + ((gridTop - rating) / ratingSpan) * plotHeight;
  return { width, firstMonth, lastMonth, gridBottom, gridTop, gridStep, x, y };
}

function drawRatingAxis(svg, scale) {
  const { left } = GRAPH_MARGIN;
  for (let rating = scale.gridBottom; rating <= scale.gridTop; rating += scale.gridStep) {
    const y = scale.y(rating);
    svg.append(
      makeElement("line", { x1: left, x2: scale.width, y1: y, y2: y }),
      makeElement("text", { x: left - 6, y: y + 4, "text-anchor": "end" }, rating),
    );
  }
}

// Labels as many months as there is room for, counting back from the latest.
function drawMonthAxis(svg, scale, words) {
  const monthCount = scale.lastMonth - scale.firstMonth + 1;
  const maxLabels = Math.floor(scale.width / MONTH_LABEL_WIDTH);
  const monthsPerLabel = Math.ceil(monthCount / maxLabels);
  for (let month = scale.lastMonth; month >= scale.firstMonth; month -= monthsPerLabel) {
    const position = { x: scale.x(month), y: GRAPH_HEIGHT - 6, "text-anchor": "middle" };
    svg.append(makeElement("text", position, formatShortMonth(words, month)));
  }
}

// Returns a line through the run's points, and a dot with a tooltip for each of them.
function makeRunShapes(run, scale, words) {
  const coordinates = run.map(({ month, rating }) => `${scale.x(month)},${scale.y(rating)}`);
  const dots = run.map(({ month, rating }) => {
    const tooltip = makeElement("title", {}, `${formatMonth(words, month)}: ${rating}`);
    return makeElement("circle", { cx: scale.x(month), cy: scale.y(rating), r: 3 }, tooltip);
  });
  return [makeElement("polyline", { points: coordinates.join(" ") }), ...dots];
}

// Returns the card with the graph of the player's ratings, or null if there is too little to draw.
function makeGraph(changesByType, lastMonth, words) {
  const series = Object.entries(changesByType)
    .map(([type, changes]) => ({ type, runs: ratingRuns(changes, lastMonth) }))
    .filter(({ runs }) => runs.length);
  const points = series.flatMap(({ runs }) => runs.flat());
  if (points.length < 2) return null;

  const availableWidth = innerWidth - WINDOW_WIDTH_BESIDE_GRAPH;
  const width = Math.min(Math.max(availableWidth, GRAPH_MIN_WIDTH), GRAPH_MAX_WIDTH);
  const scale = graphScale(points, lastMonth, width);
  const svg = makeElement("svg", {
    class: "graph",
    viewBox: `0 0 ${width} ${GRAPH_HEIGHT}`,
    role: "img",
    "aria-label": words.graph,
  });
  drawRatingAxis(svg, scale);
  drawMonthAxis(svg, scale, words);
  const legend = makeElement("p", { class: "legend" });
  for (const { type, runs } of series) {
    const shapes = runs.map((run) => makeRunShapes(run, scale, words));
    svg.append(makeElement("g", { class: type }, shapes));
    legend.append(makeElement("span", { class: type }, words.types[type]));
  }
  return makeElement("section", { class: "card" }, makeElement("h2", {}, words.graph), svg, legend);
}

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
