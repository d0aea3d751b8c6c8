// Keeps a typed event's games. Each change waits in a queue until the server has put it in the
// file, and the browser remembers the queue and the half-typed row in case the page is closed.
"use strict";

const detailsForm = document.getElementById("details");
const table = document.getElementById("games");
const unsavedBox = document.getElementById("unsaved");
const undeleteButton = document.getElementById("undelete");
// The first part of the path is the app's key, which is another each time that it starts.
const DRAFT_PREFIX = `typing ${location.pathname.split("/").slice(2).join("/")} `;

let file = typingData.file;
let queue = []; // Each change has the game as it was, `old`, and as it is to be, `new`.
let changedDetails = {};
let correctedGame = null;
let rowBeforeCorrection = null;
let deletedGame = null;
let hasUnsentDetails = false;
let saving = null;

const gameKey = ({ round, white, black, result }) =>
  JSON.stringify([round, identity(white), identity(black), result]);
const positionOf = (games, game) => games.map(gameKey).indexOf(gameKey(game));
const readDetails = () => Object.fromEntries(new FormData(detailsForm));

// Returns the games as they will be once the queue is saved.
function currentGames() {
  const games = [...file.games];
  for (const change of queue) {
    const position = change.old ? positionOf(games, change.old) : games.length;
    if (position >= 0) games.splice(position, 1, ...(change.new ? [change.new] : []));
  }
  return games;
}

function findSlip(game, otherGames) {
  const [white, black] = [game.white, game.black].map((player) => player && identity(player));
  for (const other of otherGames) {
    if (other.round !== game.round) continue;
    const ids = [identity(other.white), identity(other.black)];
    const haveMet = ids.includes(white) && ids.includes(black);
    if (haveMet && (game.round || ids[0] === white)) {
      return say("same_game", { white: label(other.white), black: label(other.black) });
    }
    const isBusy = (player) => [white, black].includes(identity(player));
    const busyPlayer = [other.white, other.black].find(isBusy);
    if (game.round && busyPlayer) {
      return say("round_taken", { name: label(busyPlayer), round: game.round });
    }
  }
  return "";
}

const entry = new GameEntry({
  changed: keepDraft,
  findSlip(game) {
    const games = currentGames();
    const position = correctedGame ? positionOf(games, correctedGame) : -1;
    return findSlip(game, games.filter((_, at) => at !== position));
  },
  submit(game) {
    const old = correctedGame;
    startNextRow();
    enqueue(old, game);
  },
});

function startNextRow() {
  entry.state = rowBeforeCorrection ?? { round: entry.game.round };
  correctedGame = null;
  rowBeforeCorrection = null;
  entry.advance();
}

function startCorrection(game) {
  rowBeforeCorrection ??= entry.state;
  correctedGame = game;
  entry.state = game;
  entry.advance();
  entry.warn(say("correcting"));
  render();
}

function enqueue(old, game) {
  const key = gameKey(old ?? game);
  const copies = currentGames().filter((other) => gameKey(other) === key).length;
  queue.push({ old, new: game, copies });
  deletedGame = game ? null : old;
  save();
}

function deleteGame(game) {
  startNextRowIfCorrecting();
  enqueue(game, null);
}

function startNextRowIfCorrecting() {
  if (correctedGame) startNextRow();
  else entry.advance();
  render();
}

// A tab's own draft outlives a reload, and the shared one a closed tab.
function keepDraft() {
  const row = entry.state;
  const isEmpty = !queue.length && !Object.keys(changedDetails).length && !row.texts.join("");
  const draft = JSON.stringify({ queue, changedDetails, row, correctedGame, rowBeforeCorrection });
  const key = DRAFT_PREFIX + file.name;
  // Another tab's draft is not ours to clear.
  const isOurs = localStorage.getItem(key) === sessionStorage.getItem(key);
  sessionStorage.setItem(key, draft);
  if (!isEmpty) localStorage.setItem(key, draft);
  else if (isOurs) localStorage.removeItem(key);
}

function restoreDraft() {
  const key = DRAFT_PREFIX + file.name;
  const text = sessionStorage.getItem(key) ?? localStorage.getItem(key);
  if (!text) {
    entry.state = { round: file.games.at(-1)?.round ?? "" };
    return;
  }
  sessionStorage.setItem(key, text);
  const draft = JSON.parse(text);
  ({ queue, changedDetails, correctedGame, rowBeforeCorrection } = draft);
  entry.state = draft.row;
}

function forgetDraft() {
  const key = DRAFT_PREFIX + file.name;
  if (localStorage.getItem(key) === sessionStorage.getItem(key)) localStorage.removeItem(key);
  sessionStorage.removeItem(key);
}

// Gives each newcomer the ID that the server has made, wherever the page still has them without.
function adoptIds() {
  const savedPlayers = file.games.flatMap((game) => [game.white, game.black]);
  const games = queue.flatMap((change) => [change.old, change.new]);
  games.push(entry.game, correctedGame, rowBeforeCorrection, deletedGame);
  const players = games.flatMap((game) => [game?.white, game?.black]);
  for (const saved of savedPlayers.filter((player) => player.is_new)) {
    const person = people.byIdentity.get(identity({ name: saved.name }));
    const isWaiting = (player) => player?.is_new && !player.id && player.name === saved.name;
    if (people.byIdentity.has(saved.id)) continue;
    if (person && isWaiting(person.player)) people.byIdentity.set(saved.id, person);
    for (const player of [person?.player, ...players].filter(isWaiting)) player.id = saved.id;
  }
}

function acceptFile(savedFile, sentDetails) {
  if (savedFile.name !== file.name) {
    forgetDraft();
    const query = savedFile.name && `?${new URLSearchParams({ name: savedFile.name })}`;
    history.replaceState(null, "", location.pathname + query);
  }
  file = savedFile;
  for (const [name, value] of Object.entries(sentDetails)) {
    if (file.name && changedDetails[name] === value) delete changedDetails[name];
  }
  // Another tab may have changed the other details.
  for (const [name, value] of Object.entries(file.name ? file.details : {})) {
    const field = detailsForm.elements[name];
    if (!(name in changedDetails) && field !== document.activeElement) field.value = value;
  }
  adoptIds();
}

// Sends the details and then each change in turn, and stops at the first that is refused.
async function sendAll() {
  for (let isFirst = true; isFirst || queue.length || hasUnsentDetails; isFirst = false) {
    hasUnsentDetails = false;
    const change = queue[0];
    const details = file.name ? { ...changedDetails } : readDetails();
    const values = { name: file.name, stamp: file.stamp, details, ...change };
    const answer = await send(location.pathname, values);
    if (answer.code === "typed-game-gone") {
      // Another tab has changed that game, so the correction goes back into the row.
      queue.shift();
      entry.state = change.new;
      entry.warn(answer.error);
      hasUnsentDetails = true;
    } else if (answer.error) {
      return answer.error;
    } else {
      if (change) queue.shift();
      acceptFile(answer, details);
    }
    keepDraft();
    render();
  }
  return "";
}

function save() {
  keepDraft();
  render();
  saving ??= sendAll().then((error) => {
    saving = null;
    unsavedBox.hidden = !error;
    unsavedBox.firstElementChild.textContent = `${say("not_saved")} ${error}`;
    return error;
  });
  return saving;
}

function playerCell(player) {
  const cell = element("td", label(player));
  cell.append(element("small", label(player) && people.facts(people.of(player))));
  return cell;
}

function rowButton(key, action) {
  const button = element("button", say(key), "small");
  button.type = "button";
  button.addEventListener("click", action);
  return button;
}

// Shows the games with the latest first, next to the row in which they are typed.
function render() {
  const games = currentGames();
  const correctedPosition = correctedGame ? positionOf(games, correctedGame) : -1;
  const gamesByRound = new Map();
  for (const person of people.all) person.isInEvent = false;
  const rows = games.map((game, position) => {
    for (const player of [game.white, game.black].filter(label)) people.of(player).isInEvent = true;
    const earlierGames = gamesByRound.get(game.round) ?? [];
    const slip = findSlip(game, earlierGames);
    gamesByRound.set(game.round, [...earlierGames, game]);

    const row = element("tr", "", file.games.includes(game) ? "" : "waiting");
    row.classList.toggle("correcting", position === correctedPosition);
    const buttons = element("td");
    const tag = Object.assign(element("span", say("check"), "tag warning"), { title: slip });
    if (slip) buttons.append(tag);
    buttons.append(rowButton("correct", () => startCorrection(game)));
    buttons.append(rowButton("delete", () => deleteGame(game)));
    row.append(element("td", position + 1, "empty"), element("td", game.round));
    row.append(playerCell(game.white), element("td", game.result), playerCell(game.black), buttons);
    return row;
  });
  const buttons = () => [...table.querySelectorAll("button")];
  const focusPosition = buttons().indexOf(document.activeElement);
  table.tBodies[0].replaceChildren(...rows.reverse());
  buttons()[focusPosition]?.focus();
  table.hidden = !games.length;
  entry.box.classList.toggle("correcting", Boolean(correctedGame));
  undeleteButton.hidden = !deletedGame;

  const savedText = file.name && say("saved", { count: games.length, name: file.name });
  const status = queue.length ? say("waiting", { count: queue.length }) : savedText;
  document.getElementById("saved").textContent = status;
  const notice = document.getElementById("other-list");
  Object.assign(notice, { textContent: file.notice, hidden: !file.notice });
}

// In an empty row, and from there on, the arrows go through the games that are typed already.
function handleRowKey(event) {
  if (event.defaultPrevented) return;
  const games = currentGames();
  const isAtResult = correctedGame && event.target === entry.result;
  const isAtStart = !correctedGame && event.target === entry.white.input && !event.target.value;
  const step = { ArrowDown: -1, ArrowUp: 1 }[event.key];
  if (step && (isAtResult || isAtStart)) {
    const position = (correctedGame ? positionOf(games, correctedGame) : games.length) + step;
    if (games[position]) startCorrection(games[position]);
    else if (position >= games.length) startNextRowIfCorrecting();
  } else if (event.key === "Delete" && isAtResult) {
    if (!event.repeat) deleteGame(correctedGame);
  } else if (event.key === "Escape") {
    startNextRow();
    render();
  } else {
    return;
  }
  event.preventDefault();
}

function watchDetails() {
  for (const [name, value] of Object.entries(changedDetails)) {
    detailsForm.elements[name].value = value;
  }
  detailsForm.addEventListener("input", ({ target }) => {
    changedDetails[target.name] = target.value;
    keepDraft();
  });
  detailsForm.addEventListener("focusout", () => {
    if (!Object.keys(changedDetails).length) return;
    hasUnsentDetails = true;
    save();
  });
  // Enter goes to the next field, where Tab would stop at each part of a date.
  detailsForm.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    const fields = [...detailsForm.elements, entry.round];
    fields[fields.indexOf(event.target) + 1].focus();
  });
}

// "Done" waits for the last change, and stays on the page if anything would be left behind.
async function finishTyping(event) {
  event.preventDefault();
  if (entry.state.texts.join("")) {
    entry.advance();
    entry.warn(say("unfinished_row"));
  } else if (!(await save())) {
    forgetDraft();
    location.assign(event.target.href);
  }
}

restoreDraft();
watchDetails();
entry.box.addEventListener("keydown", handleRowKey);
unsavedBox.querySelector("button").addEventListener("click", save);
undeleteButton.addEventListener("click", () => {
  enqueue(null, deletedGame);
  entry.advance();
});
document.getElementById("done").addEventListener("click", finishTyping);
addEventListener("beforeunload", (event) => {
  if (queue.length && !unsavedBox.hidden) event.preventDefault();
});
render();
if (queue.length || Object.keys(changedDetails).length) save();
if (readDetails().event) entry.advance();
else detailsForm.elements.event.focus();
