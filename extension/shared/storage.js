// All that the extension keeps. It stays in this browser profile and is never synced.

/** @type {Stored} */
const EMPTY = { pairing: null, rules: null, outbox: [], cleared: false, ageing: {}, standIns: [] };

/**
 * @template {keyof Stored} Name
 * @param {Name} name
 * @returns {Promise<Stored[Name]>}
 */
export async function load(name) {
  return { ...EMPTY, ...(await chrome.storage.local.get(name)) }[name];
}

/** @param {Partial<Stored>} values */
export const save = (values) => chrome.storage.local.set(values);

/**
 * Replace a value with one computed from it, one change at a time.
 * @template {keyof Stored} Name
 * @param {Name} name
 * @param {(value: Stored[Name]) => Stored[Name]} change
 */
export const update = (name, change) =>
  navigator.locks.request(name, async () => save({ [name]: change(await load(name)) }));

/**
 * Do work that stores things because the browser is paired. `clear` waits for it to end, or a visit
 * that was on its way would be stored after unpairing, and sent to whoever pairs next.
 * @template Result
 * @param {() => Promise<Result>} work
 */
export const beforeClearing = (work) => navigator.locks.request("all", { mode: "shared" }, work);

export const clear = () => navigator.locks.request("all", () => chrome.storage.local.clear());
