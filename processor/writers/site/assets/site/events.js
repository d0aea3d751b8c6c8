// The search of events, over all the lists. writers/site/events.py makes its index.

// Returns every event, the latest list's first.
async function loadEvents() {
  const index = await loadData("events");
  const fold = (text) => searchWords(text, index.plain);
  index.entries ??= periodsNewestFirst().flatMap((period) =>
    index.events[period].map(([type, startYear, endYear, ...row]) => {
      const cells = row.slice(0, -1);
      const link = eventLink(periodToMonth(period), row[row.length - 1]);
      return {
        text: fold(cells[0]).join(" "),
        filterValues: { type: [type], year: [String(startYear), String(endYear)], month: [period] },
        row: [...cells, formatPeriod(period), link],
      };
    }),
  );
  return { events: index.entries, fold };
}

// Returns each filter's options by its name. An option is [value, text].
function eventFilterOptions(events) {
  const years = new Set(events.flatMap((event) => event.filterValues.year));
  return {
    type: Object.entries(words.types),
    year: [...years].sort().reverse().map((year) => [year, year]),
    month: periodsNewestFirst().map((period) => [period, listTitle(period)]),
  };
}

function makeEventResults(events, terms) {
  const matches = events.filter((event) => terms.every((term) => event.text.includes(term)));
  if (!matches.length) {
    const showAll = makeElement("a", { href: "#/events" }, words.event_show_all);
    return [makeEmptyNotice(words.event_none_match), makeElement("p", {}, showAll)];
  }
  const headers = [...words.heads.events, [words.event_list, false]];
  const count = fillTemplate(words.event_count, { count: matches.length });
  return [
    makeElement("p", { class: "facts", role: "status" }, count),
    makeLongTable(headers, matches.map((event) => event.row), 0, (link) => link),
  ];
}

// Makes the box for an event's name. What is typed goes into the address, so that Back finds it.
function makeEventNameBox(query, showResults) {
  const box = makeElement("input", { type: "search", name: "name", autocomplete: "off" });
  box.value = query.get("name") || "";
  box.addEventListener("input", () => {
    query.set("name", box.value);
    showResults();
    history.replaceState(history.state, "", `#/events?${query}`);
  });
  return makeElement("label", {}, words.event_search, box);
}

async function renderEvents(query) {
  const { events, fold } = await loadEvents();
  const title = makeElement("h1", {}, words.events);
  if (!events.length) return [title, makeEmptyNotice(words.no_events)];

  let filteredEvents = events;
  const selects = [];
  for (const [name, options] of Object.entries(eventFilterOptions(events))) {
    // A value that is not on offer shows as "All", and so it must not filter.
    const chosenValue = query.get(name);
    if (options.some(([value]) => value === chosenValue)) {
      const isChosen = (event) => event.filterValues[name].includes(chosenValue);
      filteredEvents = filteredEvents.filter(isChosen);
    }
    const label = name === "month" ? words.event_list : words[name];
    selects.push(makeSelect("events", query, name, [["", words.all], ...options], label));
  }

  const results = makeCard("");
  results.classList.add("event-list");
  function showResults() {
    results.replaceChildren(...makeEventResults(filteredEvents, fold(query.get("name") || "")));
  }
  showResults();

  const filters = makeFilterBar(makeEventNameBox(query, showResults), ...selects);
  filters.classList.add("event-filters");
  const period = query.get("month");
  const heading = lookUp(about.months, period) ? makeHeading(words.events, period) : [title];
  return [...heading, filters, results];
}
