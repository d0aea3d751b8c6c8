// The site's pages, chosen by what follows # in the address. The figures come ready from data/.
"use strict";

const SHOWN = 100;
const loads = new Map();
const arrivals = new Map();
let about, words;

function received(name, data) {
  arrivals.get(name)(data);
}

function load(name) {
  if (!loads.has(name)) {
    loads.set(name, new Promise((resolve, reject) => {
      arrivals.set(name, resolve);
      // The files keep their names from list to list, so a browser must not take an old one from its cache.
      const script = make("script", { src: `data/${name}.js?${about ? about.edition : Date.now()}` });
      script.onerror = () => reject(loads.delete(name));
      document.head.append(script);
    }));
  }
  return loads.get(name);
}

// CRC-32, by which the files were cut.
function shardOf(key, shards) {
  let sum = ~0;
  for (const byte of new TextEncoder().encode(key)) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return (~sum >>> 0) % shards;
}

const entry = (object, key) => (Object.hasOwn(object, key) ? object[key] : null);
const monthKey = (month) => `${Math.floor(month / 12)}-${String((month % 12) + 1).padStart(2, "0")}`;
const monthOf = (key) => Number(key.slice(0, 4)) * 12 + Number(key.slice(5)) - 1;
const named = (key) => monthName(words, monthOf(key));
const monthKeys = () => Object.keys(about.months).sort().reverse();
const chosenMonth = (given) => (entry(about.months, given.get("month")) ? given.get("month") : monthKeys()[0]);
const playerLink = (id) => `#/player?${new URLSearchParams({ id })}`;
const eventLink = (month, id) => `#/event?${new URLSearchParams({ month: monthKey(month), id })}`;
const card = (title, ...children) => make("section", { class: "card" }, title && make("h2", {}, title), ...children);
const nothing = (text) => make("p", { class: "empty" }, text);

function heading(title, month) {
  return [make("h1", {}, title), about.months[month].revised ? make("p", { class: "revised" }, words.revised) : ""];
}

function choice(route, given, name, label, options) {
  const select = make("select", { name }, options.map(([value, text]) => {
    const option = make("option", { selected: value === given.get(name) }, text);
    option.value = value;
    return option;
  }));
  select.addEventListener("change", () => {
    given.set(name, select.value);
    location.hash = `#/${route}?${given}`;
  });
  return make("label", {}, label, select);
}

const monthChoice = (route, given) => choice(route, given, "month", words.month, monthKeys().map((key) => [key, named(key)]));

function longTable(heads, rows, linked, link) {
  const box = make("div", {});
  const show = (count) => {
    const more = make("button", {}, fill(words.more, { count: rows.length - count }));
    more.addEventListener("click", () => show(count + 5 * SHOWN));
    box.replaceChildren(table(heads, rows.slice(0, count), linked, link), count < rows.length ? more : "");
  };
  show(SHOWN);
  return rows.length ? box : nothing(words.nobody);
}

async function news(given) {
  const month = chosenMonth(given);
  const own = await load(`${month}/news`);
  const part = (key, ...more) => (own[key].length ? card(words[key], table(words.heads[key], own[key], 0, playerLink), ...more) : "");
  return [
    ...heading(fill(words.list_of, { month: named(month) }), month),
    make("div", { class: "filters" }, monthChoice("", given)),
    part("titles", make("small", {}, words.titles_note)),
    part("gains"),
    part("firsts", own.moreFirsts ? make("small", {}, fill(words.more_firsts, { count: own.moreFirsts })) : ""),
    own.gains.length || own.firsts.length ? "" : nothing(words.no_news),
  ];
}

// U12 takes in U10, and 50+ takes in 65+.
function isOfAge(group, wanted) {
  if (!group || group.startsWith("U") !== wanted.startsWith("U")) return false;
  const [own, limit] = [group, wanted].map((text) => Number(text.replace(/\D/g, "")));
  return wanted.startsWith("U") ? own <= limit : own >= limit;
}

async function list(given) {
  const month = chosenMonth(given);
  const { types } = about.months[month];
  const type = types.includes(given.get("type")) ? given.get("type") : types[0];
  const [rows, names] = await Promise.all([type ? load(`${month}/${type}`) : [], load("names")]);
  names.byId ??= new Map(names.players.map((own) => [own[0], own]));
  const players = rows.map(([id, rank, rating, change, games, inactive, age]) => {
    const [, name, sex, club, region] = names.byId.get(entry(names.former, id) || id) || [id, id, "", "", ""];
    return { id, rank, rating, change, games, age, name, sex, club, region, activity: inactive ? "inactive" : "active" };
  });
  const labels = { F: words.women, M: words.men, active: words.active, inactive: words.inactive };
  const order = new Intl.Collator(document.documentElement.lang, { numeric: true }).compare;
  const keys = ["age", "sex", "club", "region", "activity"];
  const filters = keys.map((key) => {
    const values = [...new Set(players.map((own) => own[key]).filter(Boolean))].sort(order);
    return values.length ? choice("list", given, key, words[key], [["", words.all], ...values.map((own) => [own, key === "club" || key === "region" ? own : labels[own] || own])]) : "";
  });
  const fits = (own, key) => !given.get(key) || (key === "age" ? isOfAge(own.age, given.get(key)) : own[key] === given.get(key));
  const heads = [[words.rank, true], [words.name], [words.rating, true], [words.change, true], [words.games, true], [words.club]];
  const cells = players.filter((own) => keys.every((key) => fits(own, key)))
    .map((own) => [own.rank, own.name, own.rating, own.games && own.change > 0 ? `+${own.change}` : own.change || "", own.games || "", own.club, own.id]);
  return [
    ...heading(fill(words.list_of, { month: named(month) }), month),
    make("div", { class: "filters" }, choice("list", given, "type", words.type, types.map((own) => [own, words.types[own]])), monthChoice("list", given), filters),
    card("", longTable(heads, cells, 1, playerLink)),
  ];
}

async function events(given) {
  const month = chosenMonth(given);
  const own = await load(`${month}/news`);
  return [
    ...heading(words.events, month),
    make("div", { class: "filters" }, monthChoice("events", given)),
    card("", own.events.length ? longTable(words.heads.events, own.events, 0, (id) => eventLink(monthOf(month), id)) : nothing(words.no_events)),
  ];
}

async function event(given) {
  const [month, id] = [chosenMonth(given), given.get("id") || ""];
  const own = entry(await load(`${month}/events-${shardOf(id, about.months[month].eventShards)}`), id);
  if (!own) return [nothing(words.not_found)];
  const columns = own.met.map((games) => games.map(([round], at) => round || String(at + 1)));
  const rounds = [...new Set(columns.flat())].sort(new Intl.Collator("en", { numeric: true }).compare);
  const met = (at, round) => own.met[at].filter((_, game) => columns[at][game] === round).map(([, opponent, sign]) => `${opponent || "–"}:${sign}`).join(" ");
  const rows = own.rows.map((row, at) => [at + 1, ...row.slice(0, -1), ...rounds.map((round) => met(at, round)), row[row.length - 1]]);
  const heads = [["", true], ...words.heads.results, ...rounds.map((round) => [round, true])];
  return [
    ...heading(own.name, month),
    make("p", { class: "facts" }, [...own.facts, fill(words.list_of, { month: named(month) })].filter(Boolean).join(" · ")),
    card("", longTable(heads, rows, 1, playerLink), make("small", {}, words.event_key)),
  ];
}

async function player(given) {
  const record = async (id) => entry(await load(`players/${shardOf(id, about.shards)}`), id);
  let own = await record(given.get("id") || "");
  if (own?.now) own = await record(own.now);
  if (!own?.name) return [nothing(words.no_player)];
  const statements = async (month, id) => {
    const key = monthKey(month);
    return (await load(`${key}/games-${shardOf(id, about.months[key].shards)}`))[id];
  };
  return playerPage(own, { words, latest: monthOf(monthKeys()[0]), playerLink, eventLink, statements });
}

function rules() {
  return [make("h1", {}, words.rules), ...about.rules.map(([title, own]) => card(title, sentences(own)))];
}

async function search({ target }) {
  const typed = target.value;
  const found = document.getElementById("found");
  if (!typed.trim()) return found.replaceChildren();
  const names = await load("names");
  if (typed !== target.value) return;
  const plain = (text) => ` ${[...text].map((letter) => names.plain[letter] ?? letter).join("").normalize("NFD").toLowerCase()
    .replace(/['`\u0300-\u036f]/g, "").replace(/[^a-z0-9]+/g, " ")}`;
  names.plainly ??= names.players.map(([id, name]) => plain(`${name} ${id}`));
  const wanted = plain(typed).split(" ").filter(Boolean);
  const id = entry(names.former, typed.trim()) || typed.trim();
  const having = (before) => names.players.filter((_, at) => wanted.length && wanted.every((word) => names.plainly[at].includes(before + word)));
  const rows = [...new Set([...names.players.filter((own) => own[0] === id), ...having(" "), ...having("")])].map(([own, name, , club]) => [name, own, club, own]);
  found.replaceChildren(card("", longTable([[words.name], ["ID"], [words.club]], rows, 0, playerLink)));
}

async function show() {
  const address = location.hash;
  document.getElementById("found").replaceChildren();
  document.getElementById("search").value = "";
  const [route, query] = address.slice(2).split("?");
  const page = entry({ list, events, event, player, rules }, route) || news;
  const parts = await Promise.resolve(page(new URLSearchParams(query))).catch(() => [nothing(words.not_loaded)]);
  if (address !== location.hash) return;
  const chosen = document.activeElement.name;
  document.getElementById("main").replaceChildren(...parts);
  document.title = [document.querySelector("h1")?.textContent, document.querySelector(".brand").textContent].filter(Boolean).join(" · ");
  if (chosen) document.querySelector(`select[name=${chosen}]`)?.focus();
  else scrollTo(0, 0);
}

load("about").then(async (data) => {
  about = data;
  words = data.words;
  addEventListener("hashchange", show);
  const field = document.getElementById("search");
  field.addEventListener("input", search);
  const typed = field.value; // while this was loading
  await show();
  field.value ||= typed;
  search({ target: field });
});
