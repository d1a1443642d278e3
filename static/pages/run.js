// Starts the player on a run's page, or in an exported file.

import { find } from "../lib/dom.js";
import { Player } from "../player/player.js";
import { Run } from "../player/run.js";

const root = find(document, "#player", HTMLElement);
const run = new Run();
const embedded = document.getElementById("log");
/** @type {Player | undefined} */
let player;

// The log starts on its way before the view has loaded.
if (embedded) run.add(JSON.parse(embedded.textContent ?? ""));
else
  run.follow(
    root.dataset.run ?? "",
    "start,setup,step,progress,end",
    (trouble) => player?.view && player.announce(trouble),
  );

const { mount } = await import(root.dataset.view ?? "");
player = new Player(root, run, mount);
