// Draws the website's page for a player, with the officer's form above the games.
// `playerPage` comes from player.js, which the app shares with the website.
"use strict";

async function fetchStatements(month, id) {
  const response = await fetch(`player-month?${new URLSearchParams({ month, id })}`);
  return response.json();
}

function showPlayerWithEditForm() {
  const pageData = JSON.parse(document.getElementById("page").textContent);
  const elements = playerPage(pageData.record, {
    words: pageData.words,
    latest: pageData.latest,
    playerLink: (id) => `player?${new URLSearchParams({ id })}`,
    statements: (month) => fetchStatements(month, pageData.record.id),
    opponents: async () => pageData.opponents,
  });
  const firstHeadingIndex = elements.findIndex((element) => element.tagName === "H2");
  elements.splice(firstHeadingIndex, 0, document.getElementById("edit"));
  document.getElementById("player").append(...elements);
}

showPlayerWithEditForm();
