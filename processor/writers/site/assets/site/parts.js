// Parts that several pages share.

const FIRST_ROW_COUNT = 100;
const MORE_ROW_COUNT = 500;

function makeCard(title, ...children) {
  const heading = title && makeElement("h2", {}, title);
  return makeElement("section", { class: "card" }, heading, ...children);
}

function makeEmptyNotice(text) {
  return makeElement("p", { class: "empty" }, text);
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

// Makes a drop-down that sets the parameter `name` in the address. Each option is [value, text].
function makeSelect(route, query, name, options) {
  const select = makeElement("select", { name });
  for (const [value, text] of options) {
    const option = makeElement("option", { selected: value === query.get(name) }, text);
    // The value is set apart, since makeElement would leave out an empty one.
    option.value = value;
    select.append(option);
  }
  select.addEventListener("change", () => {
    query.set(name, select.value);
    location.hash = `#/${route}?${query}`;
  });
  return makeElement("label", {}, words[name], select);
}

function makeMonthSelect(route, query) {
  const options = periodsNewestFirst().map((period) => [period, formatPeriod(period)]);
  return makeSelect(route, query, "month", options);
}

// Makes a table of the first rows, with a button that shows more. It takes what makeTable takes.
function makeLongTable(headers, rows, linkColumn, linkTo) {
  if (!rows.length) return makeEmptyNotice(words.nobody);
  const container = makeElement("div", {});

  function showRows(count) {
    container.replaceChildren(makeTable(headers, rows.slice(0, count), linkColumn, linkTo));
    if (count < rows.length) {
      const label = fillTemplate(words.more, { count: rows.length - count });
      const button = makeElement("button", {}, label);
      button.addEventListener("click", () => showRows(count + MORE_ROW_COUNT));
      container.append(button);
    }
  }

  showRows(FIRST_ROW_COUNT);
  return container;
}
