// Keeps the battery RAM in the browser, under the game's name alone, so that a newer build finds it.

import { ask, element, tell } from "./dialogs.js";
import { fromBase64 } from "./machine.js";

/** @import { Machine } from "./machine.js" */

const KEEP_EVERY_MS = 250;

export class Saves {
  #machine;
  #name;
  #key;
  #kept = ""; // The battery RAM in base64, as it was last read or written.
  #isBehind = false;

  /**
   * Switches the machine on, with what was kept.
   * @param {Machine} machine
   * @param {string} name
   */
  constructor(machine, name) {
    this.#machine = machine;
    this.#name = name;
    this.#key = `nes-save:${name}`;
    this.#load();
    window.setInterval(() => this.#keep(), KEEP_EVERY_MS);
    document.addEventListener("visibilitychange", () => this.#keep());
    addEventListener("pagehide", () => this.#keep());
    addEventListener("storage", (event) => event.key === this.#key && this.#followOtherTab());

    const picker = element("save-picker", HTMLInputElement);
    element("saves", HTMLElement).hidden = false;
    element("download", HTMLElement).onclick = () => this.#download();
    element("upload", HTMLElement).onclick = () => picker.click();
    picker.onchange = () => {
      const [file] = picker.files ?? [];
      picker.value = ""; // So that the same file can be chosen again.
      if (file) this.#upload(file);
    };
  }

  #load() {
    let battery;
    try {
      battery = fromBase64(localStorage.getItem(this.#key) ?? "");
    } catch {
      // It is damaged, or storage is refused, which the write below finds out.
    }
    this.#machine.switchOn(battery?.subarray(0, this.#machine.battery.length));
    this.#kept = this.#current();
    this.#store(`${this.#key}:test`, "");
  }

  #current() {
    return btoa(String.fromCharCode(...this.#machine.battery));
  }

  #keep() {
    const current = this.#current();
    if (current === this.#kept || this.#isBehind) return;
    this.#kept = current;
    this.#store(this.#key, current);
  }

  /** @type {(key: string, value: string) => void} An empty value is removed again. */
  #store(key, value) {
    const warning = element("not-saved", HTMLElement);
    try {
      localStorage.setItem(key, value);
      if (!value) localStorage.removeItem(key);
      warning.hidden = true;
    } catch {
      warning.hidden = false;
    }
  }

  /** Or else this tab's next move would replace all that was played there. */
  async #followOtherTab() {
    this.#isBehind = true;
    await ask("This game has been played in another tab.", "Go on from there");
    this.#load();
    this.#isBehind = false;
  }

  #download() {
    const link = document.createElement("a");
    link.href = `data:application/octet-stream;base64,${this.#current()}`;
    link.download = `${this.#name}.sav`;
    link.click();
  }

  /** @param {File} file */
  async #upload(file) {
    const size = this.#machine.battery.length;
    if (file.size !== size) {
      tell(`${file.name} has ${file.size} bytes, and a save of this game has ${size}.`);
      return;
    }
    const battery = new Uint8Array(await file.arrayBuffer());
    if (await ask(`${file.name} will replace what is saved here.`, "Load it", "Cancel")) {
      this.#machine.switchOn(battery);
      this.#keep();
    }
  }
}
