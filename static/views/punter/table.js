// A game that waits: for bots to connect to its table, or for a person to click a river.

import { call, reporting } from "../../lib/api.js";
import { button, el, fill } from "../../lib/dom.js";

/** @typedef {{address?: string, awaited: number, seats: {bot: string, open?: boolean, name?: string}[]}} Table */

const LOOK_EVERY_MS = 300;

/**
 * @param {import("./game.js").Game} game
 * @returns {HTMLElement} Says what the game is waiting for, if anything.
 */
export function table(game) {
  const { player, match } = game;
  const element = el("div", { class: "table-call", role: "status" });
  const attended = match.seats.some((_, seat) => ["human", "remote"].includes(player.run.start?.params?.bots?.[seat]));
  if (!attended || !player.member) return element;
  /** @type {Table | undefined} */
  let state;
  let shown = "";

  /** @param {number} [river] Without one, a pass. */
  const play = (river) =>
    reporting(async () => {
      const move = new URLSearchParams({ turn: String(state?.awaited), river: String(river ?? "") });
      await call("POST", `/api/runs/${player.id}/move`, move);
      player.cursor.follow();
    })();

  /** @param {Table} now */
  const render = ({ address, awaited, seats }) => {
    const open = seats.filter((seat) => seat.open).length;
    const joined = seats.flatMap(({ name }) => name ?? []);
    const invitation = [
      el("strong", {}, `Waiting for ${open} more at `, el("code", {}, address)),
      el("span", {}, joined.length ? `Joined: ${joined.join(", ")}.` : "Nobody has joined yet."),
      el("code", {}, `towpath bot exec:./mybot --connect ${address}`),
    ];
    const turn = el(
      "div",
      { class: "row spread" },
      el("strong", {}, "Your turn: click a river"),
      button("button", "Pass", () => play(), "pass"),
    );
    const help = [
      match.rules.options && "Click a rival's river to buy its option.",
      (match.rules.futures || match.rules.splurges) && "A person cannot bet or splurge here.",
    ].filter(Boolean);
    const back = button("button", "It is your turn: go back to it", () => player.cursor.follow(), "back");
    const prompt = awaited === game.step ? [turn, el("span", { class: "muted" }, help.join(" "))] : back;
    fill(element, open > 0 && invitation, awaited >= 0 && prompt);
  };

  const look = async () => {
    if (!player.live) {
      state = undefined;
      fill(element);
      return;
    }
    // While the dashboard is out of reach, the player already says so.
    const now = await call("GET", `/api/runs/${player.id}/table`).catch(() => state);
    const view = JSON.stringify([now, now?.awaited === game.step]);
    if (now && view !== shown) render(now);
    shown = view;
    state = now;
    setTimeout(look, LOOK_EVERY_MS);
  };
  look();

  game.clickTakers.push(({ kind, index }) => {
    const mine = kind === "river" && state?.awaited === game.step;
    if (mine) play(index);
    return mine;
  });
  return element;
}
