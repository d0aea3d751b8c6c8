// Draws a player's record against an opponent whom the reader picks or types.

const FIRST_OPPONENT_COUNT = 8;
// The index is the half points scored.
const GAME_RESULT_WORDS = ["game_lost", "game_drawn", "game_won"];
const GAME_COLOUR_WORDS = ["with_white", "with_black", "with_unknown_colour"];
// Unicode does not make these from a plain letter and a mark.
const UNMARKED_LETTERS = { ı: "i", ø: "o", ł: "l", đ: "d", ß: "ss", ə: "e" };

function foldOpponentName(text) {
  const unmarked = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return Array.from(unmarked, (letter) => UNMARKED_LETTERS[letter] ?? letter).join("");
}

// Returns everyone whom the player has met, with the games, latest first. The most met come first.
function readOpponents(shard, playerId, words) {
  const [start, end] = shard.rows[playerId];
  const opponentsByNumber = new Map();
  for (let row = end - 1; row >= start; row--) {
    const number = shard.opponent[row];
    if (!opponentsByNumber.has(number)) {
      const id = shard.ids[number];
      const name = shard.names[number] || visibleId(id) || words.no_name;
      const searchText = foldOpponentName(`${name} ${visibleId(id)}`);
      opponentsByNumber.set(number, { id, name, searchText, games: [] });
    }
    const [month, eventId, type, eventName] = shard.events[shard.event[row]];
    opponentsByNumber.get(number).games.push({
      month,
      eventId,
      type,
      eventName,
      round: shard.round[row],
      rating: shard.opponentRating[row],
      colour: shard.colour[row],
      score: shard.score[row],
    });
  }
  const opponents = [...opponentsByNumber.values()];
  return opponents.sort((first, second) => second.games.length - first.games.length);
}

function tallyGames(games) {
  return [2, 1, 0].map((score) => games.filter((game) => game.score === score).length);
}

function makeMeeting(game, context) {
  const { words, eventLink } = context;
  const href = eventLink?.(game.month, `${game.eventId}-${game.type}`);
  const result = GAME_RESULT_WORDS[game.score];
  const facts = [
    words.types[game.type],
    game.round && fillTemplate(words.round_number, game),
    words[GAME_COLOUR_WORDS[game.colour]],
    game.rating && fillTemplate(words.opponent_rated, game),
  ];
  return makeElement(
    "li",
    {},
    makeElement("b", { class: result }, words[result]),
    makeElement(href ? "a" : "span", { href }, game.eventName),
    makeMonthLink(game.month, formatShortMonth(words, game.month), context),
    makeElement("small", {}, facts.filter(Boolean).join(" · ")),
  );
}

function makeHeadToHead({ id, name, games }, context) {
  const { words, playerLink } = context;
  const tallies = Object.entries(words.types).map(([type, label]) => [
    label,
    tallyGames(games.filter((game) => game.type === type)),
  ]);
  if (games.some((game) => game.type !== games[0].type)) {
    tallies.push([words.total, tallyGames(games)]);
  }
  const link = id ? makeElement("a", { href: playerLink(id) }, name) : name;
  return [
    makeElement("h3", { tabindex: "-1" }, link),
    makeTallyTable(words.type, tallies, words),
    makeElement("ul", { class: "meetings" }, games.map((game) => makeMeeting(game, context))),
  ];
}

// Keeps the reader's choice in the browser's history, so that Back from an event returns to it.
function rememberOpponentChoice(opponentChoice) {
  // Browsers limit how often the history may be written, and each typed letter comes here.
  if (JSON.stringify(history.state?.opponentChoice) === JSON.stringify(opponentChoice)) return;
  history.replaceState({ ...history.state, opponentChoice }, "");
}

// Fills `container` with the opponents that fit what is typed in `input`, and keeps it so.
function offerOpponents(opponents, input, container, context) {
  const { words } = context;

  function showOpponent(opponent) {
    const backButton = makeSmallButton(words.other_opponent, () => {
      input.value = "";
      showChoices();
      input.focus();
    });
    container.replaceChildren(...makeHeadToHead(opponent, context), backButton);
  }

  function pick(opponent) {
    rememberOpponentChoice({ id: opponent.id, name: opponent.name });
    showOpponent(opponent);
    // The button that had the focus is gone.
    container.firstChild.focus();
  }

  function makeChoice(opponent) {
    const [won, drawn, lost] = tallyGames(opponent.games);
    const tally = makeElement("small", {}, fillTemplate(words.short_tally, { won, drawn, lost }));
    const label = [makeElement("span", {}, opponent.name), tally];
    return makeElement("li", {}, makeSmallButton(label, () => pick(opponent)));
  }

  function findMatches() {
    const typedWords = foldOpponentName(input.value).split(/[\s,.]+/);
    const isMatch = ({ searchText }) => typedWords.every((word) => searchText.includes(word));
    return opponents.filter(isMatch);
  }

  function showChoices(count = FIRST_OPPONENT_COUNT) {
    rememberOpponentChoice({});
    const matches = findMatches();
    const choices = matches.slice(0, count).map(makeChoice);
    container.replaceChildren(makeElement("ul", { class: "opponent-choices" }, choices));
    if (!matches.length) container.append(makeElement("p", { class: "empty" }, words.never_met));
    if (matches.length > count) {
      const label = fillTemplate(words.all_opponents, { count: matches.length });
      container.append(makeSmallButton(label, () => showChoices(matches.length)));
    }
  }

  input.addEventListener("input", () => showChoices());
  input.addEventListener("keydown", (event) => {
    const [firstMatch] = event.key === "Enter" ? findMatches() : [];
    if (firstMatch) pick(firstMatch);
  });
  const choice = history.state?.opponentChoice;
  const chosen = opponents.find(({ id, name }) => id === choice?.id && name === choice.name);
  if (chosen) showOpponent(chosen);
  else showChoices();
}

// Returns the card, or null if there is no opponent to name. It loads nothing until it is used.
function makeOpponentsCard(record, context) {
  const { words } = context;
  const hasNamedOpponent = ({ tally, unnamed = 0 }) =>
    countGames(tally.reduce(addTallies)) > unnamed;
  if (!Object.values(record.records).some(hasNamedOpponent)) return null;

  const input = makeElement("input", {
    type: "search",
    autocomplete: "off",
    placeholder: words.find_opponent,
    "aria-label": words.find_opponent,
  });
  const content = makeElement("div", {}, makeSmallButton(words.show_opponents, load));

  async function makeContent() {
    const opponents = readOpponents(await context.opponents(), record.id, words);
    const container = makeElement("div", {});
    offerOpponents(opponents, input, container, context);
    return [container];
  }

  function load() {
    input.removeEventListener("focus", load);
    loadGamesInto(content, makeContent, words);
  }

  input.addEventListener("focus", load);
  if (history.state?.opponentChoice) load();
  const heading = makeElement("h2", {}, words.against);
  return makeElement("section", { class: "card opponents" }, heading, input, content);
}
