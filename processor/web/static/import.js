// Conveniences for the table of past events.
"use strict";

const eventsForm = document.getElementById("events");
let hasUnsavedChanges = false;

eventsForm?.addEventListener("change", ({ target: field }) => {
  if ("tickAll" in field.dataset) {
    // A folded copy is ticked only by itself.
    for (const box of eventsForm.querySelectorAll("td > [name=row]")) box.checked = field.checked;
  } else if (field.type !== "checkbox" && field.closest("tbody")) {
    hasUnsavedChanges = true;
  }
});
eventsForm?.addEventListener("submit", () => { hasUnsavedChanges = false; });
addEventListener("beforeunload", (event) => {
  if (hasUnsavedChanges) event.preventDefault();
});
