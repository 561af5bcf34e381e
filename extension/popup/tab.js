/**
 * Ask the content script of the tab in view. Null for a tab that has none.
 * @template {keyof FromTab} Question
 * @param {Question} question
 * @returns {Promise<FromTab[Question] | null>}
 */
export async function askTab(question) {
  const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
  return tab?.id ? chrome.tabs.sendMessage(tab.id, question).catch(() => null) : null;
}
