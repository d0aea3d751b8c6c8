// The row in which one game is typed: round, White, Black and result, with names that complete.
// Everyone's name is in the page, so the suggestions are never behind the keys.
"use strict";

const typingData = JSON.parse(document.getElementById("typing-data").textContent);
const RESULT_BY_KEY = {
  "1": "1-0", "0": "0-1", "=": "½-½", "5": "½-½", "½": "½-½",
  "+": "+/-", "-": "-/+", "x": "-/-",
};
// Unicode does not take these letters apart.
const PLAIN_LETTERS = { "ı": "i", "ß": "ss", "ø": "o", "ł": "l", "đ": "d", "æ": "ae" };
const LOCAL_ID = /^L\d{9}$/;

function say(key, blanks = {}) {
  return typingData.words[key].replace(/\{(\w+)\}/g, (_, name) => blanks[name]);
}

function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function foldedWords(text) {
  const folded = text.normalize("NFD").replace(/[\p{M}'’`]/gu, "").toLowerCase();
  return folded.replace(/[ıßøłđæ]/g, (letter) => PLAIN_LETTERS[letter])
    .split(/[^\p{L}\p{N}]+/u).filter(Boolean);
}

// A name is searched for in small letters, but should not go on the list so.
function withCapitals(name) {
  const { lang } = document.documentElement;
  if (name !== name.toLocaleLowerCase(lang)) return name;
  return name.replace(/(?<![\p{L}\p{M}])\p{L}/gu, (letter) => letter.toLocaleUpperCase(lang));
}

const nameKey = (name) => foldedWords(name).sort().join(" ");
// A newcomer has no ID until the server has given one, and a guest may never have one.
const identity = (player) => player.id || `name ${player.name}`;
const label = (player) => player.name || player.id;

// Everyone who can be chosen. A person's `player` is what a game says of them.
class People {
  constructor(rows) {
    this.all = [];
    this.byIdentity = new Map();
    for (const [name, id, birth_year, rating, is_new, ...shown] of rows) {
      this.add({ name, id, birth_year, rating, is_new }, ...shown);
    }
  }

  add(player, year = player.birth_year, rating = 0, club = "", spellings = "", isInEvent = false) {
    const shownId = LOCAL_ID.test(player.id) ? "" : player.id;
    const words = foldedWords(`${player.name} ${spellings} ${shownId} ${year || ""}`);
    const text = ` ${words.join(" ")} `;
    const person = { player, year, rating, club, isInEvent, text };
    this.all.push(person);
    this.byIdentity.set(identity(player), person);
    return person;
  }

  // Returns the person whom a game names, who may have been typed in another tab.
  of(player) {
    return this.byIdentity.get(identity(player)) ?? this.add(player);
  }

  // Returns those who have all the words: first whoever has words that begin so, then the others.
  find(words) {
    const matches = this.all.filter(({ text }) => words.every((word) => text.includes(word)));
    const starts = words.map((word) => ` ${word}`);
    const beginning = [];
    const others = [];
    for (const person of matches) {
      if (starts.every((start) => person.text.includes(start))) {
        const wholeWords = starts.filter((start) => person.text.includes(`${start} `));
        beginning.push({ person, rank: person.isInEvent ? words.length + 1 : wholeWords.length });
      } else {
        others.push(person);
      }
    }
    const best = beginning.sort((a, b) => b.rank - a.rank).map(({ person }) => person);
    return { matches: best.concat(others), beginningCount: best.length };
  }

  namesakes(name) {
    const key = nameKey(name);
    const { matches } = this.find(foldedWords(name));
    return matches.filter(({ player }) => nameKey(player.name) === key);
  }

  facts({ player, year, rating, club }) {
    const id = player.id && !LOCAL_ID.test(player.id) && `ID ${player.id}`;
    const standing = player.is_new ? say("new") : player.rating ? say("guest") : "";
    const facts = [year && say("born", { year }), rating, club, id, standing].filter(Boolean);
    return facts.join(" · ");
  }
}

const people = new People(typingData.people);

// A field in which one player is chosen. Text alone is never a player.
class NameField {
  constructor(side, entry) {
    this.input = document.getElementById(side);
    this.list = document.getElementById(`${side}-choices`);
    this.facts = document.getElementById(`${side}-facts`);
    this.entry = entry;
    this.player = null;
    this.choices = [];
    this.position = -1;
    this.input.addEventListener("input", () => this.suggest());
    this.input.addEventListener("keydown", (event) => this.handleKey(event));
    this.input.addEventListener("focus", () => {
      if (this.player) this.input.select();
      else this.suggest();
    });
    this.input.addEventListener("blur", () => this.showChoices([]));
  }

  set(player, text = player ? label(player) : "") {
    this.player = player;
    if (this.input.value !== text) this.input.value = text;
    this.input.classList.toggle("chosen", Boolean(player));
    this.facts.textContent = player ? people.facts(people.of(player)) : "";
  }

  suggest() {
    const text = this.input.value;
    this.set(null, text);
    if (!text.trim()) return this.showChoices([]);
    const words = foldedWords(text);
    const { matches, beginningCount } = people.find(words.length ? words : [text]);
    const shown = matches.slice(0, typingData.mostShown);
    // The last choice, null, is a newcomer.
    this.showChoices([...shown, null], matches.length - shown.length);
    const isEnough = words.join("").length >= typingData.leastLetters;
    if (beginningCount === 1 && isEnough) this.highlight(0);
  }

  showChoices(choices, hiddenCount = 0) {
    this.choices = choices;
    const options = choices.map((person, position) => {
      const name = this.input.value.trim();
      const option = element("li", person ? label(person.player) : say("new_player", { name }));
      if (!person) option.append(element("small", "↑"));
      if (person) {
        const facts = [people.facts(person), person.isInEvent && say("in_event")].filter(Boolean);
        option.append(element("small", facts.join(" · ") || person.player.id));
      }
      option.id = `${this.list.id}-${position}`;
      option.setAttribute("role", "option");
      option.addEventListener("mousedown", (event) => {
        event.preventDefault();
        this.choose(person);
      });
      return option;
    });
    this.options = options;
    this.list.replaceChildren(...options);
    const more = element("li", say("more", { count: hiddenCount }), "empty");
    if (hiddenCount) options.at(-1).before(more);
    this.list.hidden = !choices.length;
    this.input.setAttribute("aria-expanded", choices.length > 0);
    this.highlight(-1);
  }

  highlight(position) {
    this.position = position;
    this.options.forEach((option, at) => option.setAttribute("aria-selected", at === position));
    this.input.setAttribute("aria-activedescendant", this.options[position]?.id ?? "");
    this.options[position]?.scrollIntoView({ block: "nearest" });
  }

  handleKey(event) {
    const count = this.choices.length;
    const above = (this.position > 0 ? this.position : count) - 1;
    // Only going up reaches the newcomer, so a ↓ that is pressed from habit makes no ghost.
    const below = Math.min(this.position === count - 1 ? 0 : this.position + 1, count - 2);
    const goesOn = event.key === "Enter" || (event.key === "Tab" && !event.shiftKey);
    if (count && event.key === "ArrowDown") this.highlight(below);
    else if (count && event.key === "ArrowUp") this.highlight(above);
    else if (goesOn && this.position >= 0) this.choose(this.choices[this.position]);
    else if (goesOn && count) this.entry.warn(say(count > 1 ? "choose" : "nobody"));
    else if (event.key === "Enter" && this.player) this.entry.advance();
    else return;
    event.preventDefault();
  }

  choose(person) {
    this.showChoices([]);
    if (person) this.accept(person.player);
    else newcomerForm.open(this);
  }

  accept(player) {
    this.set(player);
    this.entry.advance();
  }
}

// The form that makes a newcomer. Only its button, or Enter in it, does so.
class NewcomerForm {
  constructor() {
    this.form = document.getElementById("newcomer");
    this.message = this.form.querySelector("[role=status]");
    this.form.addEventListener("input", () => this.showNamesakes());
    this.form.addEventListener("reset", () => this.close());
    this.form.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.close();
      if (event.key === "Enter" && event.repeat) event.preventDefault();
      // No name has a digit, so one that is typed begins the year of birth.
      if (/^\d$/.test(event.key)) this.form.elements.year.focus();
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submit();
    });
  }

  open(field) {
    this.field = field;
    this.form.hidden = false;
    this.form.elements.fullName.value = withCapitals(field.input.value.trim());
    this.form.elements.year.value = "";
    this.form.elements.fullName.focus();
    field.entry.warn("");
    this.showNamesakes();
  }

  close() {
    this.form.hidden = true;
    this.field.input.focus();
  }

  get name() {
    return this.form.elements.fullName.value.trim().replace(/\s+/g, " ");
  }

  tell(text) {
    this.message.textContent = text;
    this.message.className = "problem warning";
  }

  showNamesakes() {
    const namesakes = this.name ? people.namesakes(this.name) : [];
    const names = namesakes.slice(0, typingData.mostShown)
      .map((person) => `${label(person.player)} (${people.facts(person) || person.player.id})`);
    this.tell(names.length ? say("has_namesake", { names: names.join("; ") }) : "");
    this.isWarned = false;
  }

  submit() {
    const { name } = this;
    const yearText = this.form.elements.year.value.trim();
    const year = Number(yearText);
    const [first, last] = typingData.years;
    if (!name) return this.tell(say("needs_name"));
    if (yearText && !(/^\d+$/.test(yearText) && year >= first && year <= last)) {
      this.form.elements.year.select();
      return this.tell(say("bad_year", { first, last }));
    }
    const hasNamesake = people.namesakes(name).length > 0;
    if ((hasNamesake || foldedWords(name).length < 2) && !this.isWarned) {
      this.isWarned = true;
      const doubt = hasNamesake ? this.message.textContent : say("one_word");
      return this.tell(`${doubt} ${say("enter_again")}`);
    }
    // The server makes an ID from the name, which would be a namesake's too.
    const digits = String(Math.floor(Math.random() * 1e9)).padStart(9, "0");
    const id = hasNamesake ? `L${digits}` : "";
    const player = { name, id, birth_year: year, rating: 0, is_new: true };
    people.add(player);
    this.form.hidden = true;
    this.field.accept(player);
  }
}

const newcomerForm = new NewcomerForm();

// The whole row. `findSlip` words a doubt about a game, and `submit` takes a finished one.
class GameEntry {
  constructor({ findSlip = () => "", submit, changed = () => {} }) {
    this.box = document.getElementById("entry");
    this.round = document.getElementById("round");
    this.result = document.getElementById("result");
    this.white = new NameField("white", this);
    this.black = new NameField("black", this);
    Object.assign(this, { findSlip, submit, changed, doubtedGame: "" });
    const buttons = [...document.querySelectorAll("#results button")];
    this.results = buttons.map((button) => button.value);
    for (const button of buttons) button.addEventListener("click", () => this.finish(button.value));
    this.box.addEventListener("input", () => this.changed());
    this.round.addEventListener("focus", () => this.round.select());
    this.round.addEventListener("keydown", ({ key }) => key === "Enter" && this.advance());
    this.result.addEventListener("keydown", (event) => this.handleResultKey(event));
    this.result.addEventListener("beforeinput", (event) => event.preventDefault());
    this.box.addEventListener("keydown", (event) => this.stepRound(event));
  }

  get game() {
    const round = this.round.value.trim().replace(/\s+/g, " ");
    return { round, white: this.white.player, black: this.black.player, result: this.result.value };
  }

  // The state includes what is half typed, so that it can be kept and put back.
  get state() {
    return { ...this.game, texts: [this.white.input.value, this.black.input.value] };
  }

  set state({ round, white = null, black = null, result = "", texts = [] }) {
    this.round.value = round;
    this.white.set(white, texts[0]);
    this.black.set(black, texts[1]);
    this.result.value = result;
  }

  warn(text) {
    document.getElementById("slip").textContent = text;
  }

  stepRound(event) {
    const step = { PageDown: 1, PageUp: -1 }[event.key];
    const number = Number(this.round.value);
    if (!step || !Number.isInteger(number)) return;
    event.preventDefault();
    this.round.value = number + step > 0 ? number + step : "";
    this.warn(this.findSlip(this.game));
    this.changed();
  }

  // Goes to the first thing that the game lacks, and says whether that is only the result.
  advance() {
    const { white, black } = this.game;
    const playsSelf = white && black && identity(white) === identity(black);
    const lastField = document.activeElement === this.white.input ? this.white : this.black;
    if (playsSelf) lastField.set(null);
    this.warn(playsSelf ? say("plays_self", { name: label(white) }) : this.findSlip(this.game));
    const emptyField = [this.white, this.black].find((field) => !field.player);
    (emptyField?.input ?? this.result).focus();
    this.changed();
    return !emptyField;
  }

  handleResultKey(event) {
    const isAltGr = event.ctrlKey && event.altKey;
    if ((event.ctrlKey || event.metaKey) && !isAltGr) return;
    const isEnter = event.key === "Enter";
    const result = isEnter ? this.result.value : RESULT_BY_KEY[event.key.toLowerCase()];
    if (!isEnter && event.key.length > 1) return;
    event.preventDefault();
    if (event.repeat) return;
    // Someone who types on without looking must not confirm a doubt.
    if (!isEnter) this.doubtedGame = "";
    if (this.results.includes(result)) this.finish(result);
    else this.warn(say("result_keys"));
  }

  // A game that looks like a slip is taken only when it is given a second time.
  finish(result) {
    if (!this.advance()) return;
    this.result.value = result;
    const { game } = this;
    const isConfirmed = this.doubtedGame === JSON.stringify(game);
    const slip = this.findSlip(game);
    if (slip && !isConfirmed) return this.doubt(slip);
    this.doubtedGame = "";
    this.submit(game, isConfirmed);
  }

  doubt(text) {
    this.doubtedGame = JSON.stringify(this.game);
    this.warn(`${text} ${say("enter_again")}`);
  }
}

// Returns the server's answer, which has an `error` if nothing was saved.
async function send(url, values) {
  try {
    const headers = { "Content-Type": "application/json" };
    const options = { method: "POST", headers, body: JSON.stringify(values), keepalive: true };
    return await (await fetch(url, options)).json();
  } catch {
    return { error: say("no_answer") };
  }
}
