"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const piecesOf = (index) => all(`#document a[data-finding="${index}"]`);
const findings = all(".finding");
const problems = [...findings.keys()].filter((index) => findings[index].classList.contains("problem"));
let current = -1;

function only(className, chosen) {
  all(`.${className}`).forEach((element) => element.classList.remove(className));
  chosen.forEach((element) => element.classList.add(className));
}

function press(buttons, isChosen) {
  buttons.forEach((button) => button.setAttribute("aria-pressed", isChosen(button)));
}

function showSource(id) {
  all(".source").forEach((source) => (source.hidden = source.id !== id));
  press(all("[data-source]"), (tab) => tab.dataset.source === id);
}

function showPassage(id) {
  const marks = id ? all(`[data-passage~="${CSS.escape(id)}"]`) : [];
  only("highlighted", marks.map((mark) => mark.closest("tr") ?? mark));
  press(all("[data-show]"), (button) => button.dataset.show === id);
  if (marks.length) {
    showSource(marks[0].closest(".source").id);
    marks[0].scrollIntoView({ block: "center" });
  }
}

function showFinding(index) {
  current = index;
  document.getElementById("guide").hidden = true;
  only("open", [findings[index]]);
  only("chosen", piecesOf(index));
  showPassage(findings[index].querySelector("[data-show]")?.dataset.show);
}

function step(direction) {
  const order = direction > 0 ? problems : [...problems].reverse();
  const index = order.find((each) => (each - current) * direction > 0) ?? order[0];
  if (index === undefined) return;
  showFinding(index);
  piecesOf(index)[0]?.focus({ preventScroll: true });
  piecesOf(index)[0]?.scrollIntoView({ block: "center" });
}

document.addEventListener("click", (event) => {
  const data = event.target.closest("a, button")?.dataset ?? {};
  if (data.finding) {
    event.preventDefault();
    showFinding(Number(data.finding));
  } else if (data.show) showPassage(data.show);
  else if (data.source) showSource(data.source);
  else if (data.step) step(Number(data.step));
});

document.addEventListener("keydown", (event) => {
  const direction = { n: 1, p: -1 }[event.key];
  if (direction && !event.ctrlKey && !event.metaKey && !event.altKey) step(direction);
});

// Markup can cut a finding into several links. It gets one stop for the Tab key, and one label.
const seen = new Map();
for (const piece of all("#document a[data-finding]")) {
  const before = seen.get(piece.dataset.finding);
  before?.classList.add("continued");
  if (before) piece.tabIndex = -1;
  seen.set(piece.dataset.finding, piece);
}
showSource("source-0");
