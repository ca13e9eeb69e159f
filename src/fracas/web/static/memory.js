// What this browser remembers: the tables that it has sat at, the links that it has made, and imported files.

function stored(name) {
  return {
    get: () => JSON.parse(localStorage.getItem(name)),
    set: (value) => localStorage.setItem(name, JSON.stringify(value)),
  };
}

/** Entries by their path, the latest first. */
function list(name, most) {
  const store = stored(name);
  const entries = () => store.get() ?? [];
  const without = (path) => entries().filter((entry) => entry.path !== path);
  return {
    most,
    entries,
    add: (entry) => store.set([entry, ...without(entry.path)].slice(0, most)),
    change: (path, more) => store.set(entries().map((entry) => (entry.path === path ? { ...entry, ...more } : entry))),
    remove: (path) => store.set(without(path)),
  };
}

export const key = stored("key");
export const visits = list("visits", 200);
export const links = list("links", 1000);

const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function shelf(mode) {
  const opening = indexedDB.open("fracas");
  opening.onupgradeneeded = () => opening.result.createObjectStore("files", { keyPath: "name" });
  return (await outcome(opening)).transaction("files", mode).objectStore("files");
}

/** Each has a name, its content in base64, and its rows that have names. */
export const files = {
  all: async () => outcome((await shelf("readonly")).getAll()),
  put: async (file) => outcome((await shelf("readwrite")).put(file)),
  remove: async (name) => outcome((await shelf("readwrite")).delete(name)),
};
