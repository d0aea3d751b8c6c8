// Makes the register's grid work like a spreadsheet's. The server alone decides what is saved.
"use strict";

// Enter and the arrows move up and down a column. A drop-down list keeps the arrows for itself.
function moveInColumn(event) {
  const field = event.target;
  const isEnter = event.key === "Enter";
  const isArrow = event.key in { ArrowUp: true, ArrowDown: true } && field.tagName === "INPUT";
  if (!isEnter && !isArrow) return;
  event.preventDefault();
  const column = field.closest("td").classList[0];
  const fields = [...event.currentTarget.querySelectorAll(`td.${column} [aria-label]`)];
  const goesUp = event.key === "ArrowUp" || (isEnter && event.shiftKey);
  fields[fields.indexOf(field) + (goesUp ? -1 : 1)]?.focus();
}

function markChangedCell({ target: field }) {
  const original = field.form.elements[`was-${field.name}`].value;
  const isChanged =
    field.type === "checkbox" ? field.checked !== (original === "yes") : field.value !== original;
  field.closest("td").classList.toggle("changed", isChanged);
}

const grid = document.querySelector(".grid");
grid?.addEventListener("keydown", moveInColumn);
grid?.addEventListener("input", markChangedCell);
