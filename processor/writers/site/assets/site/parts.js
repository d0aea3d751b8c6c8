// Parts that several pages share.

const FIRST_ROW_COUNT = 100;
const MORE_ROW_COUNT = 500;

function formatCount(count) {
  return count.toLocaleString(document.documentElement.lang);
}

function makeCard(title, ...children) {
  const heading = title && makeElement("h2", {}, title);
  return makeElement("section", { class: "card" }, heading, ...children);
}

function makeEmptyNotice(text) {
  return makeElement("p", { class: "empty" }, text);
}

// Makes the notice that takes the place of whatever failed. Its button calls `tryAgain`.
function makeFailureNotice(error, tryAgain) {
  console.error(error);
  const texts = document.getElementById("failure-texts").dataset;
  const button = makeElement("button", { type: "button" }, texts.tryAgain);
  button.addEventListener("click", tryAgain);
  const isLoadError = error instanceof LoadError;
  return makeElement(
    "div",
    { class: "card failure", role: "alert" },
    makeElement("p", {}, isLoadError ? texts.notLoaded : texts.notShown),
    !isLoadError && document.querySelector("#fallback ul").cloneNode(true),
    button,
  );
}

// Returns the page's heading, followed by a notice if the period's list has been revised.
function makeHeading(title, period) {
  const elements = [makeElement("h1", {}, title)];
  if (about.months[period].revised) {
    elements.push(makeElement("p", { class: "revised" }, words.revised));
  }
  return elements;
}

function makeFilterBar(...selects) {
  return makeElement("div", { class: "filters" }, ...selects);
}

// Returns the address of a page, with some of its parameters changed.
function linkWith(route, query, changes) {
  const newQuery = new URLSearchParams(query);
  for (const [name, value] of Object.entries(changes)) newQuery.set(name, value);
  return `#/${route}?${newQuery}`;
}

// Makes a drop-down that sets the parameter `name` in the address. Each option is [value, text].
function makeSelect(route, query, name, options, label = words[name]) {
  const select = makeElement("select", { name });
  for (const [value, text] of options) {
    const option = makeElement("option", { selected: value === query.get(name) }, text);
    // The value is set apart, since makeElement would leave out an empty one.
    option.value = value;
    select.append(option);
  }
  select.addEventListener("change", () => {
    location.hash = linkWith(route, query, { [name]: select.value });
  });
  return makeElement("label", {}, label, select);
}

function makeMonthSelect(route, query) {
  const options = periodsNewestFirst().map((period) => [period, formatPeriod(period)]);
  return makeSelect(route, query, "month", options);
}

// Returns the rating type that the address asks for if the period has it, and otherwise its first.
function selectedListType(query) {
  const { types } = about.months[selectedPeriod(query)];
  return types.includes(query.get("type")) ? query.get("type") : types[0];
}

// Makes the row of a list's rating types, with its month beside them.
function makeListChooser(route, query) {
  const tabs = about.months[selectedPeriod(query)].types.map((type) => {
    const attributes = {
      href: linkWith(route, query, { type }),
      id: `tab-${type}`,
      "aria-current": type === selectedListType(query),
    };
    return makeElement("a", attributes, words.types[type]);
  });
  return makeElement(
    "div",
    { class: "list-chooser" },
    makeElement("div", { class: "type-tabs", role: "group", "aria-label": words.type }, tabs),
    makeMonthSelect(route, query),
  );
}

// Makes a table of the first rows, with a button that shows more. `drawRows` makes the table.
function makeGrowingTable(rows, drawRows, firstCount = FIRST_ROW_COUNT) {
  const container = makeElement("div", { class: "growing" });

  // This is a method of the element so that Back can show as many rows as there were.
  container.showRows = (count) => {
    container.dataset.count = count;
    container.replaceChildren(drawRows(rows.slice(0, count)));
    if (count >= rows.length) return;
    const label = fillTemplate(words.more, { count: rows.length - count });
    const button = makeElement("button", { type: "button", class: "more" }, label);
    button.addEventListener("click", () => {
      container.showRows(count + MORE_ROW_COUNT);
      const firstNewRow = container.querySelectorAll("tbody tr")[count];
      firstNewRow?.querySelector("a")?.focus({ preventScroll: true });
    });
    container.append(button);
  };

  container.showRows(firstCount);
  return container;
}

// Makes a growing table of plain rows. It takes what makeTable takes.
function makeLongTable(headers, rows, linkColumn, linkTo) {
  if (!rows.length) return makeEmptyNotice(words.nobody);
  return makeGrowingTable(rows, (shownRows) => makeTable(headers, shownRows, linkColumn, linkTo));
}
