import { $, api, day, el } from "../lib.js";

const HEIGHT = 240;
const MARGIN = { top: 12, right: 26, bottom: 28, left: 36 };
const LABEL_WIDTH = 80;

const weekName = (start) => day(start, { day: "numeric", month: "short", timeZone: "UTC" });

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat());
  return node;
}

/** Maps the span from `low` to `high` onto pixels. */
const scale = (low, high, from, to) => (value) => from + ((to - from) * (value - low)) / (high - low);

/** Rank 1 is at the top, as on a results page. */
function plot(weeks, width) {
  const worst = Math.max(...weeks.flatMap((week) => [week.hearth, week.engine]));
  const step = Math.max(1, Math.ceil((worst - 1) / 4));
  const ranks = [0, 1, 2, 3, 4].map((tick) => 1 + tick * step);
  const [first, last] = [weeks[0], weeks.at(-1)].map((week) => Date.parse(week.start));
  const right = width - MARGIN.right;
  const across = scale(first, last, MARGIN.left + 12, right);
  const x = (week) => across(Date.parse(week.start));
  const y = scale(1, ranks.at(-1), MARGIN.top, HEIGHT - MARGIN.bottom);
  const grid = ranks.flatMap((rank) => [
    shape("line", { x1: MARGIN.left, x2: width, y1: y(rank), y2: y(rank) }),
    shape("text", { x: 0, y: y(rank) + 4 }, `#${rank}`),
  ]);
  const label = "Mean rank of chosen results by week; the figures follow in a table";
  return shape(
    "svg",
    { viewBox: `0 0 ${width} ${HEIGHT}`, role: "img", "aria-label": label },
    grid,
    weekLabels(weeks, x),
    ["engine", "hearth"].map((order) => series(order, weeks.map((w) => [x(w), y(w[order])]))),
  );
}

function weekLabels(weeks, x) {
  let free = 0;
  return weeks.flatMap((week) => {
    if (x(week) < free) return [];
    free = x(week) + LABEL_WIDTH;
    return shape("text", { x: x(week), y: HEIGHT - 6, "text-anchor": "middle" }, weekName(week.start));
  });
}

function series(order, points) {
  const dots = points.map(([cx, cy]) => shape("circle", { cx, cy, r: 3.5 }));
  return shape("g", { class: order }, shape("polyline", { points: points.join(" ") }), dots);
}

function showRanks({ weeks, choices, hearth, engine }) {
  $("#ranks").hidden = false;
  $("#hearth").textContent = hearth.toFixed(1);
  $("#engine").textContent = engine.toFixed(1);
  $("#choices").textContent = choices.toLocaleString("en");
  for (const week of weeks) {
    const cells = [weekName(week.start), week.choices, week.hearth.toFixed(1), week.engine.toFixed(1)];
    $("tbody").append(el("tr", {}, ...cells.map((cell) => el("td", {}, cell))));
  }
  if (weeks.length < 2) return; // one week is two lone dots, which the figures say better
  const draw = () => $("#plot").replaceChildren(plot(weeks, $("#plot").clientWidth));
  addEventListener("resize", draw);
  draw();
}

/** The interval as a bar on a scale whose middle means no difference. */
function showVerdict({ headline, evidence, gain, interval }) {
  $("#headline").textContent = headline;
  $("#evidence").textContent = evidence;
  if (!interval) return;
  const reach = Math.max(0.1, ...interval.map(Math.abs)) * 1.15;
  const x = (value) => `${scale(-reach, reach, 0, 100)(value)}%`;
  const [low, high] = interval.map(x);
  $("#interval svg").replaceChildren(
    shape("line", { x1: 0, x2: "100%", y1: 14, y2: 14 }),
    shape("line", { x1: "50%", x2: "50%", y1: 0, y2: 28 }),
    shape("line", { class: "range", x1: low, x2: high, y1: 14, y2: 14 }),
    shape("circle", { cx: x(gain), cy: 14, r: 6 }),
  );
  $("#interval").hidden = false;
}

function showWeights({ weights, tuning, why }) {
  $("#tuning").checked = tuning;
  $("#why").textContent = why;
  $("#weights").replaceChildren(
    ...weights.flatMap(({ label, multiplier }) => [
      el("dt", {}, label),
      el("dd", {}, el("meter", { max: 4, value: multiplier, "aria-label": label }), `× ${multiplier}`),
    ]),
  );
}

$("#tuning").addEventListener("change", async ({ target }) =>
  showWeights(await api("PUT", "/api/insights", { tuning: target.checked })),
);

api("GET", "/api/insights").then((insights) => {
  showVerdict(insights);
  showWeights(insights);
  if (insights.weeks.length) showRanks(insights);
});
