// The calculator's arithmetic, which a test holds equal to processor/engine/. `rules` are one
// type's, from writers/site/calculator.py. Scores are half points, and changes are hundredths.

// A player of whom nothing is known. The ages are those that they may turn this year.
const UNNAMED_PLAYER = { ages: [0, Infinity], ratings: {}, pending: {} };

function totalOf(items, key) {
  return items.reduce((total, item) => total + item[key], 0);
}

function divideHalfUp(numerator, denominator) {
  return Math.floor((2 * numerator + denominator) / (2 * denominator));
}

// Returns the rating at which someone plays, and its source. A typed one takes the list's place.
function ratingInForce(rules, player, typedRating) {
  const isTyped = typedRating !== null;
  const floor = Math.min(rules.latest_floor, rules.floor.rating);
  const rating = typedRating ?? player.ratings[rules.type]?.[0] ?? 0;
  const standardRating = player.ratings.standard?.[0];
  if (rating >= floor) return { rating, source: isTyped ? "typed" : "list" };
  if (rating && rules.floor.below === "hold") return { rating: floor, source: "floor" };
  // RB 7.2.1: a standard rating stands in for a missing one.
  if (!isTyped && rules.borrows_standard && standardRating) {
    return { rating: standardRating, source: "standard" };
  }
  return { rating: rules.starting_rating, source: rules.starting_rating ? "start" : "none" };
}

// 8.3.3: the first step that fits gives K. A condition of 0 is not set.
function kFromSteps(steps, { rating, peak, games, age }) {
  const fits = (step) =>
    rating >= step.rating_from &&
    rating < (step.rating_under || Infinity) &&
    peak >= step.peak_from &&
    peak < (step.peak_under || Infinity) &&
    games < (step.games_under || Infinity) &&
    age <= (step.age_to || Infinity);
  return steps.find(fits).k;
}

// Returns a career on each side of every limit of K that the site cannot place the player by.
// The first is the oldest player with the most games and the lowest peak.
function possibleCareers(rules, ages, known, newGames) {
  const steps = [...rules.latest_steps, ...rules.k.steps];
  const limits = (...keys) => steps.flatMap((step) => keys.map((key) => step[key]));
  const within = (least, most, values) =>
    [...new Set(values)].filter((value) => least <= value && value <= most);
  const { rating } = known;
  const ageLimits = limits("age_to").flatMap((age) => [age + 1, age, age - 1]);
  const gameLimits = limits("games_under").flatMap((games) => [games, games - 1, games - newGames]);
  const allGames = within(0, Infinity, [Math.max(...gameLimits), ...gameLimits]);
  const allPeaks = within(rating, Infinity, [rating, ...limits("peak_from", "peak_under")]);
  const isKnown = known.games !== undefined;
  return within(...ages, [ages[1], ages[0], ...ageLimits]).flatMap((age) =>
    (isKnown ? [known.games] : allGames).flatMap((games) =>
      (isKnown ? [Math.max(known.peak, rating)] : allPeaks).map((peak) => ({
        rating, peak, games, age,
      })),
    ),
  );
}

// Returns where the player starts: their rating, their K, and the careers that fit those.
function startingPoint(rules, player, typed, newGames) {
  const { rating, source } = ratingInForce(rules, player, typed.rating);
  const [, listedK, games, peak] = player.ratings[rules.type] ?? [];
  const isNew = ["standard", "start", "none"].includes(source);
  const past = isNew ? { games: 0, peak: 0 } : source === "list" && { games, peak };
  const careers = possibleCareers(rules, player.ages, { rating, ...past }, newGames);

  function kOf(career) {
    if (!isNew) return kFromSteps(rules.latest_steps, career);
    const age = rules.k.starts_as_adult ? Infinity : career.age;
    return kFromSteps(rules.k.steps, { ...career, age });
  }

  const knownK = isNew ? null : listedK;
  const usualK = knownK ?? kOf(careers[0]);
  const otherKs = knownK ? [] : [...new Set(careers.map(kOf))].filter((k) => k !== usualK);
  const fitting = careers.filter((career) => kOf(career) === (knownK ?? typed.k));
  const k = typed.k ?? usualK;
  return { rating, source, isNew, k, usualK, otherKs, careers: fitting.length ? fitting : careers };
}

function editionOnDay(rules, startDay) {
  return rules.by_start.filter(({ day }) => day <= startDay).pop();
}

// Says whether a game counts, and gives its expected score from table 8.1.2.
function assessGame(rules, rating, event, { opponent, score }) {
  const edition = editionOnDay(rules, event.day);
  const { cap, exclusion } = edition;
  const gap = Math.abs(rating - opponent);
  // 8.3.1: the gap is capped, unless the player's rating makes them exempt.
  const isCapped = gap > cap.gap && rating < (cap.exempt_from || Infinity);
  const countedGap = isCapped ? cap.gap : gap;
  const advantage = edition.largest_gaps.filter((largest) => largest < countedGap).length;
  const expected = 50 + Math.sign(rating - opponent) * advantage;

  let status = "counted";
  if (event.isMatch && !(rating && opponent)) {
    status = "not-rated"; // 6.1
  } else if (!opponent) {
    status = rating ? "unrated-opponent" : "both-unrated";
  } else if (!rating) {
    status = "pending";
  } else if (gap >= (exclusion.gap || Infinity) && Math.max(rating, opponent) > exclusion.above) {
    status = "rating-gap"; // RB 7.3.1
  }
  return { event, opponent, score, status, expected, cappedAt: isCapped ? cap.gap : 0 };
}

// 8.3.2 to 8.3.4: the games are added up, and rounded once with halves going away from zero.
function forecastChange(rules, start, games) {
  const counted = games.filter((game) => game.status === "counted");
  const limit = rules.k.period_limit || Infinity;
  const k = Math.min(start.k, Math.floor(limit / Math.max(counted.length, 1)));
  for (const game of counted) game.change = k * (game.score * 50 - game.expected);
  const exact = totalOf(counted, "change");
  const change = Math.sign(exact) * divideHalfUp(Math.abs(exact), 100);

  // A standard or a starting rating is published only after a counted game.
  const isListed = counted.length > 0 || !start.isNew;
  const reached = start.rating + change;
  const underFloor = rules.floor.below === "hold" ? rules.floor.rating : 0;
  const rating = reached < rules.floor.rating ? underFloor : reached;
  return { counted, k, exact, change, reached, isListed, rating: isListed ? rating : 0 };
}

// 7.1.4 and 8.2. `earlier` has the pending games. It is empty if all were disregarded, and missing
// if there are none at all.
function forecastFirstRating(rules, earlier, games) {
  const first = rules.first_rating;
  const kept = (earlier ?? [])
    .map(([month, opponent, score]) => ({ month, opponent, score }))
    .filter(({ month }) => rules.month - month < first.periods);
  const expired = (earlier?.length ?? 0) - kept.length;
  const pendingGames = () => games.filter((game) => game.status === "pending");

  // 8.2.1: a zero score in a player's first event is disregarded.
  const hadZero = earlier?.length === 0 && first.periods > 1;
  const debut = pendingGames().filter((game, _, all) => game.event === all[0].event);
  if (!kept.length && !hadZero && !totalOf(debut, "score")) {
    for (const game of debut) game.status = "disregarded";
  }

  const counted = [...kept, ...pendingGames()];
  const score = totalOf(counted, "score");
  const withDraws = Math.max(counted.length + first.draws, 1);
  const ratingsSum = totalOf(counted, "opponent") + first.draws * first.draw_rating;
  const overHalf = divideHalfUp((score + first.draws) * 50, withDraws) - 50;
  const winsLessLosses = score - counted.length;
  let gain = Math.sign(overHalf) * first.dp[Math.abs(overHalf)] * withDraws;
  if (first.method === "linear") gain = first.per_game * winsLessLosses;
  if (first.method === "half-points" && winsLessLosses > 0) {
    gain = first.per_half_point * winsLessLosses * withDraws;
  }
  const performance = divideHalfUp(ratingsSum + gain, withDraws);
  const estimate = Math.min(performance, first.maximum);
  const needed = Math.max(first.games - counted.length, 0);
  const isPublished = counted.length > kept.length && !needed && estimate >= rules.floor.rating;
  const average = divideHalfUp(ratingsSum, withDraws);
  const rating = isPublished ? estimate : 0;
  return { counted, kept, expired, hadZero, average, performance, estimate, needed, rating };
}

// Works out the next list. `typed` is {rating, k}, each null unless it was typed. The events are in
// order of play, each {day, isMatch, games}, and a game is {opponent, score}, by rating in force.
function forecastRating(rules, player, typed, events) {
  const { rating } = ratingInForce(rules, player, typed.rating);
  const games = events.flatMap((event) =>
    event.games.map((game) => assessGame(rules, rating, event, game)),
  );
  const countedGames = games.filter((game) => game.status === "counted").length;
  const start = startingPoint(rules, player, typed, countedGames);
  const outcome = rating
    ? forecastChange(rules, start, games)
    : forecastFirstRating(rules, player.pending[rules.type], games);
  const newKs = start.careers.map((career) =>
    kFromSteps(rules.k.steps, {
      rating: outcome.rating,
      peak: Math.max(career.peak, outcome.rating),
      games: career.games + outcome.counted.length,
      age: career.age + rules.birthdays,
    }),
  );
  return { start, games, ...outcome, newKs: outcome.rating ? [...new Set(newKs)] : [] };
}
