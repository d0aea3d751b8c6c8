// The page of the federation's rules.

async function renderRules() {
  const cards = about.rules.map(([title, lines]) => makeCard(title, makeSentenceList(lines)));
  return [makeElement("h1", {}, words.rules), ...cards];
}
