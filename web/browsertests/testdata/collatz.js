import { el } from "../lib/dom.js";
import { token } from "../lib/theme.js";
import { disc } from "../player/shapes.js";
import { Stage } from "../player/stage.js";
import { stepList } from "../player/steplist.js";

export function mount({ run, cursor, stageHost }, start) {
  const valueAt = (step) => run.steps[step - 1]?.value ?? start.input;
  const paint = (pen, { x, y, scale }) => {
    disc(pen, { x, y }, (scale * Math.log(1 + valueAt(cursor.step))) / 10, token("accent"));
    return 1;
  };
  const bounds = { left: -1, top: -1, right: 1, bottom: 1 };
  const stage = new Stage(stageHost, { bounds, label: "A hailstone", painters: [paint] });
  const track = {
    name: "step",
    label: "Sequence",
    unit: "step",
    length: () => run.steps.length,
    pace: () => 2,
    series: () => [{ label: "Value", ink: "accent", at: valueAt }],
  };
  const headline = el("div", { class: "headline" });
  return {
    stage,
    headline,
    tracks: [track],
    tabs: [stepList("Values", cursor, track, (step) => ({ ink: "accent", text: String(valueAt(step)) }))],
    draw: () => {
      headline.textContent = valueAt(cursor.step);
      stage.invalidate();
    },
  };
}
