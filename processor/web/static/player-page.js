// The website's page for a player, with the officer's form above the games.
"use strict";

const { record, words, latest: latestList } = JSON.parse(document.getElementById("page").textContent);
const parts = playerPage(record, {
  words,
  latest: latestList,
  playerLink: (id) => `player?${new URLSearchParams({ id })}`,
  statements: async (month, id) => (await fetch(`player-month?${new URLSearchParams({ month, id })}`)).json(),
});
parts.splice(parts.findIndex((part) => part.tagName === "H2"), 0, document.getElementById("edit"));
document.getElementById("player").append(...parts);
