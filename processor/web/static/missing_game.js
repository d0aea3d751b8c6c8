// Sends the one game that an event lacks. The server looks for slips, since it has the other games.
"use strict";

const dayInput = document.querySelector("input[name=day]");
const draftKey = `missing game ${location.search}`;
let isSending = false;

const entry = new GameEntry({
  changed: () => sessionStorage.setItem(draftKey, JSON.stringify(entry.state)),
  async submit(game, confirmed) {
    if (isSending) return;
    isSending = true;
    const answer = await send(location.href, { new: game, day: dayInput?.value ?? "", confirmed });
    if (answer.next) {
      sessionStorage.removeItem(draftKey);
      return location.assign(answer.next);
    }
    isSending = false;
    if (answer.code === typingData.doubt) entry.doubt(answer.error);
    else entry.warn(answer.error);
  },
});

entry.state = JSON.parse(sessionStorage.getItem(draftKey)) ?? { round: "" };
entry.round.focus();
addEventListener("pageshow", () => { isSending = false; });
