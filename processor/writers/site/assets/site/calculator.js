// The calculator's page. Typing refreshes the figures, and any other change draws it again.

const CALCULATOR_MATCHES_SHOWN = 8;

// Returns a player under their present ID, or null if the site does not have them.
async function loadCalculatorPlayer(setup, id) {
  const record = lookUp(await loadData(`calculator/${shardNumber(id, setup.shards)}`), id);
  if (!record) return null;
  if (typeof record === "string") return loadCalculatorPlayer(setup, record);
  const [name, ages, ratings, pending] = record;
  return { id, name, ages, ratings, pending };
}

async function renderCalculator(query) {
  const setup = await loadData("calculator/setup");
  const say = (key, blanks) => fillTemplate(setup.words[key], blanks);
  const warn = (text) => makeElement("p", { class: "revised", role: "alert" }, text);
  const heading = makeElement("h1", {}, say("title"));
  const state = parseCalculatorQuery(query, setup);
  if (!state) {
    const link = makeElement("a", { href: "#/calculator" }, say("start_again"));
    return [heading, warn(say("damaged")), link];
  }

  const people = [state, ...state.events.flatMap((event) => event.games)].filter(({ id }) => id);
  const loadPlayer = async (person) => {
    person.player = await loadCalculatorPlayer(setup, person.id);
  };
  await Promise.all(people.map(loadPlayer));
  const latest = latestPeriod();
  const isOld = state.list && state.list !== latest;
  const notices = [
    isOld && say("old_link", { month: formatPeriod(latest) }),
    people.some((person) => !person.player) && say("missing_player"),
  ];
  for (const person of people) person.id = person.player?.id ?? "";
  state.list = latest;
  if (!state.events.length) {
    state.events.push({ ...blankCalculatorEvent(), games: [blankCalculatorGame()] });
  }

  const month = formatMonth(words, setup.rules.standard.month);
  const intro = makeElement("p", { class: "facts" }, say("intro", { month }));
  const page = new CalculatorPage(setup, state, say);
  return [heading, intro, ...notices.filter(Boolean).map(warn), page.element];
}

class CalculatorPage {
  constructor(setup, state, say) {
    Object.assign(this, { setup, state, say });
    this.element = makeElement("div", { class: "calculator" });
    this.draw();
  }

  get rules() {
    return this.setup.rules[this.state.type];
  }

  // Returns an opponent's rating in force, or null while there is no sound entry.
  opponentOf({ player, rating }) {
    if (!player && !Number.isInteger(rating)) return null;
    return ratingInForce(this.rules, player ?? UNNAMED_PLAYER, rating);
  }

  // Forecasts the finished games, with another score for one game if that is given.
  forecast(triedGame, triedScore) {
    const rows = [];
    const events = this.state.events.map((event) => {
      const games = event.games.flatMap((game) => {
        const score = game === triedGame ? triedScore : game.score;
        const opponent = this.opponentOf(game);
        if (!opponent || score === null) return [];
        rows.push(game);
        return [{ opponent: opponent.rating, score }];
      });
      return { ...event, games };
    });
    const { player, rating, k } = this.state;
    const typed = { rating: Number.isNaN(rating) ? null : rating, k: k || null };
    const forecast = forecastRating(this.rules, player ?? UNNAMED_PLAYER, typed, events);
    return { ...forecast, tried: forecast.games[rows.indexOf(triedGame)] };
  }

  // `focusOn` is the player or game whose first field takes the focus.
  draw(focusOn) {
    this.refreshers = [];
    this.partsByOwner = new Map();
    this.element.replaceChildren(this.makePlayerCard(), this.makeGamesCard(), ...this.makeResult());
    this.refresh();
    this.partsByOwner.get(focusOn)?.querySelector("input")?.focus();
  }

  refresh() {
    const { state } = this;
    const people = [state, ...state.events.flatMap((event) => event.games)];
    const hasFault = Number.isNaN(state.k) || people.some(({ rating }) => Number.isNaN(rating));
    const forecast = this.forecast();
    this.link = hasFault ? "" : new URL(`#/calculator?${calculatorQuery(state)}`, location).href;
    for (const refresher of this.refreshers) refresher(forecast);
    if (this.link && this.element.isConnected) history.replaceState(history.state, "", this.link);
  }

  // Makes an element that is filled again at every refresh.
  makeLive(tag, attributes, makeContent) {
    const element = makeElement(tag, attributes);
    this.refreshers.push((forecast) => {
      element.replaceChildren(...[makeContent(forecast)].flat().filter(hasContent));
    });
    return element;
  }

  makeButton(content, action, attributes = {}) {
    const button = makeElement("button", { type: "button", ...attributes }, content);
    button.addEventListener("click", action);
    return button;
  }

  makeRemoveButton(action) {
    return this.makeButton("×", action, { class: "remove", "aria-label": this.say("remove") });
  }

  // Makes a drop-down for a property of `owner`. Each option is [value, text].
  makeChoice(label, owner, key, options, onChange) {
    const items = options.map(([, text]) => makeElement("option", {}, text));
    const select = makeElement("select", {}, items);
    select.selectedIndex = options.findIndex(([value]) => value === owner[key]);
    select.addEventListener("change", () => {
      owner[key] = options[select.selectedIndex][0];
      onChange();
    });
    return makeElement("label", {}, label, select);
  }

  // Makes a box that finds players by name. In a game's box, a short number is a rating.
  makePicker(person, label) {
    const isGame = person !== this.state;
    const attributes = { placeholder: label, "aria-label": label, autocomplete: "off" };
    const input = makeElement("input", { ...attributes, value: isGame && person.rating });
    const matches = makeElement("div", { class: "matches", "aria-live": "polite" });
    const { rating: highest } = this.setup.highest;
    const sayFailed = (error) => matches.replaceChildren(makeFailureNotice(error, searchOrFail));

    const pick = async (id) => {
      const player = await loadCalculatorPlayer(this.setup, id);
      Object.assign(person, { id: player.id, player, rating: null, k: null });
      this.draw(isGame && person);
    };
    const makeMatch = ({ id, name, rating, club }, ratingType) => {
      const facts = [ratingType === this.state.type && rating, club].filter(Boolean).join(" · ");
      const content = [name, makeElement("small", {}, facts)];
      return this.makeButton(content, () => pick(id).catch(sayFailed), { class: "match" });
    };
    const search = async () => {
      const text = input.value.trim();
      const isRating = isGame && /^\d+$/.test(text) && text.length <= `${highest}`.length;
      if (isGame) person.rating = isRating ? parseCalculatorNumber(text, 0, highest) : null;
      this.refresh();
      if (!text || isRating) return matches.replaceChildren();
      const found = await findPlayers(text);
      if (text !== input.value.trim()) return;
      const players = found.players.filter(({ id }) => id !== this.state.id);
      const shownPlayers = players.slice(0, CALCULATOR_MATCHES_SHOWN);
      matches.replaceChildren(...shownPlayers.map((player) => makeMatch(player, found.ratingType)));
      matches.classList.toggle("certain", players.length === 1 && !found.isNear);
      if (players.length && found.isNear) matches.prepend(words.near_players);
      if (!players.length) matches.append(this.say("no_match"));
      if (players.length > CALCULATOR_MATCHES_SHOWN) matches.append(this.say("more_matches"));
    };
    const searchOrFail = () => search().catch(sayFailed);
    input.addEventListener("input", searchOrFail);
    input.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") matches.querySelector("button")?.click();
    });
    return makeElement("div", {}, input, matches);
  }

  makeName({ id, name }) {
    return makeElement("a", { href: playerLink(id) }, name);
  }

  // Makes the box for the player's rating or K. Left blank, it shows the figure that is used.
  makeNumberField(key, least, readUsual) {
    const { state } = this;
    const input = makeElement("input", { inputmode: "numeric", value: state[key] });
    input.addEventListener("input", () => {
      state[key] = parseCalculatorNumber(input.value.trim(), least, this.setup.highest[key]);
      this.refresh();
    });
    this.refreshers.push(({ start }) => {
      input.placeholder = start.rating ? readUsual(start) : "–";
    });
    return makeElement("label", {}, this.say(key), input);
  }

  describeSource({ rating, source }, typedRating) {
    const { say, setup } = this;
    if (Number.isNaN(typedRating)) return say("bad_rating", { most: setup.highest.rating });
    const month = formatPeriod(this.state.list);
    const origin = say(`source_${source}`, { rating, month });
    if (!typedRating || source === "typed") return origin;
    const tooLow = say("under_floor", { floor: this.rules.latest_floor });
    return `${tooLow} ${source === "none" ? say("counts_as_unrated") : origin}`;
  }

  describeStart({ start }) {
    const { state, say } = this;
    if (!state.player && state.rating === null && state.k === null && !start.rating) {
      return say("who_hint");
    }
    const sentences = [this.describeSource(start, state.rating)];
    if (Number.isNaN(state.k)) sentences.push(say("bad_k", { most: this.setup.highest.k }));
    if (start.rating && state.k === null && start.otherKs.length) {
      sentences.push(say("k_assumed", { k: start.k, others: start.otherKs.join(" / ") }));
    }
    return sentences.join(" ").trim();
  }

  makePlayerCard() {
    const { state, say } = this;
    const forget = () => {
      Object.assign(state, { id: "", player: null, rating: null, k: null });
      this.draw(state);
    };
    const changeType = () => {
      // What was typed over a named player's figures was meant for the other list.
      if (state.player) Object.assign(state, { rating: null, k: null });
      this.draw();
      this.element.querySelector("select").focus();
    };
    const who = state.player
      ? [this.makeName(state.player), this.makeRemoveButton(forget)]
      : this.makePicker(state, say("your_name"));
    const fields = [
      this.makeChoice(words.type, state, "type", Object.entries(words.types), changeType),
      this.makeNumberField("rating", 0, (start) => start.rating),
      this.makeNumberField("k", 1, (start) => start.usualK),
    ];
    const card = makeCard(
      say("you"),
      makeElement("div", { class: "who" }, who),
      makeElement("div", { class: "fields" }, fields),
      this.makeLive("small", {}, (forecast) => this.describeStart(forecast)),
    );
    this.partsByOwner.set(state, card);
    return card;
  }

  makeResultButton(game, score) {
    const symbol = this.say(["loss", "draw", "win"][score]);
    const worth = this.makeLive("b", {}, () => {
      const { tried, estimate } = this.forecast(game, score);
      if (tried?.status === "pending") return `→ ${estimate}`;
      return tried?.status === "counted" && formatForecastNumber(tried.change / 100, 2);
    });
    const button = this.makeButton([symbol, worth], () => {
      game.score = game.score === score ? null : score;
      this.refresh();
      // Whoever types a whole name and goes on to the result means the only player found.
      this.partsByOwner.get(game).querySelector(".certain .match")?.click();
    });
    this.refreshers.push(() => button.setAttribute("aria-pressed", game.score === score));
    return button;
  }

  describeGame(game) {
    const opponent = this.opponentOf(game);
    if (Number.isNaN(game.rating)) return this.describeSource({}, NaN);
    if (!opponent) return game.score !== null && this.say("no_opponent");
    // Any result but a loss shows whether the game can count.
    const { status, expected, cappedAt } = this.forecast(game, game.score ?? 1).tried;
    const blanks = { expected: formatForecastNumber(expected / 100, 2, false), gap: cappedAt };
    const key = status === "counted" && cappedAt ? "game_capped" : `game_${status}`;
    return `${this.describeSource(opponent, game.rating)} ${this.say(key, blanks)}`.trim();
  }

  makeGameRow(event, game) {
    const remove = () => {
      event.games = event.games.filter((other) => other !== game);
      const events = this.state.events.filter((other) => other.games.length);
      this.state.events = events.length ? events : [event];
      this.draw();
    };
    const label = this.say("opponent");
    const who = game.player ? this.makeName(game.player) : this.makePicker(game, label);
    const buttons = [2, 1, 0].map((score) => this.makeResultButton(game, score));
    const row = makeElement(
      "div",
      { class: "game" },
      makeElement("div", { class: "who" }, who, this.makeRemoveButton(remove)),
      makeElement("div", { class: "results" }, buttons),
      this.makeLive("small", {}, () => this.describeGame(game)),
    );
    this.partsByOwner.set(game, row);
    return row;
  }

  addGame(event) {
    const game = blankCalculatorGame();
    event.games.push(game);
    this.draw(game);
  }

  // Hides what is about events, unless the player is unrated or the rules change within the month.
  onlyIfEventsMatter(element) {
    this.refreshers.push(({ start }) => {
      const isOneEvent = this.state.events.length === 1 && this.rules.by_start.length === 1;
      element.hidden = start.rating > 0 && isOneEvent;
    });
    return element;
  }

  makeEvent(event, index) {
    const { say, rules } = this;
    const refresh = () => this.refresh();
    const kinds = [[false, say("tournament")], [true, say("match")]];
    const month = formatPeriod(this.state.list);
    event.day = editionOnDay(rules, event.day).day;
    const days = rules.by_start.map(({ day }) => [day, say("from_day", { day, month })]);
    const choices = [
      this.makeChoice(say("event", { number: index + 1 }), event, "isMatch", kinds, refresh),
      days.length > 1 && this.makeChoice(say("began"), event, "day", days, refresh),
    ];
    return [
      this.onlyIfEventsMatter(makeElement("div", { class: "event" }, choices)),
      ...event.games.map((game) => this.makeGameRow(event, game)),
      this.makeButton(say("add_game"), () => this.addGame(event)),
    ];
  }

  makeGamesCard() {
    const { events } = this.state;
    const addEvent = this.makeButton(this.say("add_event"), () => {
      const event = blankCalculatorEvent();
      events.push(event);
      this.addGame(event);
    });
    const parts = events.flatMap((event, index) => this.makeEvent(event, index));
    return makeCard(words.games, ...parts, this.onlyIfEventsMatter(addEvent));
  }

  makeResult() {
    const { say, rules } = this;
    const headline = this.makeLive("p", { class: "headline", role: "status" }, (forecast) => {
      const [label, figure] = this.link ? forecastHeadline(forecast, say) : [say("fault"), ""];
      const games = this.state.events.flatMap((event) => event.games);
      const count = games.filter((game) => game.score !== null && !this.opponentOf(game)).length;
      const warning = count > 0 && this.link && makeElement("em", {}, say("left_out", { count }));
      return [makeElement("span", {}, label, warning), makeElement("b", {}, figure)];
    });
    this.refreshers.push(({ start, games }) => {
      headline.hidden = !this.state.player && !start.rating && !games.length;
    });
    const makeList = (describe) =>
      this.makeLive("div", {}, (forecast) => {
        return this.link && makeSentenceList([...describe(rules, forecast, say)]);
      });
    const rulesLink = makeElement("a", { href: "#/rules" }, words.rules);
    return [
      headline,
      makeCard(say("working"), makeList(describeForecast), ...this.makeSharing()),
      makeCard(say("assumptions"), makeList(describeForecastAssumptions), rulesLink),
    ];
  }

  makeSharing() {
    const box = makeElement("input", { readonly: true, "aria-label": this.say("link") });
    const button = this.makeButton("", () => {
      box.select();
      // Unlike navigator.clipboard, this works on a host without HTTPS too.
      if (document.execCommand("copy")) button.textContent = this.say("copied");
    });
    this.refreshers.push(() => {
      box.value = this.link;
      button.disabled = !this.link;
      button.textContent = this.say("copy");
    });
    return [makeElement("div", { class: "sharing" }, box, button)];
  }
}
