// The timeline of a search, and the tab that charts its counters.

import { el, facts, fill, setText } from "../../lib/dom.js";
import { capitalised, duration, number } from "../../lib/format.js";
import { Chart } from "../../player/chart.js";

/** @import { Track } from "../../player/cursor.js" */

const CHART_EVERY_MS = 250;

/**
 * @param {import("../../player/run.js").Run} run
 * @returns {Track}
 */
export function searchTrack({ progress }) {
  /** @param {number} count */
  const sample = (count) => progress[Math.max(0, count - 1)];
  return {
    name: "search",
    label: "Search",
    unit: "sample",
    length: () => progress.length,
    pace: () => Math.max(4, progress.length / 30),
    series: () => [
      { label: "Best so far", ink: "seat-0", at: (count) => sample(count)?.best },
      { label: "Proven bound", ink: "seat-1", dashed: true, at: (count) => sample(count)?.bound },
    ],
    marks: () =>
      progress.flatMap(({ improved, best }, at) =>
        improved ? [{ step: at + 1, label: `New best: ${number(best)}`, ink: "seat-0", weight: at }] : [],
      ),
  };
}

/**
 * @param {import("../../player/player.js").Player} player
 * @param {Track} track
 * @param {(state: any) => [string, string][]} stateFacts
 * @returns {import("../../player/tabs.js").Tab}
 */
export function searchTab({ run, cursor }, track, stateFacts) {
  const { progress } = run;
  const summary = el("section");
  const charts = el("section");
  const scale = el("p", { class: "muted small" }, "Counters are charted on a log scale.");
  /** @type {Map<string, {chart: Chart, value: HTMLElement, playhead: HTMLElement}>} */
  const counters = new Map();
  let [charted, timer, described] = [0, 0, -1];

  /** @type {(sample: any, name: string) => number | undefined} */
  const read = (sample, name) => (name === "states" ? sample?.states : sample?.counters?.[name]);

  /** @param {string} name */
  const addCounter = (name) => {
    const [value, playhead] = [el("span", { class: "number" }), el("div", { class: "playhead" })];
    const plot = el("div", { class: "sparkline" }, playhead);
    const label = el("span", { class: "muted" }, capitalised(name.replaceAll("_", " ")));
    charts.append(el("div", {}, el("div", { class: "row spread" }, label, value), plot));
    counters.set(name, { chart: new Chart(plot), value, playhead });
  };

  const plot = () => {
    const names = progress.slice(charted).flatMap((sample) => Object.keys(sample.counters ?? {}));
    for (const name of new Set(["states", ...names])) if (!counters.has(name)) addCounter(name);
    [charted, timer, described] = [progress.length, 0, -1];
    for (const [name, { chart }] of counters) {
      chart.showSteps(
        [
          {
            label: name,
            ink: "accent",
            at: (count) => Math.log1p(read(progress[Math.max(0, count - 1)], name) ?? Number.NaN),
          },
        ],
        charted,
      );
    }
    cursor.redraw();
  };

  const update = () => {
    if (charted !== progress.length && !timer) timer = setTimeout(plot, charted && !run.end ? CHART_EVERY_MS : 0);
    const count = cursor.track === track ? Math.max(1, cursor.step) : progress.length + 1;
    if (count === described) return;
    described = count;
    const sample = progress[Math.min(count, progress.length) - 1];
    const watch = el("button", { class: "button", onclick: () => cursor.play(0, track) }, "Watch the search");
    fill(
      summary,
      cursor.track !== track && watch,
      facts(
        sample?.phase && ["Phase", sample.phase],
        ["Time", duration(sample?.us ?? 0)],
        ...(sample?.state ? stateFacts(sample.state) : []),
      ),
    );
    for (const [name, { value, playhead }] of counters) {
      const now = read(sample, name);
      setText(value, now === undefined ? "–" : number(now));
      playhead.style.left = `${Math.min(100, (100 * count) / Math.max(1, progress.length))}%`;
    }
  };
  return { name: "search", label: "Search", element: el("div", { class: "stack" }, charts, scale, summary), update };
}
