// Added to the page by `donsol web --watch`: reloads it after a build, or shows why that failed.

/**
 * @typedef {object} Status
 * @property {string} page A digest of the last good page.
 * @property {string} faults Empty if the last build worked.
 * @property {{name: string, png: string}[]} pictures With the faults marked; in base64.
 */

const panel = /** @type {HTMLElement} */ (document.getElementById("faults"));
const statuses = new EventSource("/status");

statuses.onmessage = (event) => {
  /** @type {Status} */
  const status = JSON.parse(event.data);
  if (status.page !== panel.dataset.page) location.reload();
  else showFaults(status.faults, status.pictures);
};
statuses.onerror = () => showFaults("donsol web --watch has stopped.", []);

/** @type {(faults: string, pictures: Status["pictures"]) => void} */
function showFaults(faults, pictures) {
  const text = Object.assign(document.createElement("pre"), { textContent: faults });
  const images = pictures.map(({ name, png }) =>
    Object.assign(new Image(), { src: `data:image/png;base64,${png}`, alt: name }),
  );
  panel.replaceChildren(text, ...images);
  panel.hidden = !faults;
}
