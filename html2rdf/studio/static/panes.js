// Resizing and folding the panes. The style sheet decides whether they stand in a row or a column.
const STORED = "layout-1";
const LEAST_SHARE = 0.12;
const KEY_STEPS = { ArrowLeft: -0.04, ArrowUp: -0.04, ArrowRight: 0.04, ArrowDown: 0.04 };

const splitters = [...document.querySelectorAll(".splitter")];
const folds = [...document.querySelectorAll(".fold-pane")];
const isInRow = (splitter) => getComputedStyle(splitter.parentElement).flexDirection === "row";

/** The part of the room, up to a point of the window, that lies before a splitter. */
function shareAt(splitter, { x, y }) {
  const box = splitter.parentElement.getBoundingClientRect();
  return isInRow(splitter) ? (x - box.x) / box.width : (y - box.y) / box.height;
}

/** With no share, the style sheet's own holds. */
function divide(splitter, share) {
  share &&= Math.min(Math.max(share, LEAST_SHARE), 1 - LEAST_SHARE);
  splitter.dataset.share = share ?? "";
  splitter.previousElementSibling.style.flexGrow = share ? share * 100 : "";
  splitter.nextElementSibling.style.flexGrow = share ? 100 - share * 100 : "";
  splitter.ariaValueNow = Math.round(100 * shareAt(splitter, splitter.getBoundingClientRect()));
}

function fold(handle, isFolded) {
  handle.ariaExpanded = String(!isFolded);
  handle.closest("section").classList.toggle("folded", isFolded);
}

function store() {
  const shares = splitters.map((splitter) => Number(splitter.dataset.share) || null);
  const folded = folds.map((handle) => handle.ariaExpanded === "false");
  sessionStorage.setItem(STORED, JSON.stringify({ shares, folded }));
}

export function arrangePanes() {
  const { shares = [], folded = [] } = JSON.parse(sessionStorage.getItem(STORED)) ?? {};
  splitters.forEach((splitter, at) => {
    const on = (type, listener) => splitter.addEventListener(type, listener);
    divide(splitter, shares[at]);
    on("pointerdown", ({ pointerId }) => splitter.setPointerCapture(pointerId));
    on("pointermove", (event) => {
      if (splitter.hasPointerCapture(event.pointerId)) divide(splitter, shareAt(splitter, event));
    });
    on("dblclick", () => divide(splitter, null));
    on("keydown", ({ key }) => {
      if (key in KEY_STEPS) divide(splitter, splitter.ariaValueNow / 100 + KEY_STEPS[key]);
    });
  });
  folds.forEach((handle, at) => {
    fold(handle, Boolean(folded[at]));
    handle.addEventListener("click", () => fold(handle, handle.ariaExpanded === "true"));
  });
  addEventListener("pagehide", store);
}
