// Lets Back and Forward retrace the user's steps, which stay out of the address. The browser writes
// a history entry's state to disk, so a step that may be sensitive is held in memory only.

const inMemory = new Map();

/** A step is `{view, ids, words}`: the tab, the places that lead to the open one, and a search. */
export function recordStep({ view, ids = [], words = "" }, { isSensitive, replace }) {
  const key = Math.random();
  inMemory.set(key, { view, ids, words });
  const state = isSensitive ? { key } : { key, view, ids };
  history[replace ? "replaceState" : "pushState"](state, "", location.pathname);
}

export const currentStep = () => ({
  view: "topics",
  ids: [],
  words: "",
  ...history.state,
  ...inMemory.get(history.state?.key),
});

/** Remember how much of the list was shown, and where, for coming back from one of its pages. */
export function recordPosition(count) {
  history.replaceState({ ...history.state, count, top: scrollY }, "");
}
