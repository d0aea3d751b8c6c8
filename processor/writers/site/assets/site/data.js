// Loads the figures, which come ready from the scripts in data/.

const CRC32_POLYNOMIAL = 0xedb88320;
const EDITION_PARAMETER = "edition";

// These hold data/about.js, which describes the site, and its texts. They are set by loadAbout().
let about;
let words;

const dataPromisesByName = new Map();
const arrivalsByName = new Map();
let editionCheck = null;

class LoadError extends Error {}

// Each script in data/ calls this function with its name and its content.
function received(name, data) {
  arrivalsByName.set(name, data);
}

async function loadAbout() {
  about = await loadData("about");
  words = about.words;
}

// Returns a promise of a data file's content. A file is loaded once, or again after a failure.
function loadData(name) {
  if (!isDataRequested(name)) {
    const promise = loadFromThisEdition(name);
    dataPromisesByName.set(name, promise);
    promise.catch(() => dataPromisesByName.delete(name));
  }
  return dataPromisesByName.get(name);
}

function isDataRequested(name) {
  return dataPromisesByName.has(name);
}

// The files keep their names from list to list. The edition in the address keeps an old file in a
// cache away from a new page, and the check keeps a new file away from an old page.
async function loadFromThisEdition(name) {
  const dataPromise = runDataScript(name, document.documentElement.dataset.edition);
  dataPromise.catch(() => {}); // A file may be missing because the edition has changed.
  editionCheck = editionCheck || checkEdition().finally(() => (editionCheck = null));
  await editionCheck;
  return dataPromise;
}

// Asks the host which edition it has. If that is not this page's, it opens the page again at an
// address that no cache has seen.
async function checkEdition() {
  const edition = String(await runDataScript("edition", Date.now()));
  const address = new URL(location.href);
  const triedEdition = address.searchParams.get(EDITION_PARAMETER);
  if (edition === document.documentElement.dataset.edition) {
    address.searchParams.delete(EDITION_PARAMETER);
    if (triedEdition) history.replaceState(history.state, "", address);
    return;
  }
  if (edition === triedEdition) throw new LoadError("The site is only partly uploaded.");
  address.searchParams.set(EDITION_PARAMETER, edition);
  location.replace(address);
  await new Promise(() => {}); // Nothing more may be shown on this page.
}

function runDataScript(name, version) {
  return new Promise((resolve, reject) => {
    const script = makeElement("script", { src: `data/${name}.js?${version}` });

    // A file that is cut short, or a host's own error page, loads without handing anything over.
    function finish() {
      script.remove();
      if (arrivalsByName.has(name)) resolve(arrivalsByName.get(name));
      else reject(new LoadError(`Could not load data/${name}.js`));
      arrivalsByName.delete(name);
    }

    script.addEventListener("load", finish);
    script.addEventListener("error", finish);
    document.head.append(script);
  });
}

// Returns the number of the file that holds an ID. This is CRC-32, as in writers/site/data.py.
function shardNumber(id, shardCount) {
  let checksum = ~0;
  for (const byte of new TextEncoder().encode(id)) {
    checksum ^= byte;
    for (let bit = 0; bit < 8; bit++) {
      checksum = (checksum >>> 1) ^ (checksum & 1 ? CRC32_POLYNOMIAL : 0);
    }
  }
  return (~checksum >>> 0) % shardCount;
}

// A key may come from the address or the search box, so inherited properties such as "constructor"
// must not count.
function hasKey(object, key) {
  return Object.prototype.hasOwnProperty.call(object, key);
}

// Returns an object's value for a key, or null.
function lookUp(object, key) {
  return hasKey(object, key) ? object[key] : null;
}
