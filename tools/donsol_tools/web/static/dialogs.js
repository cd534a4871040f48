// What the page says and asks. All of it is set as text, never as HTML.

const NOTICE_MS = 8000;
let noticeTimer = 0;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
export function element(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} text It is shown for a few seconds. */
export function tell(text) {
  const notice = element("notice", HTMLElement);
  notice.textContent = text;
  window.clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => notice.replaceChildren(), NOTICE_MS);
}

/** The game stands still meanwhile. */
export function isDialogOpen() {
  return document.querySelector("dialog[open]") !== null;
}

/**
 * @param {string} question
 * @param {string} yes
 * @param {string} [no] Without it there is nothing to choose.
 * @returns {Promise<boolean>}
 */
export function ask(question, yes, no = "") {
  const dialog = element("question", HTMLDialogElement);
  element("question-text", HTMLElement).textContent = question;
  element("yes", HTMLElement).textContent = yes;
  element("no", HTMLElement).textContent = no;
  dialog.returnValue = "";
  if (!dialog.open) dialog.showModal();
  return new Promise((resolve) => {
    // This replaces the handler of any question that is still open, which so goes unanswered.
    dialog.onclose = () => resolve(dialog.returnValue === "yes");
  });
}
