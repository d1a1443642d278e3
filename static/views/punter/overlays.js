// The menu of overlays. Those about one player follow the one in focus, or else whoever moves next.

import { el } from "../../lib/dom.js";
import { number } from "../../lib/format.js";
import { explainer } from "./explain.js";
import { noteLayer } from "./notes.js";
import { pairs } from "./shading.js";

/** @import { Layer } from "./shading.js" */

/** @type {(values: number[], keep: (site: number) => boolean) => [number, number][]} */
const bySite = (values, keep) => values.flatMap((value, site) => (keep(site) ? [[site, value]] : []));

/** @type {Record<string, {label: string, layer: (answer: any, who: string) => Layer}>} */
const OVERLAYS = {
  distances: {
    label: "Distance from a mine",
    layer: ({ distance, mine }) => ({
      caption:
        mine < 0 ? "Rivers from the nearest mine. Click a mine to measure from it." : "Rivers from the selected mine.",
      sites: bySite(distance, (site) => distance[site] >= 0),
      worth: (value) => `Distance ${value}`,
    }),
  },
  gains: {
    label: "Immediate gain",
    layer: ({ claims, options }, who) => ({
      caption: `What each river would add to the score of ${who} at once.`,
      rivers: [...pairs(claims), ...pairs(options)],
      worth: (value) => `Would gain ${number(value)}`,
    }),
  },
  cuts: {
    label: "Rivers that could cut a player off",
    layer: ({ lost, dearer }, who) => {
      const exposed = pairs(lost).length > 0;
      const stake = exposed ? "could no longer reach" : "would need one more option to reach";
      const safe = !exposed && pairs(dearer).length === 0;
      return {
        caption: safe
          ? `No one river can cut ${who} off.`
          : `If a rival takes a river, the points that ${who} ${stake}.`,
        rivers: pairs(exposed ? lost : dearer),
        worth: (value) => `${number(value)} points at stake`,
      };
    },
  },
  reach: {
    label: "Still in reach",
    layer: ({ worth, rivers, ceiling, in_hand, budget }, who) => ({
      caption: `Sites that ${who} can still reach${in_hand ? `, with ${in_hand} options in hand,` : ""} by worth. At most ${number(ceiling)} points: a bound, not a forecast.`,
      sites: bySite(worth, (site) => rivers[site] >= 0 && rivers[site] <= budget),
      worth: (value) => `Worth ${number(value)}`,
    }),
  },
};
const THINKING = "thinking";

/**
 * @param {import("./game.js").Game} game
 * @returns {{element: HTMLElement, update: () => void}}
 */
export function overlays(game) {
  const { player, match, board, shader } = game;
  const offered = player.member ? Object.entries(OVERLAYS) : [];
  const menu = el(
    "select",
    { "aria-label": "Overlay", "data-part": "overlay" },
    el("option", { value: "" }, "No overlay"),
    offered.map(([value, { label }]) => el("option", { value }, label)),
    el("option", { value: THINKING }, "What the bot was thinking"),
  );
  menu.value = player.link.get("overlay") ?? "";
  menu.selectedIndex = Math.max(0, menu.selectedIndex);
  if (!player.member && (player.link.get("part") || (player.link.get("overlay") ?? "") in OVERLAYS)) {
    shader.set("overlay", { caption: "This link shows an analysis, which needs you to sign in." });
  }
  menu.onchange = () => {
    player.link.set({ overlay: menu.value || undefined });
    shader.set("overlay", undefined);
    thought = null;
    player.cursor.redraw();
  };

  const explain = explainer(player.id, (answer, trouble) => {
    if (menu.value === THINKING) return;
    const who = answer?.player === undefined ? "" : match.label(answer.player);
    shader.set("overlay", trouble ? { caption: trouble } : answer && OVERLAYS[menu.value]?.layer(answer, who));
  });
  /** The note on show; null before the first look. @type {import("./notes.js").Note | undefined | null} */
  let thought = null;

  const showThinking = () => {
    const note = game.notes.at(
      board.focus === undefined ? game.step : match.lastStepOf(board.focus, game.step),
      board.focus,
    );
    if (note === thought) return;
    thought = note;
    shader.set(
      "overlay",
      note
        ? noteLayer(match, note, match.label(note.player))
        : { caption: "No note was kept for this move. Tournaments and imported games keep none." },
    );
  };

  const update = () => {
    const mine = board.selection?.kind === "site" ? match.mines.indexOf(board.selection.index) : -1;
    if (menu.value === "distances") explain("distances", { step: 0, mine: mine < 0 ? undefined : mine });
    else if (menu.value in OVERLAYS)
      explain(menu.value, { step: game.step, player: board.focus ?? match.mover(game.step + 1) });
    else explain();
    if (menu.value === THINKING) showThinking();
  };
  return { element: menu, update };
}
