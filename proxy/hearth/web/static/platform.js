// The browser and the system, to name a new device and to show it the right instructions.

const firstIn = (patterns) =>
  Object.keys(patterns).find((name) => patterns[name].test(navigator.userAgent));

// Only the brands tell apart Chrome, Brave, Edge and the like.
const brand = navigator.userAgentData?.brands.find(({ brand }) => !/not.*brand|chromium/i.test(brand));

export const BROWSER =
  brand?.brand.replace(/^(Google|Microsoft) /, "") ??
  firstIn({ Firefox: /Firefox|FxiOS/, Chrome: /CriOS/, Chromium: /Chrome/, Safari: /Safari/ }) ??
  "A browser";

export const SYSTEM = firstIn({
  Android: /Android/,
  iPhone: /iPhone/,
  iPad: /iPad/,
  Windows: /Windows/,
  macOS: /Macintosh/,
  ChromeOS: /CrOS/,
  Linux: /Linux/,
});
