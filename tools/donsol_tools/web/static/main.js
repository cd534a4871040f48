// Puts the parts together, and runs the game.

import { Clock } from "./clock.js";
import { Deals } from "./deals.js";
import { ask, element, isDialogOpen } from "./dialogs.js";
import { Display } from "./display.js";
import { Machine } from "./machine.js";
import { Pads } from "./pads.js";
import { Saves } from "./saves.js";
import { Speaker } from "./speaker.js";

/** @import { Cartridge } from "./machine.js" */

/** @type {{name: string, cartridge: Cartridge, dealLabels: Record<string, number> | null}} */
const game = JSON.parse(element("game", HTMLScriptElement).text);
const [clock, display, pads, speaker] = [new Clock(), new Display(), new Pads(), new Speaker()];
const machine = new Machine(game.cartridge, (sample) => speaker.add(sample));
if (game.cartridge.saveSize) new Saves(machine, game.name);
if (game.dealLabels) new Deals(machine, game.dealLabels);
display.show(machine.pixels); // If a link has a question, this is the game that it is about.

element("menu-button", HTMLElement).onclick = () => element("menu", HTMLDialogElement).showModal();
element("reset", HTMLElement).onclick = () => machine.reset();
// A button that kept the focus after a click would take the next Enter from the game.
element("toolbar", HTMLElement).onmousedown = (event) => event.preventDefault();
// After a reload that follows a press, as when a new build is served, the sound may go on.
if (navigator.userActivation?.hasBeenActive) speaker.wake();

/** @param {number} now */
function refresh(now) {
  requestAnimationFrame(refresh);
  const frames = clock.framesDue(now);
  if (document.hidden || isDialogOpen()) pads.letGo();
  else if (frames) play(frames);
}

/** @param {number} frames */
function play(frames) {
  speaker.discard(); // What a link has run through.
  try {
    for (let frame = 0; frame < frames; frame++) {
      const held = pads.read();
      if (held) speaker.wake(); // A gamepad sends no event for a press.
      machine.runFrame(held);
    }
  } catch (error) {
    ask(`The game has stopped. ${error}`, "Reset").then(() => machine.reset());
  }
  display.show(machine.pixels);
  speaker.play();
}

requestAnimationFrame(refresh);
