// Puts a forecast into words. `say(key, blanks)` gives a text of [site_calculator].

function formatForecastNumber(number, decimals, signed = true) {
  const options = { minimumFractionDigits: decimals, useGrouping: false };
  const digits = Math.abs(number).toLocaleString(document.documentElement.lang, options);
  const plus = signed && number > 0 ? "+" : "";
  return `${number < 0 ? "−" : plus}${digits}`;
}

// Returns the label and the figure that stay in sight while games are entered.
function forecastHeadline(forecast, say) {
  const { start, rating } = forecast;
  if (!rating) {
    const label = forecast.needed ? say("needed", { count: forecast.needed }) : say("next_list");
    return [label, words.unrated];
  }
  if (!start.rating) return [say("first_rating"), rating];
  return [say("new_rating"), `${rating} (${formatForecastNumber(rating - start.rating, 0)})`];
}

function* describeForecast(rules, forecast, say) {
  const games = forecast.counted.length;
  const score = formatForecastNumber(totalOf(forecast.counted, "score") / 2, 0, false);
  const describe = forecast.start.rating ? describeForecastChange : describeForecastFirstRating;
  yield* describe(rules, forecast, { games, score }, say);
  const [k, ...otherKs] = forecast.newKs;
  if (otherKs.length) {
    yield say("new_k_unknown", { k, others: otherKs.join(" / ") });
  } else if (k) {
    yield say("new_k", { k });
  }
}

function* describeForecastChange(rules, forecast, totals, say) {
  const { start, k, reached } = forecast;
  const change = formatForecastNumber(forecast.change, 0);
  const expected = formatForecastNumber(totalOf(forecast.counted, "expected") / 100, 2, false);
  if (totals.games) {
    yield say("totals", { ...totals, expected });
    if (k < start.k) yield say("k_limited", { limit: rules.k.period_limit, k });
    yield say("sum", { k, exact: formatForecastNumber(forecast.exact / 100, 2), change });
  } else {
    yield say(forecast.isListed ? "no_games" : "no_games_unlisted");
  }
  if (forecast.isListed && reached < rules.floor.rating) {
    yield say(`floor_${rules.floor.below}`, { reached, floor: rules.floor.rating });
  }
}

function* describeForecastFirstRating(rules, forecast, totals, say) {
  const first = rules.first_rating;
  const { kept, average, performance, estimate } = forecast;
  if (forecast.expired) yield say("expired", { count: forecast.expired });
  if (forecast.hadZero) yield say("had_zero");
  if (kept.length) {
    const lastList = Math.min(...kept.map((game) => game.month)) + first.periods - 1;
    const games = kept.map(({ opponent, score }) => `${opponent} (${"0½1"[score]})`).join(", ");
    yield say("kept", { games, month: formatMonth(words, lastList) });
  }
  if (totals.games) {
    const gain = formatForecastNumber(performance - average, 0);
    yield say("first_totals", totals);
    if (first.draws) yield say("first_draws", first);
    yield say("first_sum", { average, gain, performance });
    if (estimate < performance) yield say("first_limited", first);
  }
  if (forecast.needed) {
    yield say("too_few", { games: first.games, count: forecast.needed });
  } else if (estimate < rules.floor.rating) {
    yield say("too_low", { estimate, floor: rules.floor.rating });
  } else if (!forecast.rating) {
    yield say("no_new_game");
  }
}

function* describeForecastAssumptions(rules, { start }, say) {
  yield say("assumes_month", { month: formatPeriod(latestPeriod()) });
  yield say("assumes_played");
  const hasPeakStep = rules.k.steps.some((step) => step.peak_from || step.peak_under);
  if (start.isNew && hasPeakStep) yield say("assumes_no_peak");
  yield say("assumes_no_decision");
}
