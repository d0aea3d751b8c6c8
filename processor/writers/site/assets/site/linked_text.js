// Shows the federation's own text. It is plain text, in which only addresses become links.

const WEB_ADDRESS = /\b(?:https?:\/\/|www\.)[^\s<>"“”]+/;
const MAIL_ADDRESS = /[\w.%+-]+@[\w-]+(?:\.[\w-]+)+/;
const ANY_ADDRESS = new RegExp(`(${WEB_ADDRESS.source})|${MAIL_ADDRESS.source}`, "gi");

// Takes off what belongs to the sentence: its punctuation, a bracket that the address did not open,
// and a Turkish ending such as "'de".
function trimWebAddress(text) {
  const closingMarks = text.includes("(") ? /[.,;:!?…»\]]+$/ : /[.,;:!?…»\])]+$/;
  return text.replace(/['’].*/, "").replace(closingMarks, "");
}

function linkAddresses(paragraph) {
  const parts = [];
  let position = 0;
  for (const match of paragraph.matchAll(ANY_ADDRESS)) {
    const [found, webAddress] = match;
    const text = webAddress ? trimWebAddress(found) : found;
    const href = webAddress ? text.replace(/^www\./i, "https://$&") : `mailto:${text}`;
    parts.push(paragraph.slice(position, match.index), makeElement("a", { href }, text));
    position = match.index + text.length;
  }
  return [...parts, paragraph.slice(position)];
}

// An empty line begins a new paragraph.
function makeLinkedParagraphs(wholeText) {
  const paragraphs = wholeText.split(/\n\s*\n/).map((paragraph) => paragraph.trim());
  return paragraphs.filter(Boolean).map((text) => makeElement("p", {}, linkAddresses(text)));
}
