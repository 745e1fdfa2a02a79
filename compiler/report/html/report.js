// Tooltips on the heat maps, and links between the marks and the table of reductions.
"use strict";

const tip = document.getElementById("tip");

// A strip lists its cells in runs, as "length,lo,hi", or "length" where nothing is computed.
function rangeAt(strip, column) {
  for (const run of strip.dataset.cells.split(" ")) {
    const [length, ...range] = run.split(",").map(Number);
    if ((column -= length) < 0) return range;
  }
  return [];
}

function marksAt(strip, column) {
  const covers = ([, first, length]) => column >= +first && column < +first + +length;
  return [...strip.querySelectorAll(".mark")].filter((mark) =>
    [...mark.getAttribute("d").matchAll(/M(\d+) \d+h(\d+)/g)].some(covers));
}

function columnAt(strip, event) {
  const box = strip.getBoundingClientRect();
  const columns = strip.viewBox.baseVal.width;
  const column = Math.floor(((event.clientX - box.left) / box.width) * columns);
  return Math.max(0, Math.min(columns - 1, column));
}

function addLine(tag, text) {
  tip.appendChild(document.createElement(tag)).textContent = text;
}

function showTip(strip, event) {
  const { q, step, width } = strip.closest(".chart").dataset;
  const column = columnAt(strip, event);
  const first = column * step;
  const last = Math.min(first + +step, width) - 1;
  const [lo, hi] = rangeAt(strip, column);
  const marks = marksAt(strip, column);

  tip.replaceChildren();
  const which = first === last ? `Coefficient ${first}` : `Coefficients ${first}-${last}`;
  addLine("b", `${which}, ${strip.previousElementSibling.textContent}`);
  addLine("div", lo === undefined ? "not computed here"
    : `${lo}..${hi}, an excess of ${(Math.max(-lo, hi) / q).toFixed(2)}`);
  for (const mark of marks.slice(0, 4)) {
    const reason = document.querySelector(`p[data-id="${mark.dataset.id}"]`);
    addLine("b", `#${mark.dataset.id} ${reason.dataset.reducer}`);
    addLine("div", `${reason.dataset.lead ?? "Without it, "}${reason.textContent}`);
  }
  if (marks.length > 4) addLine("b", `and ${marks.length - 4} more`);
  strip.classList.toggle("marked", marks.length > 0);

  tip.hidden = false;
  tip.style.left = "0";
  const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
  const below = event.clientY + tip.offsetHeight + 24 < innerHeight;
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, room))}px`;
  tip.style.top = `${event.clientY + (below ? 18 : -tip.offsetHeight - 12)}px`;
}

for (const strip of document.querySelectorAll(".strip")) {
  strip.onpointermove = (event) => showTip(strip, event);
  strip.onpointerleave = () => (tip.hidden = true);
  strip.onclick = (event) => {
    const [mark] = marksAt(strip, columnAt(strip, event));
    if (mark) location.hash = `r${mark.dataset.group}`;
  };
}

for (const row of document.querySelectorAll("tr[data-group]")) {
  const chart = row.closest("table").previousElementSibling;
  const light = (on) => {
    chart.classList.toggle("focused", on);
    for (const mark of chart.querySelectorAll(`.mark[data-group="${row.dataset.group}"]`))
      mark.classList.toggle("lit", on);
  };
  for (const name of ["pointerenter", "focusin"]) row.addEventListener(name, () => light(true));
  for (const name of ["pointerleave", "focusout"]) row.addEventListener(name, () => light(false));
}
