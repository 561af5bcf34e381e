// All that the extension keeps. It stays in this browser profile and is never synced.

/** @type {Stored} */
const EMPTY = { pairing: null, rules: null, outbox: [], cleared: false, ageing: {} };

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
