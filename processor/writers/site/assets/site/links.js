// Months and links. A period is a month written as text, such as "2026-01".

function monthToPeriod(month) {
  const monthOfYear = String((month % 12) + 1).padStart(2, "0");
  return `${Math.floor(month / 12)}-${monthOfYear}`;
}

function periodToMonth(period) {
  const [year, monthOfYear] = period.split("-").map(Number);
  return year * 12 + monthOfYear - 1;
}

function formatPeriod(period) {
  return formatMonth(words, periodToMonth(period));
}

function listTitle(period) {
  return fillTemplate(words.list_of, { month: formatPeriod(period) });
}

function periodsNewestFirst() {
  return Object.keys(about.months).sort().reverse();
}

function latestPeriod() {
  return periodsNewestFirst()[0];
}

// Returns the period that the address asks for if it is published, and otherwise the latest.
function selectedPeriod(query) {
  const period = query.get("month");
  return lookUp(about.months, period) ? period : latestPeriod();
}

function playerLink(id) {
  return `#/player?${new URLSearchParams({ id })}`;
}

function eventLink(month, id) {
  return `#/event?${new URLSearchParams({ month: monthToPeriod(month), id })}`;
}
