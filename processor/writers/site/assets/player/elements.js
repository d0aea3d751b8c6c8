// Makes elements, tables and texts, for every page of the site and the app's page of a player.
// A month is the number year * 12 + month - 1 throughout.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const SVG_TAGS = ["svg", "g", "line", "text", "polyline", "circle", "title"];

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

// Returns the ID, or a blank if it only stands in for a private one, as in model/report/public.py.
function visibleId(id) {
  return /^P\d{10}$/.test(id) ? "" : id;
}

function makeChangeFigure({ change }) {
  if (!change) return "";
  if (change < 0) return makeElement("span", { class: "fell" }, change);
  return makeElement("span", { class: "rose" }, `+${change}`);
}

// Makes a table without its empty columns. Each header is [label, isNumeric, name for styles].
// A row may have an ID after its cells. Its cell in `linkColumn` then links to `linkTo(id)`.
function makeTable(headers, rows, linkColumn, linkTo) {
  const isFilled = (row, column) =>
    row[column] !== "" || (column === linkColumn && row[headers.length]);
  const columns = [...headers.keys()].filter((column) => rows.some((row) => isFilled(row, column)));

  function makeHeaderCell(column) {
    const [label, isNumeric] = headers[column];
    return makeElement("th", { scope: "col", class: isNumeric && "figure" }, label);
  }

  function makeCell(row, column) {
    const [label, isNumeric, columnName] = headers[column];
    const value = row[column];
    if (column !== linkColumn) {
      const marks = { "data-head": label, "data-column": columnName };
      return makeElement("td", { class: isNumeric && "figure", ...marks }, value);
    }
    const id = row[headers.length];
    const name = value || visibleId(id) || "?";
    const content = id ? makeElement("a", { href: linkTo(id) }, name) : value;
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

function makeSmallButton(label, onClick) {
  const button = makeElement("button", { type: "button", class: "small-button" }, label);
  button.addEventListener("click", onClick);
  return button;
}

// Fills a container with the elements that `makeContent` promises. If that fails, the container
// says so, and has a button to try again.
async function loadGamesInto(container, makeContent, words) {
  container.replaceChildren(makeElement("p", { class: "empty" }, words.games_loading));
  try {
    container.replaceChildren(...(await makeContent()));
  } catch {
    container.replaceChildren(
      makeElement("p", { role: "alert" }, words.games_not_loaded),
      makeSmallButton(words.load_games_again, () => loadGamesInto(container, makeContent, words)),
    );
  }
}
