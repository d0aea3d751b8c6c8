// This script only adds conveniences. Every figure on a page is worked out by the server.
"use strict";

const NOTICES_PARAMETER = "said";
const BUSY_MESSAGE_DELAY_MS = 400;
const BYTES_PER_MEGABYTE = 1024 * 1024;
const MANY_FILES = 1000;
const uploadForm = document.querySelector(".drop");

// Takes the notices' token out of the URL, so that a reload does not show them again.
// The progress page keeps it, since that page reloads itself into the page they are meant for.
function removeNoticesFromUrl() {
  const url = new URL(location.href);
  const isProgressPage = document.querySelector("meta[http-equiv=refresh]");
  if (url.searchParams.has(NOTICES_PARAMETER) && !isProgressPage) {
    url.searchParams.delete(NOTICES_PARAMETER);
    history.replaceState(null, "", url);
  }
}

// The second click of a double click would land on whatever the next page has in that place.
function ignoreDoubleClicks() {
  const ignoreRepeatedClick = (event) => {
    const isRepeated = event.detail > 1;
    if (isRepeated && event.target.closest("button:not([type=button]), a")) {
      event.preventDefault();
    }
  };
  document.addEventListener("click", ignoreRepeatedClick, { capture: true });
}

// Lets one form be posted at a time, and shows a message if the server is slow to answer.
function guardSubmissions() {
  const busyMessage = document.getElementById("busy");
  let isSubmitting = false;
  document.addEventListener("submit", (event) => {
    if (event.target.method !== "post") return;
    if (isSubmitting) {
      event.preventDefault();
      return;
    }
    // A download leaves this page in place, and nothing tells when it has come.
    if (event.submitter?.name === "download") return;
    isSubmitting = true;
    setTimeout(() => { busyMessage.hidden = !isSubmitting; }, BUSY_MESSAGE_DELAY_MS);
  });
  // The Back button can restore the page as it was while the form was being posted.
  addEventListener("pageshow", () => {
    isSubmitting = false;
    busyMessage.hidden = true;
  });
}

// Shows the names of the chosen files. An input with `data-posted` also turns its form into an
// upload, and one with `data-send` submits its form at once.
function enableFileInputs() {
  document.addEventListener("change", ({ target: input }) => {
    if (input.type !== "file") return;
    const fileNames = [...input.files].map((file) => file.name).join(", ");
    const output = input.closest(".file-field")?.querySelector("output");
    if (output) output.textContent = fileNames;
    if ("posted" in input.dataset) {
      input.form.method = "post";
      input.form.enctype = "multipart/form-data";
    }
    if ("send" in input.dataset && fileNames) {
      const files = [...input.files];
      if (refuseIfTooMuch(files)) input.value = "";
      else if (input.form !== uploadForm || files.length < MANY_FILES) input.form.requestSubmit();
      else sendInOnePiece(files.map(withPath));
    }
  });
}

const withPath = (file) => ({ file, path: file.webkitRelativePath || file.name });

// Returns a dropped file, or all the files in a dropped folder, each with its path.
async function filesOfEntry(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = entry.createReader();
  const files = [];
  // The browser hands a folder's entries over a hundred at a time.
  for (;;) {
    const children = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!children.length) return files;
    files.push(...(await Promise.all(children.map(filesOfEntry))).flat());
    // A whole disk, dropped by mistake, is not searched to its end.
    if (files.length > Number(uploadForm.dataset.mostFiles)) return files;
  }
}

async function filesOfDrop(dataTransfer) {
  const items = [...dataTransfer.items].filter((item) => item.kind === "file");
  const lists = items.map((item) => {
    // An attachment that is dragged out of a mail program may be on no disk.
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? filesOfEntry(entry) : [{ file, path: file.name }];
  });
  return (await Promise.all(lists)).flat();
}

// The upload form holds the words of each error in its `dataset`.
function showUploadError(name) {
  const message = uploadForm.querySelector("[role=alert]");
  message.className = "problem error";
  message.textContent = uploadForm.dataset[name];
  message.scrollIntoView({ block: "center" });
}

// Says so at once if the server would refuse the files, and not after sending them.
function refuseIfTooMuch(files) {
  if (!uploadForm) return false;
  const megabytes = files.reduce((sum, file) => sum + file.size, 0) / BYTES_PER_MEGABYTE;
  const { mostFiles, mostMegabytes } = uploadForm.dataset;
  const isTooMuch = files.length > Number(mostFiles) || megabytes > Number(mostMegabytes);
  if (isTooMuch) showUploadError("tooMuch");
  return isTooMuch;
}

// Files and folders may be dropped anywhere on the page. A page with no upload form ignores them.
function enableFileDrop() {
  for (const eventType of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(eventType, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      if (!uploadForm) return;
      uploadForm.classList.toggle("over", eventType === "dragover");
      if (eventType === "drop") {
        filesOfDrop(event.dataTransfer).then(sendDropped, () => showUploadError("unreadable"));
      }
    });
  }
}

// To post a form, the browser opens all its files at once, and the system allows only so many.
async function sendInOnePiece(files) {
  const busyMessage = document.getElementById("busy");
  busyMessage.hidden = false;
  try {
    const formData = new FormData();
    for (const { file, path } of files) formData.append("files", file, path);
    const form = new Response(formData);
    const headers = { "Content-Type": form.headers.get("Content-Type") };
    const body = await form.blob();
    const response = await fetch(uploadForm.action, { method: "POST", headers, body });
    location.assign(response.url);
  } catch {
    busyMessage.hidden = true;
    showUploadError("unreadable");
  }
}

function sendDropped(droppedFiles) {
  if (refuseIfTooMuch(droppedFiles.map(({ file }) => file))) return;
  if (droppedFiles.length >= MANY_FILES) {
    sendInOnePiece(droppedFiles);
    return;
  }
  const addFiles = ({ formData }) => {
    for (const { file, path } of droppedFiles) formData.append("files", file, path);
  };
  uploadForm.reset();
  uploadForm.addEventListener("formdata", addFiles);
  uploadForm.requestSubmit();
  uploadForm.removeEventListener("formdata", addFiles);
}

// A button with `data-copy` copies the textarea beside it, and then takes that value as its label.
function enableCopyButtons() {
  document.addEventListener("click", async ({ target: button }) => {
    if (!button.dataset.copy) return;
    const textarea = button.parentElement.querySelector("textarea");
    textarea.select();
    await navigator.clipboard.writeText(textarea.value);
    button.textContent = button.dataset.copy;
  });
}

// The calculator's button adds a blank copy of the last game's row.
function enableAddGameButton() {
  document.addEventListener("click", ({ target: button }) => {
    if (!("addGame" in button.dataset)) return;
    const row = button.previousElementSibling.cloneNode(true);
    for (const field of row.querySelectorAll("input, select")) field.value = "";
    button.before(row);
    row.querySelector("input").focus();
  });
}

// Fetches the search page at each keystroke, and puts its results into this page.
function enableLiveSearch() {
  const searchForm = document.querySelector("[data-search]");
  let latestRequestNumber = 0;
  searchForm?.addEventListener("input", async () => {
    latestRequestNumber += 1;
    const requestNumber = latestRequestNumber;
    const query = `?${new URLSearchParams(new FormData(searchForm))}`;
    const response = await fetch(query);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const results = page.getElementById("found");
    const isOutdated = requestNumber !== latestRequestNumber;
    if (isOutdated || !results) return;
    document.getElementById("found").replaceChildren(...results.childNodes);
    history.replaceState(null, "", query);
  });
}

// Editing a form removes the element that its `data-outdates` names. The rules page uses this for
// its Save form, since edited rules must be tried again before they are saved.
function removeOutdatedElementOnEdit() {
  document.addEventListener("input", ({ target: field }) => {
    const outdatedId = field.form?.dataset.outdates;
    document.getElementById(outdatedId)?.remove();
  });
}

removeNoticesFromUrl();
ignoreDoubleClicks();
guardSubmissions();
enableFileInputs();
enableFileDrop();
enableCopyButtons();
enableAddGameButton();
enableLiveSearch();
removeOutdatedElementOnEdit();
