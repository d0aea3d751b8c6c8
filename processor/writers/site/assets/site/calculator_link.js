// The calculator's state, and the link that holds it. docs/website.md describes the link.

const LINK_RESULTS = ["l", "d", "w"]; // The index is the score in half points.
const LINK_CHECK_VALUES = 36 ** 4;

function blankCalculatorGame() {
  return { id: "", rating: null, score: null };
}

function blankCalculatorEvent() {
  return { day: 1, isMatch: false, games: [] };
}

function calculatorQuery({ list, id, type, rating, k, events }) {
  const fields = Object.entries({ list, id, type, rating, k });
  for (const event of events) {
    fields.push(["e", `${event.isMatch ? "m" : ""}${event.day}`]);
    for (const game of event.games) {
      const opponent = game.id ? `_${game.id}` : (game.rating ?? "");
      fields.push(["g", `${LINK_RESULTS[game.score] ?? "n"}${opponent}`]);
    }
  }
  const query = new URLSearchParams(fields.filter(([, value]) => hasContent(value)));
  // A link that is cut short may still look sound, with 1850 turned into 18.
  query.append("check", shardNumber(`${query}`, LINK_CHECK_VALUES).toString(36));
  return query;
}

// Returns a whole number from `least` to `most`, null for a blank, and NaN for anything else.
function parseCalculatorNumber(text, least, most) {
  if (!text) return null;
  return /^\d+$/.test(text) && least <= text && text <= most ? Number(text) : NaN;
}

// Returns the state that a link holds, or null if the link is damaged.
function parseCalculatorQuery(query, setup) {
  const parseRating = (text) => parseCalculatorNumber(text, 0, setup.highest.rating);
  const state = {
    list: query.get("list"),
    id: query.get("id") ?? "",
    type: query.get("type") ?? "standard",
    rating: parseRating(query.get("rating")),
    k: parseCalculatorNumber(query.get("k"), 1, setup.highest.k),
    events: [],
  };
  for (const [name, text] of query) {
    if (name === "e") {
      const parts = /^(m?)([1-9]\d?)$/.exec(text);
      if (!parts) return null;
      state.events.push({ day: Number(parts[2]), isMatch: parts[1] === "m", games: [] });
    } else if (name === "g") {
      const parts = /^([ldwn])(?:_(.+)|(\d*))$/s.exec(text);
      if (!parts || !state.events.length) return null;
      const score = parts[1] === "n" ? null : LINK_RESULTS.indexOf(parts[1]);
      const game = { id: parts[2] ?? "", rating: parseRating(parts[3]), score };
      state.events[state.events.length - 1].games.push(game);
    }
  }
  // A link that only says where to start, as on a player's page, needs no check.
  const needsCheck = ["list", "e", "check"].some((name) => query.has(name));
  const failsCheck = needsCheck && query.get("check") !== calculatorQuery(state).get("check");
  const hasBadNumber = [state.rating, state.k].some(Number.isNaN);
  return failsCheck || hasBadNumber || !lookUp(setup.rules, state.type) ? null : state;
}
