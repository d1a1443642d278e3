// The choice of what the timeline charts: scores, move times, state sizes, or a bot's own numbers.

import { el } from "../../lib/dom.js";

/** @type {Record<string, {label: string, field: "us" | "state"}>} */
const MEASURES = { time: { label: "Move time", field: "us" }, state: { label: "State size", field: "state" } };
/** Keeps a bot's names apart from those above. */
const OWN = "bot.";

/**
 * @param {import("./game.js").Game} game
 * @returns {{element: HTMLElement, series: () => import("../../player/chart.js").Series[]}}
 */
export function chartChoice({ player, match, board, notes }) {
  const menu = el("select", { "aria-label": "Chart", "data-part": "chart-choice", onfocus: () => notes.load() });
  /** @type {(value: string, label: string) => void} */
  const offer = (value, label) => {
    if (![...menu.options].some((option) => option.value === value)) menu.append(el("option", { value }, label));
  };
  const linked = player.link.get("chart") ?? "";
  offer("", "Score");
  if (Object.hasOwn(MEASURES, linked)) offer(linked, MEASURES[linked].label);
  if (linked.startsWith(OWN)) offer(linked, linked.slice(OWN.length));
  menu.value = linked;
  menu.selectedIndex = Math.max(0, menu.selectedIndex);
  menu.onchange = () => {
    player.link.set({ chart: menu.value || undefined });
    player.recolour();
  };

  /** @type {(seat: number, step: number) => number | undefined} */
  const valueAt = (seat, step) => {
    const own = match.lastStepOf(seat, step);
    if (menu.value in MEASURES) return match.turns[own - 1]?.[MEASURES[menu.value].field];
    return notes.at(own, seat)?.numbers?.[menu.value.slice(OWN.length)];
  };

  const series = () => {
    for (const [value, { label, field }] of Object.entries(MEASURES)) {
      if (match.turns.some((turn) => turn[field])) offer(value, label);
    }
    for (const name of notes.numberNames) offer(OWN + name, name);
    const scores = match.scoreSeries(board.focus);
    return menu.value
      ? scores.map((line, seat) => ({ ...line, at: (/** @type {number} */ step) => valueAt(seat, step) }))
      : scores;
  };
  return { element: menu, series };
}
