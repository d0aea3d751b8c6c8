// Loads the figures, which come ready from the scripts in data/.

const CRC32_POLYNOMIAL = 0xedb88320;

// These hold data/about.js, which describes the site, and its texts. They are set by start().
let about;
let words;

const dataPromisesByName = new Map();
const resolversByName = new Map();

// Each script in data/ calls this function with its name and its content.
function received(name, data) {
  const resolve = resolversByName.get(name);
  resolve(data);
}

// Returns a promise of a data file's content. A file is loaded once, or again after a failure.
function loadData(name) {
  if (!dataPromisesByName.has(name)) {
    dataPromisesByName.set(name, addDataScript(name));
  }
  return dataPromisesByName.get(name);
}

function isDataRequested(name) {
  return dataPromisesByName.has(name);
}

function addDataScript(name) {
  return new Promise((resolve, reject) => {
    resolversByName.set(name, resolve);
    // The files keep their names from list to list, so the address carries a version that stops
    // the browser from taking an old file from its cache.
    const version = about ? about.edition : Date.now();
    const script = makeElement("script", { src: `data/${name}.js?${version}` });
    script.onerror = () => {
      dataPromisesByName.delete(name);
      reject(new Error(`Could not load data/${name}.js`));
    };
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
