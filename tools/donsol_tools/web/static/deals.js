// Links to a deal of Donsol, such as donsol.html#code=1F3A09C4&difficulty=normal&redeal=off

import { ask, element, tell } from "./dialogs.js";
import { START } from "./pads.js";

/** @import { Machine } from "./machine.js" */
/** @typedef {{code: number, difficulty: number, redeal: number}} Deal */

const DIFFICULTIES = ["easy", "normal", "hard", "expert"];
const REDEALS = ["off", "on"];
// Values of the RAM labels `screen` and `game_status`.
const [PLAYING, LOST, WON, PAUSED] = [1, 2, 3, 8];
const [UNDER_WAY, SET_ASIDE] = [1, 2];
const BOOT_FRAMES = 10; // Until then, RAM may hold anything.
const PATIENCE_FRAMES = 600;

export class Deals {
  #machine;
  #labels;

  /**
   * @param {Machine} machine
   * @param {Record<string, number>} labels The addresses of the cartridge's variables.
   */
  constructor(machine, labels) {
    this.#machine = machine;
    this.#labels = labels;
    element("menu-button", HTMLElement).addEventListener("click", () => this.#offerLink());
    const field = element("deal-link", HTMLInputElement);
    field.onfocus = () => field.select();
    addEventListener("hashchange", () => this.#followLink());
    this.#followLink();
  }

  #offerLink() {
    const { code, difficulty, redeal } = this.#dealNow();
    const digits = code.toString(16).toUpperCase().padStart(8, "0");
    const link = new URL(location.href);
    link.hash = `code=${digits}&difficulty=${DIFFICULTIES[difficulty]}&redeal=${REDEALS[redeal]}`;
    element("deal-link", HTMLInputElement).value = link.href;
    element("deal", HTMLElement).hidden = !this.#screenIs(PLAYING, LOST, WON, PAUSED);
  }

  async #followLink() {
    const fields = new URLSearchParams(location.hash.slice(1).toLowerCase());
    if (!fields.has("code")) return;
    // A reload must not deal again.
    history.replaceState(history.state, "", location.href.split("#")[0]);
    this.#settle();
    const now = this.#dealNow();
    const deal = dealIn(fields, now);
    if (typeof deal === "string") return tell(`The link's ${deal}.`);
    const isPlaying = this.#screenIs(PLAYING, PAUSED);
    if (isPlaying && JSON.stringify(deal) === JSON.stringify(now)) return;
    const isUnderWay = isPlaying || [UNDER_WAY, SET_ASIDE].includes(this.#peek("game_status"));
    const question = "This link deals a new game, in place of the one under way.";
    if (!isUnderWay || (await ask(question, "Deal it", "Keep my game"))) this.#start(deal);
  }

  /** @param {Deal} deal */
  #start({ code, difficulty, redeal }) {
    const [machine, labels] = [this.#machine, this.#labels];
    machine.reset(); // It leads to the title from anywhere.
    this.#settle();
    new DataView(machine.memory.buffer).setUint32(labels.deal_code, code, true);
    machine.memory[labels.code_typed] = 1; // Or else 00000000 would stand for no code.
    machine.memory[labels.difficulty] = difficulty;
    machine.memory[labels.free_redeal] = redeal;
    machine.runFrame(START);
  }

  #settle() {
    for (let frame = 0; frame < PATIENCE_FRAMES; frame++) {
      if (frame >= BOOT_FRAMES && this.#peek("ready") === 1) return;
      this.#machine.runFrame(0);
    }
  }

  /** @returns {Deal} */
  #dealNow() {
    const code = new DataView(this.#machine.memory.buffer).getUint32(this.#labels.deal_code, true);
    return { code, difficulty: this.#peek("difficulty"), redeal: this.#peek("free_redeal") };
  }

  /** @param {number[]} screens */
  #screenIs(...screens) {
    return screens.includes(this.#peek("screen"));
  }

  /** @param {string} label */
  #peek(label) {
    return label in this.#labels ? this.#machine.memory[this.#labels[label]] : 0;
  }
}

/**
 * @param {URLSearchParams} fields
 * @param {Deal} now For what the link leaves out.
 * @returns {Deal | string} Or else what is wrong with it.
 */
function dealIn(fields, now) {
  const [text, level, redeal] = ["code", "difficulty", "redeal"].map((key) => fields.get(key));
  const digits = text?.replace(/\s/g, "").match(/^(?:\$|0x)?([0-9a-f]{1,8})$/)?.[1];
  if (!digits) return `deal code "${text}" should be up to 8 hex digits`;
  if (level && !DIFFICULTIES.includes(level)) {
    return `difficulty "${level}" should be one of ${DIFFICULTIES.join(", ")}`;
  }
  if (redeal && !REDEALS.includes(redeal)) return `redeal "${redeal}" should be on or off`;
  return {
    code: Number.parseInt(digits, 16),
    difficulty: level ? DIFFICULTIES.indexOf(level) : now.difficulty,
    redeal: redeal ? REDEALS.indexOf(redeal) : now.redeal,
  };
}
