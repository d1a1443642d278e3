// The list of steps. Only the rows in sight exist, so 100,000 cost no more than ten.

import { el, fill } from "../lib/dom.js";
import { number } from "../lib/format.js";
import { swatch } from "../lib/theme.js";

/** As in player.css. */
const ROW_HEIGHT = 28;

/**
 * @typedef {object} StepRow
 * @property {string} ink
 * @property {string} text
 * @property {string} [value]
 * @property {string} [tone] "bad", "advice" or "muted".
 */

/**
 * @param {string} label
 * @param {import("./cursor.js").Cursor} cursor
 * @param {import("./cursor.js").Track} track
 * @param {(step: number) => StepRow} describe Steps count from 1.
 * @returns {import("./tabs.js").Tab}
 */
export function stepList(label, cursor, track, describe) {
  const rows = el("div", { class: "step-rows" });
  const element = el("div", { class: "step-list", onscroll: () => render() }, rows);
  let [marked, rendered] = [-1, ""];

  /** @param {number} step */
  const row = (step) => {
    const { ink, text, value, tone } = describe(step);
    return el(
      "button",
      {
        class: `step-row ${tone ?? ""} ${step > marked ? "ahead" : ""}`,
        "aria-current": step === marked && "step",
        "data-key": step,
        tabindex: -1,
        title: text,
        onclick: () => cursor.seek(step, track),
      },
      el("span", { class: "number muted" }, number(step)),
      swatch(ink),
      el("span", { class: "clip" }, text),
      el("span", { class: "number" }, value),
    );
  };

  const render = () => {
    const first = Math.floor(element.scrollTop / ROW_HEIGHT);
    const count = Math.max(0, Math.min(track.length() - first, Math.ceil(element.clientHeight / ROW_HEIGHT) + 1));
    if (rendered === `${first} ${count} ${marked}`) return;
    rendered = `${first} ${count} ${marked}`;
    rows.style.paddingTop = `${first * ROW_HEIGHT}px`;
    fill(
      rows,
      Array.from({ length: count }, (_, i) => row(first + i + 1)),
      count === 0 && el("p", { class: "muted" }, `No ${track.unit}s to show.`),
    );
  };

  const update = () => {
    rows.style.height = `${track.length() * ROW_HEIGHT}px`;
    const step = cursor.track === track ? cursor.step : 0;
    if (step !== marked) {
      marked = step;
      const offset = (step - 1) * ROW_HEIGHT - element.scrollTop;
      if (offset < 0) element.scrollTop += offset - ROW_HEIGHT;
      else element.scrollTop += Math.max(0, offset + 2 * ROW_HEIGHT - element.clientHeight);
    }
    render();
  };
  new ResizeObserver(() => element.hidden || render()).observe(element);
  return { name: "steps", label, element, update };
}
