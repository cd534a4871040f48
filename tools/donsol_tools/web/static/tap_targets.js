// Says what lies at a point of our games' screens, and which buttons choose it. The addresses and
// the measures come from the ROM's debug file: see web/game_labels.py.

import { WIDTH } from "./machine.js";
import { A, B, DOWN, LEFT, RIGHT, SELECT, START, UP } from "./pads.js";

/** @import { Machine } from "./machine.js" */

/**
 * @typedef {object} Target
 * @property {string} name Tells it from others. It is empty for the background.
 * @property {number[]} select The presses that take the cursor there.
 * @property {number[]} confirm The presses that then choose it.
 * @property {boolean} [hasPreview] Whether the game shows what choosing it would do.
 * @property {boolean} [isFinal] Whether it throws away something that the player has saved.
 * @typedef {(memory: Memory, x: number, y: number) => Target | undefined} Finder
 */

const TILE = 8;
const BLOCK = 16;

export class Memory {
  #machine;

  /**
   * @param {Machine} machine
   * @param {Record<string, number>} labels The addresses of variables, and the values of constants.
   */
  constructor(machine, labels) {
    this.#machine = machine;
    this.labels = labels;
  }

  /** @type {(label: string, index?: number) => number} */
  get(label, index = 0) {
    return this.#machine.peek(this.labels[label] + index);
  }

  /** @type {(label: string, index: number) => number} Reads through a pointer. */
  through(label, index) {
    return this.#machine.peek(this.get(label) + 256 * this.get(label, 1) + index);
  }
}

/** The shorter way round. @type {(by: number, places: number, on: number, back: number) => number[]} */
function steps(by, places, on, back) {
  const ahead = (by + places) % places;
  return ahead <= places / 2 ? Array(ahead).fill(on) : Array(places - ahead).fill(back);
}

/** @type {(...confirm: number[]) => Target} */
function anywhere(...confirm) {
  return { name: "", select: [], confirm };
}

/**
 * Finds a button that the screen names, as in "B:BACK".
 * @param {Record<number, number[][]>} rows For a row of tiles, each button and where its words end.
 * @param {number} x
 * @param {number} y
 * @returns {Target | undefined}
 */
function hint(rows, x, y) {
  const row = Math.floor(y / TILE);
  const named = (rows[row] ?? rows[row - 1] ?? rows[row + 1])?.find(([, end = WIDTH]) => x < end);
  return named && { name: "hint", select: [], confirm: [named[0]] };
}

// A menu is a table of lines, as core/page.s has it.
const [LINE_SIZE, ROW_BITS, IS_CHOICE] = [5, 0x1f, 0x40];

/**
 * @param {Memory} memory
 * @param {number} x
 * @param {number} y
 * @param {number} ends How much of the width, at each end, is taken for a choice's arrow.
 * @returns {Target | undefined}
 */
function menuItem(memory, x, y, ends = 0.37) {
  const count = memory.get("item_count");
  const across = (x / TILE - memory.get("text_column")) / memory.get("text_width");
  for (let item = 0; item < count && across >= 0 && across < 1; item++) {
    const line = memory.through("page", item * LINE_SIZE);
    if (Math.abs(y - ((line & ROW_BITS) + 0.5) * TILE) > TILE) continue;
    const select = steps(item - memory.get("page_item"), count, DOWN, UP);
    const onChoice = across < ends ? LEFT : across > 1 - ends ? RIGHT : A;
    return { name: `item ${item}`, select, confirm: [line & IS_CHOICE ? onChoice : A] };
  }
}

/** The first answer to each of our questions is the safe one. @type {Finder} */
function answer(memory, x, y) {
  const target = menuItem(memory, x, y);
  return target && { ...target, isFinal: target.name !== "item 0" };
}

// Both games give these screens the same numbers.
const [SOUND_TEST, REPLACE, UNREADABLE] = [12, 13, 14];

/** Any screen that a game does not know better. @type {Finder} */
function inEitherGame(memory, x, y) {
  switch (memory.get("screen")) {
    case SOUND_TEST:
      return menuItem(memory, x, y) ?? hint({ 24: [[A, 128], [B]] }, x, y);
    case REPLACE:
    case UNREADABLE:
      return answer(memory, x, y);
    default:
      return menuItem(memory, x, y);
  }
}

const DONSOL = {
  ...{ TITLE: 0, PLAYING: 1, LOST: 2, WON: 3, OPTIONS: 4, CODE_ENTRY: 5 },
  ...{ HOW_TO: 6, CREDITS: 7, MAP: 9, ERASE: 10, DEMO: 11 },
  ...{ TUTORIAL: 15, JOURNEY: 16, FINALE: 17 },
};
const [ROOM_SIZE, EMPTY_SLOT] = [4, 0xff];

/** @type {Finder} */
function inDonsol(memory, x, y) {
  switch (memory.get("screen")) {
    case DONSOL.TITLE:
      return menuItem(memory, x, y, 0.22) ?? besideTheTitlesMenu(memory); // PLAY is wide.
    case DONSOL.PLAYING:
      if (memory.get("unseen_shown")) return cardOfTheRoom(memory, x, y) ?? anywhere(SELECT);
      return cardOfTheRoom(memory, x, y) ?? hint({ 26: [[A, 76], [B, 136], [SELECT]] }, x, y);
    case DONSOL.TUTORIAL:
      if (memory.get("cursor_is_hidden"))
        return hint({ 26: [[A, 116], [START]] }, x, y) ?? anywhere(A);
      return cardOfTheRoom(memory, x, y) ?? (y >= 24 * TILE ? anywhere(B) : undefined);
    case DONSOL.LOST:
    case DONSOL.WON: // The room stays for a moment, and has no menu.
      return memory.get("item_count") ? menuItem(memory, x, y) : anywhere(START);
    case DONSOL.OPTIONS:
      return menuItem(memory, x, y) ?? hint({ 25: [[SELECT]] }, x, y);
    case DONSOL.CODE_ENTRY:
      return hint({ 23: [[START]], 25: [[B]] }, x, y);
    case DONSOL.MAP:
    case DONSOL.JOURNEY:
      return door(memory, x, y) ?? besideTheDoors(memory, x, y);
    case DONSOL.FINALE:
      return hint({ 27: [[START]] }, x, y);
    case DONSOL.HOW_TO:
      return hint({ 26: [[LEFT, 92], [A, 132], [B]] }, x, y) ?? anywhere(x < 64 ? LEFT : A);
    case DONSOL.CREDITS:
    case DONSOL.DEMO:
      return anywhere(A);
    case DONSOL.ERASE:
      return answer(memory, x, y);
    default:
      return inEitherGame(memory, x, y);
  }
}

/**
 * Start plays from the menu's first item. On a later one, it would choose that item.
 * @param {Memory} memory
 */
function besideTheTitlesMenu(memory) {
  return anywhere(...Array(memory.get("page_item")).fill(UP), START);
}

/** @type {Finder} */
function cardOfTheRoom(memory, x, y) {
  const { CARDS_COLUMN, CARDS_ROW, CARD_PITCH, ART_CARDS_COLUMNS, ART_CARDS_ROWS } = memory.labels;
  const gap = CARD_PITCH - ART_CARDS_COLUMNS;
  const column = (x + memory.labels.ROOM_SCROLL) / TILE - CARDS_COLUMN + gap / 2;
  const [slot, row] = [Math.floor(column / CARD_PITCH), y / TILE - CARDS_ROW];
  const slots = [...Array(ROOM_SIZE).keys()].filter((n) => memory.get("room", n) !== EMPTY_SLOT);
  if (row < 0 || row >= ART_CARDS_ROWS || !slots.includes(slot)) return;
  const by = slots.indexOf(slot) - slots.indexOf(memory.get("cursor"));
  const select = steps(by, slots.length, RIGHT, LEFT);
  return { name: `card ${memory.get("room", slot)}`, select, confirm: [A], hasPreview: true };
}

/** @type {Finder} */
function door(memory, x, y) {
  const { DOORS_COLUMN, DOORS_ROW, DOORS_A_FLOOR, DOOR_COUNT, DOOR_PITCH } = memory.labels;
  const [place, floor] = [x / TILE - DOORS_COLUMN, y / TILE - DOORS_ROW].map((tiles) =>
    Math.floor(tiles / DOOR_PITCH),
  );
  if (place < 0 || place >= DOORS_A_FLOOR || floor < 0 || floor * DOORS_A_FLOOR >= DOOR_COUNT)
    return;
  // No way goes round an edge, since that would turn the map's page.
  const from = memory.get("door_selected");
  const [down, across] = [floor - Math.floor(from / DOORS_A_FLOOR), place - (from % DOORS_A_FLOOR)];
  const select = [
    ...Array(Math.abs(down)).fill(down > 0 ? DOWN : UP),
    ...Array(Math.abs(across)).fill(across > 0 ? RIGHT : LEFT),
  ];
  return { name: `door ${floor} ${place}`, select, confirm: [A], hasPreview: true };
}

/** The hints, the map's arrows to other pages, and the way to the journey's ending. @type {Finder} */
function besideTheDoors(memory, x, y) {
  const named = hint({ 27: [[A, 52], [B, 108], [SELECT]] }, x, y);
  if (memory.get("screen") === DONSOL.JOURNEY) {
    return named ?? (memory.get("journey_medals") ? undefined : hint({ 4: [[START]] }, x, y));
  }
  if (named || Math.abs(x - 96) > BLOCK || y < 4 * TILE || y >= 24 * TILE) return named;
  const floors = memory.labels.DOOR_COUNT / memory.labels.DOORS_A_FLOOR;
  return { name: "page", select: [], confirm: Array(floors).fill(y < 128 ? UP : DOWN) };
}

const DRAHKARIN = {
  ...{ PLAYING: 1, OVER: 2, DEATH: 3, RANKING: 4, SETUP: 5, CODE_ENTRY: 6 },
  ...{ HOW_TO: 7, CREDITS: 8, ERASE: 11, LADDER: 15 },
};
const [DRAW, PLAY, ICE, SKIP, ACTIONS] = [0, 1, 2, 3, 4];
const [CARD_TYPES, SEAT_BYTES, PILE_COUNT_COLUMN] = [11, 16, 24];

/** @type {Finder} */
function inDrahkarin(memory, x, y) {
  switch (memory.get("screen")) {
    case DRAHKARIN.PLAYING:
      return memory.get("seat_kinds", memory.get("turn")) ? anywhere(B) : atTheTable(memory, x, y);
    case DRAHKARIN.OVER:
    case DRAHKARIN.DEATH:
    case DRAHKARIN.CREDITS:
      return anywhere(B);
    case DRAHKARIN.HOW_TO:
      return anywhere(x < 128 ? LEFT : RIGHT);
    case DRAHKARIN.SETUP:
      return menuItem(memory, x, y) ?? hint({ 24: [[SELECT]], 26: [[START, 140], [B]] }, x, y);
    case DRAHKARIN.CODE_ENTRY:
      return hint({ 24: [[A, 140], [B]], 26: [[START]] }, x, y);
    case DRAHKARIN.LADDER:
      return onTheLadder(memory, x, y);
    case DRAHKARIN.ERASE:
      return answer(memory, x, y);
    default:
      return inEitherGame(memory, x, y);
  }
}

/** A rung at the left, or a hint at the right. @type {Finder} */
function onTheLadder(memory, x, y) {
  if (x >= memory.get("text_column") * TILE) return hint({ 25: [[A]], 27: [[UP, 164], [B]] }, x, y);
  const { FIRST_RUNG_Y, RUNG_PITCH, RUNGS } = memory.labels;
  const rung = 1 + Math.round((FIRST_RUNG_Y + TILE / 2 - y) / RUNG_PITCH);
  if (rung < 1 || rung > RUNGS) return;
  const by = rung - memory.get("selected_rung");
  const select = Array(Math.abs(by)).fill(by > 0 ? UP : DOWN);
  return { name: `rung ${rung}`, select, confirm: [A], hasPreview: true };
}

/** A person's turn: one of their cards, a line of the moves, or the pile. @type {Finder} */
function atTheTable(memory, screenX, y) {
  const { GRID_COLUMN, GRID_ROW, PANEL_ROW, PILE_COLUMN, TABLE_SCROLL } = memory.labels;
  const [action, x] = [memory.get("action"), screenX + TABLE_SCROLL];
  const line = Math.floor((y - (PANEL_ROW - 0.5) * TILE) / BLOCK); // They are two rows apart.
  if (x < GRID_COLUMN * TILE || line >= ACTIONS) return;
  if (line >= 0) {
    const isOnThePile = x >= (line === SKIP ? PILE_COUNT_COLUMN : PILE_COLUMN) * TILE;
    const wanted = isOnThePile ? DRAW : line;
    const select = steps(wanted - action, ACTIONS, DOWN, UP);
    return { name: `move ${wanted}`, select, confirm: [A], hasPreview: !isOnThePile };
  }
  const card = 1 + Math.floor((x - GRID_COLUMN * TILE) / BLOCK);
  const held = [...Array(1 + CARD_TYPES).keys()].filter(
    (type) => type && memory.get("held", memory.get("turn") * SEAT_BYTES + type),
  );
  const pitch = (memory.get("seats") === 2 ? 3 : 2) * BLOCK;
  const seat = Math.floor((y - GRID_ROW * TILE) / pitch);
  if (seat !== memory.get("turn") || !held.includes(card)) return;
  const by = held.indexOf(card) - held.indexOf(memory.get("cursor"));
  const bringOut = action === PLAY || action === ICE ? [] : [RIGHT]; // It does not move the cursor.
  const select = [...bringOut, ...steps(by, held.length, RIGHT, LEFT)];
  return { name: `card ${card}`, select, confirm: [A], hasPreview: true };
}

/** `results` are the screens that show how a game has ended. */
export const GAMES = {
  donsol: { targetAt: inDonsol, results: [DONSOL.LOST, DONSOL.WON] },
  drahkarin: {
    targetAt: inDrahkarin,
    results: [DRAHKARIN.OVER, DRAHKARIN.DEATH, DRAHKARIN.RANKING],
  },
};
