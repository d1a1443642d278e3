// Lambda Punter: the board, the scoreboard and the debugger's tabs.

import { el } from "../lib/dom.js";
import { signed } from "../lib/format.js";
import { stepList } from "../player/steplist.js";
import { Game } from "./punter/game.js";
import { moveInWords } from "./punter/match.js";
import { scoreboard } from "./punter/scoreboard.js";

/** @type {import("../player/player.js").Mount} */
export function mount(player, start) {
  const game = new Game(player, start);
  const { match, board } = game;
  const scores = scoreboard(match, (seat) => game.setFocus(seat === board.focus ? undefined : seat));

  /** @type {import("../player/cursor.js").Track} */
  const track = {
    name: "step",
    label: "Game",
    unit: "turn",
    length: () => match.turns.length,
    pace: () => match.pace,
    series: () => match.scoreSeries(board.focus),
  };
  const moves = stepList("Moves", player.cursor, track, (step) => {
    const turn = match.turns[step - 1];
    return {
      ink: match.seats[turn.player].ink,
      text: `${moveInWords(turn)} · ${match.label(turn.player)}`,
      value: turn.gain ? signed(turn.gain) : "",
      tone: turn.fault && "bad",
    };
  });
  return {
    stage: board.stage,
    tracks: [track],
    headline: el("div", { class: "headline" }, scores.element),
    tabs: [moves],
    draw: () => {
      board.show(player.cursor.step);
      scores.update(player.cursor.step, board.focus);
    },
  };
}
