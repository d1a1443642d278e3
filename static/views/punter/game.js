// What the parts of the game's view share: the match, the board, and what is selected or in focus.

import { Board } from "./board.js";
import { Match } from "./match.js";

/** @import { Thing } from "./picking.js" */

export class Game {
  /** Offered each click on the board first; one that returns true keeps it. @type {((thing: Thing) => boolean)[]} */
  clickTakers = [];

  /**
   * @param {import("../../player/player.js").Player} player
   * @param {import("../../player/run.js").Start} start
   */
  constructor(player, start) {
    const { link } = player;
    this.player = player;
    this.match = new Match(player.run, start);
    player.run.onChange(() => this.match.catchUp());
    this.board = new Board(player.stageHost, this.match, {
      describe: (thing) => this.match.describe(thing, this.step),
      pick: (thing) => {
        if (thing && this.clickTakers.some((take) => take(thing))) return;
        this.select(thing);
        if (thing && player.tabs?.shown !== "whatif") player.tabs?.show("inspect");
      },
    });
    const river = link.index("river", this.match.from.length);
    const site = this.match.siteById.get(link.get("site") ?? "");
    if (river !== undefined) this.select({ kind: "river", index: river });
    else if (site !== undefined) this.select({ kind: "site", index: site });
    this.setFocus(link.index("focus", this.match.seats.length));
  }

  get step() {
    return this.player.cursor.step;
  }

  /** @param {Thing | undefined} thing */
  select(thing) {
    this.board.select(thing);
    this.player.link.set({
      river: thing?.kind === "river" ? thing.index : undefined,
      site: thing?.kind === "site" ? this.match.ids[thing.index] : undefined,
    });
    this.player.cursor.redraw();
  }

  /** @param {number | undefined} seat */
  setFocus(seat) {
    this.board.setFocus(seat);
    this.player.link.set({ focus: seat });
    this.player.recolour();
  }

  /**
   * Goes to a step, and brings the river that it is about into sight.
   * @param {number} step
   * @param {number} [river]
   */
  visit(step, river = this.match.riversOf(step)[0]) {
    this.player.cursor.seek(step);
    if (river >= 0) this.board.stage.reveal(this.match.midpoint(river));
  }
}
