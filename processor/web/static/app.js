// Conveniences only: every figure on a page is worked out by the server.
"use strict";

const address = new URL(location.href);
if (address.searchParams.has("said") && !document.querySelector("meta[http-equiv=refresh]")) {
  address.searchParams.delete("said");
  history.replaceState(null, "", address);
}

// The second click of a double click would land on whatever the next page has in that place.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button:not([type=button]), a")) event.preventDefault();
}, true);

let sending = false;
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (sending) return event.preventDefault();
  sending = true;
  setTimeout(() => { document.getElementById("busy").hidden = !sending; }, 400);
});
addEventListener("pageshow", () => {
  sending = false;
  document.getElementById("busy").hidden = true;
});

document.addEventListener("change", ({ target }) => {
  if (target.type !== "file") return;
  const names = [...target.files].map((file) => file.name).join(", ");
  const shown = target.closest(".file-field")?.querySelector("output");
  if (shown) shown.textContent = names;
  if ("posted" in target.dataset) Object.assign(target.form, { method: "post", enctype: "multipart/form-data" });
  if ("send" in target.dataset && names) target.form.requestSubmit();
});

// Files may be dropped anywhere on the page.
const drop = document.querySelector(".drop");
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    drop?.classList.toggle("over", name === "dragover");
    if (name === "drop" && drop) {
      drop.elements.files.files = event.dataTransfer.files;
      drop.requestSubmit();
    }
  });
}

document.addEventListener("click", async ({ target }) => {
  if (target.dataset.copy) {
    const text = target.parentElement.querySelector("textarea");
    text.select();
    await navigator.clipboard.writeText(text.value);
    target.textContent = target.dataset.copy;
  }
  if ("addGame" in target.dataset) {
    const row = target.previousElementSibling.cloneNode(true);
    for (const input of row.querySelectorAll("input, select")) input.value = "";
    target.before(row);
    row.querySelector("input").focus();
  }
});

const search = document.querySelector("[data-search]");
let latest = 0;
search?.addEventListener("input", async () => {
  const mine = ++latest;
  const query = `?${new URLSearchParams(new FormData(search))}`;
  const page = new DOMParser().parseFromString(await (await fetch(query)).text(), "text/html");
  const found = page.getElementById("found");
  if (mine !== latest || !found) return;
  document.getElementById("found").replaceChildren(...found.childNodes);
  history.replaceState(null, "", query);
});

// What was tried is no longer what the form shows, so it must be tried again before it is saved.
document.addEventListener("input", ({ target }) => document.getElementById(target.form?.dataset.outdates)?.remove());
