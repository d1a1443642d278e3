// The form for a new tournament. Every change asks for the schedule and its length again.

/** @import { Preview } from "./arena/shapes.js" */

import { call, messageOf, reporting } from "../lib/api.js";
import { el, fill, find } from "../lib/dom.js";
import { number, plural } from "../lib/format.js";
import { submit } from "../lib/forms.js";
import { seatInk } from "../lib/theme.js";
import { dot, pace, roughly } from "./arena/parts.js";

const form = find(document, "#plan", HTMLFormElement);
const entrants = find(form, "#entrants", HTMLElement);
const [fields, toml] = [find(form, "#fields", HTMLElement), find(form, "#toml", HTMLElement)];
const text = find(toml, "textarea", HTMLTextAreaElement);
const picker = find(toml, "[type=file]", HTMLInputElement);
const preview = find(form, "#preview", HTMLElement);
const refusal = find(form, "[data-refusal]", HTMLElement);
/** The map files that came with a tournament file. @type {File[]} */
let mapFiles = [];
/** Whether the TOML is the user's own, which the form must then leave alone. */
let written = text.value !== "";

/** @param {Element} row */
const botOf = (row) => find(row, "select", HTMLSelectElement);

/** @returns {FormData} */
function plan() {
  if (fields.hidden) {
    const data = new FormData();
    for (const file of [new File([text.value], "tournament.toml"), ...mapFiles]) data.append("file", file);
    return data;
  }
  const data = new FormData(form);
  const length = String(data.get("length"));
  if (length !== "games") {
    data.delete("games");
    data.set(length, "true");
  }
  find(form, "#margin", HTMLElement).hidden = length !== "test";
  for (const row of entrants.children) {
    const parameters = find(row, "input", HTMLInputElement).value.trim();
    data.append("bot", botOf(row).value + (parameters && `:${parameters}`));
  }
  for (const choice of form.querySelectorAll(".map-choice:has(:checked)")) {
    const [name, seats] = [...choice.querySelectorAll("input")].map((input) => input.value);
    data.append("map", `${name}:${seats}`);
  }
  return data;
}

/**
 * @param {Preview} schedule
 * @returns {HTMLElement[]}
 */
function scheduleView({ name, bots, games, lineups, tables, first, slots, seconds, games_per_minute: rate }) {
  /** @type {(...cells: string[]) => HTMLElement[]} */
  const numbers = (...cells) => cells.map((cell) => el("td", { class: "number" }, cell));
  const heads = ["Seats", "Fillers", "Games"].map((label) => el("th", { class: "number" }, label));
  const rows = tables.map((table) =>
    el(
      "tr",
      {},
      el("th", {}, table.map),
      numbers(number(table.seats), table.fillers ? number(table.fillers) : "–", games ? number(table.games) : "–"),
    ),
  );
  const lineupRows = first.map((lineup) =>
    el(
      "li",
      { title: lineup.bots.map((bot) => bots[bot] ?? "filler").join(", ") },
      el("span", { class: "clip" }, tables[lineup.table].map),
      el("span", { class: "row" }, lineup.bots.map(dot)),
    ),
  );
  const size = games ? `${plural(games, "game")} in ${plural(lineups, "line-up")}` : "No fixed end";
  const machines = slots > 0 ? `on ${plural(slots, "slot")}` : "on one slot; there is none until a worker joins";
  return [
    el("h2", {}, name),
    el(
      "div",
      {},
      el("p", { class: "estimate" }, games ? `about ${roughly(seconds)}` : pace(rate / 60)),
      el("p", { class: "muted small" }, `${size}. An estimate from timing a few moves, ${machines}.`),
    ),
    el(
      "table",
      { class: "table compact" },
      el("thead", {}, el("tr", {}, el("th", {}, "Map"), heads)),
      el("tbody", {}, rows),
    ),
    el("p", { class: "label" }, "The first line-ups, each played in every seat rotation"),
    el("ol", { class: "lineups small" }, lineupRows),
  ];
}

let [latest, timer] = [0, 0];

async function refresh() {
  const request = ++latest;
  try {
    /** @type {Preview} */
    const schedule = await call("POST", `${form.action}/preview`, plan());
    if (request !== latest) return;
    fill(preview, scheduleView(schedule));
    [refusal.hidden, preview.ariaBusy] = [true, "false"];
    if (!written) text.value = schedule.toml;
  } catch (error) {
    if (request === latest) [refusal.textContent, refusal.hidden] = [messageOf(error), false];
  }
}

function changed() {
  [...entrants.children].forEach((row, bot) => {
    row.className = seatInk(bot);
    find(row, "button", HTMLButtonElement).disabled = entrants.childElementCount === 1;
  });
  preview.ariaBusy = "true";
  latest++;
  clearTimeout(timer);
  timer = setTimeout(refresh, 250);
}

const add = find(form, "#add-bot", HTMLButtonElement);
add.onclick = () => {
  const taken = [...entrants.children].map((row) => botOf(row).value);
  const row = entrants.appendChild(/** @type {Element} */ (find(entrants, "li", HTMLElement).cloneNode(true)));
  botOf(row).value = [...botOf(row).options].find(({ value }) => !taken.includes(value))?.value ?? taken[0];
  find(row, "input", HTMLInputElement).value = "";
  botOf(row).focus();
  changed();
};
entrants.onclick = ({ target }) => {
  const row = target instanceof Element && target.closest("button")?.closest("li");
  if (!row) return;
  row.remove();
  add.focus();
  changed();
};
form.oninput = ({ target }) => {
  // One bot's parameters mean nothing to another.
  if (target instanceof HTMLSelectElement && target.parentElement)
    find(target.parentElement, "input", HTMLInputElement).value = "";
  written ||= target === text;
  changed();
};
picker.onchange = reporting(async () => {
  const files = [...(picker.files ?? [])];
  const own = files.find(({ name }) => /\.(toml|txt)$/i.test(name));
  mapFiles = files.filter((file) => file !== own);
  if (own) {
    // PowerShell saves UTF-16, which text() would not notice.
    const bytes = new Uint8Array(await own.arrayBuffer());
    [text.value, written] = [new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes), true];
  }
  changed();
});
const modes = [...document.querySelectorAll("#modes button")];
for (const mode of modes) {
  mode.addEventListener("click", async () => {
    const wanted = mode.getAttribute("value");
    if (wanted === "toml" && !written) await refresh();
    for (const other of modes) other.ariaPressed = String(other === mode);
    [fields.hidden, toml.hidden] = [wanted !== "fields", wanted !== "toml"];
    changed();
  });
}
form.onsubmit = (event) => {
  event.preventDefault();
  submit(form, form.action, plan());
};
changed();
