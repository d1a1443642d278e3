// Starts the player on a run's page, or in an exported file. The server bundles this with the run's view.

import { find } from "../lib/dom.js";
import { followRuns } from "../lib/regions.js";
import { Player } from "../player/player.js";
import { Run } from "../player/run.js";

/** @param {import("../player/player.js").Mount} mount */
export function open(mount) {
  const run = new Run();
  const embedded = document.getElementById("log");
  if (embedded) run.add(JSON.parse(embedded.textContent ?? ""));
  const player = new Player(find(document, "#player", HTMLElement), run, mount);
  if (embedded) return;
  run.follow(player.id, "start,setup,step,progress,end", (trouble) => player.view && player.announce(trouble));
  followRuns();
}
