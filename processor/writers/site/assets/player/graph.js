// Draws the graph of a player's ratings.

// The graph's measures are in pixels.
const GRAPH_HEIGHT = 220;
const GRAPH_MIN_WIDTH = 280;
const GRAPH_MAX_WIDTH = 1000;
const GRAPH_MARGIN = { left: 44, right: 36, top: 12, bottom: 28 };
const FIRST_POINT_INDENT = 16;
const MONTH_LABEL_WIDTH = 90;
const WINDOW_WIDTH_BESIDE_GRAPH = 70;

// The grid takes the smallest of these steps that covers the ratings in four intervals.
const GRID_STEPS = [10, 20, 50, 100, 200, 500];
const GRID_INTERVALS = 4;
const LARGEST_GRID_STEP = 1000;

// Turns the [month, rating] pairs at which a rating changed into unbroken runs of points, with one
// point for each month. A rating of 0 means that the list lacks the player, and ends a run.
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

// Returns a list's rating and its difference from the list before. Either is 0 if there is none.
function ratingOnList(changes, month) {
  const ratingIn = (wanted) => changes.filter(([first]) => first <= wanted).pop()?.[1] ?? 0;
  const rating = ratingIn(month);
  const ratingBefore = ratingIn(month - 1);
  return { rating, change: rating && ratingBefore && rating - ratingBefore };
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

// Returns what the caption says of one list: each rating, and a link if the player had games. The
// ratings of the opening list are known only where they were played with, so no lack is told.
function describeList(month, series, record, context) {
  const { words } = context;
  const ratings = series.flatMap(({ type, runs }) => {
    const point = runs.flat().find((candidate) => candidate.month === month);
    if (!point) return [];
    return makeElement("span", { class: type }, `${words.types[type]} ${point.rating}`);
  });
  const hasGames = record.played.some(([playedMonth]) => playedMonth === month);
  const link = hasGames ? [makeMonthLink(month, words.games_of_month, context)] : [];
  return [makeElement("b", {}, formatMonth(words, month)), ...ratings, ...link];
}

// Makes the graph's legend, which tells the ratings on the list that the reader clicks or taps.
// A phone shows no tooltips.
function makeGraphCaption(svg, scale, describe) {
  const caption = makeElement("p", { class: "legend" });
  const bottom = GRAPH_HEIGHT - GRAPH_MARGIN.bottom;
  const marker = makeElement("line", { class: "marker", y1: GRAPH_MARGIN.top, y2: bottom });
  svg.append(marker);

  function showList(month) {
    marker.setAttribute("x1", scale.x(month));
    marker.setAttribute("x2", scale.x(month));
    caption.replaceChildren(...describe(month));
  }

  svg.addEventListener("click", (event) => {
    const { left, width } = svg.getBoundingClientRect();
    const x = ((event.clientX - left) / width) * scale.width;
    const monthWidth = scale.x(scale.firstMonth + 1) - scale.x(scale.firstMonth);
    const month = scale.firstMonth + Math.round((x - scale.x(scale.firstMonth)) / monthWidth);
    showList(Math.min(Math.max(month, scale.firstMonth), scale.lastMonth));
  });
  showList(scale.lastMonth);
  return caption;
}

// Returns the card with the graph of the player's ratings, or null if there is too little to draw.
function makeGraph(record, context) {
  const { words, latest } = context;
  const series = Object.entries(record.ratings)
    .map(([type, changes]) => ({ type, runs: ratingRuns(changes, latest) }))
    .filter(({ runs }) => runs.length);
  const points = series.flatMap(({ runs }) => runs.flat());
  if (points.every((point) => point.month === points[0].month)) return null;

  const availableWidth = innerWidth - WINDOW_WIDTH_BESIDE_GRAPH;
  const width = Math.min(Math.max(availableWidth, GRAPH_MIN_WIDTH), GRAPH_MAX_WIDTH);
  const scale = graphScale(points, latest, width);
  const svg = makeElement("svg", {
    class: "graph",
    viewBox: `0 0 ${width} ${GRAPH_HEIGHT}`,
    role: "img",
    "aria-label": words.graph,
  });
  drawRatingAxis(svg, scale);
  drawMonthAxis(svg, scale, words);
  const describe = (month) => describeList(month, series, record, context);
  const caption = makeGraphCaption(svg, scale, describe);
  for (const { type, runs } of series) {
    const shapes = runs.map((run) => makeRunShapes(run, scale, words));
    svg.append(makeElement("g", { class: type }, shapes));
  }
  const heading = makeElement("h2", {}, words.graph);
  return makeElement("section", { class: "card" }, heading, svg, caption);
}
