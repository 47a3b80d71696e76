// Speeds up the game screen: type-ahead, rows that add themselves, and ties that renumber. The server checks it all.
import { TypeAhead } from "./typeahead.js";

const form = document.getElementById("entry");
const rows = () => [...form.querySelectorAll(".finish")];
const box = (row, name) => row.querySelector(`[name$="-${name}"]`);
const isPlayerBox = (element) => element.matches(".player > input[type=text]");

function add(prefix) {
  const total = form.elements[`${prefix}-TOTAL_FORMS`];
  const list = document.getElementById(`${prefix}-list`);
  const markup = document.getElementById(`${prefix}-template`).innerHTML;
  list.insertAdjacentHTML("beforeend", markup.replaceAll("__prefix__", total.value++));
  const added = list.lastElementChild;
  if (prefix === "row") {
    const last = Math.max(0, ...rows().map((row) => parseInt(box(row, "place").value) || 0));
    if (last) box(added, "place").value = Math.max(last + 1, rows().length);
    prepare(added);
  }
  return added;
}

function prepare(row) {
  Object.assign(box(row, "player"), { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false", enterKeyHint: "next" });
}

function markFilled(input) {
  input.closest(".figures .field")?.classList.toggle("filled", input.type === "checkbox" ? input.checked : !!input.value);
}

async function search(text, own) {
  const query = new URLSearchParams({ q: text, venue: form.elements.venue.value });
  const { players } = await (await fetch(`${form.dataset.players}?${query}`)).json();
  const taken = rows().filter((row) => !row.contains(own)).map((row) => Number(box(row, "chosen").value));
  // Someone listed already is offered last but not hidden, or the start of their name would pass for a new one.
  const marked = players.map((player) => ({ ...player, listed: taken.includes(player.id) }));
  const isLast = (player) => player.listed && !player.exact;
  return marked.filter((player) => text || !player.listed).sort((one, other) => isLast(one) - isLast(other));
}

/** `player` is null for a new name, and undefined while it isn't known yet. */
function choose(input, player, { stay } = {}) {
  const row = input.closest(".finish");
  if (player) {
    input.value = player.name;
    box(row, "chosen").value = player.id;
    const twice = rows().some((other) => other !== row && box(other, "chosen").value === String(player.id));
    input.parentElement.dataset.note = twice ? "twice" : `#${player.number}`;
  } else if (player === null && !/^#?\d+$/.test(input.value.trim())) {
    input.parentElement.dataset.note = "new";
  }
  if (!stay) box(row.nextElementSibling ?? add("row"), "player").focus();
}

const typeAhead = new TypeAhead(search, choose);

/** After a tie is ticked or cleared, the rows that it joins take their places from the row above. */
function renumber(row) {
  let first = row.previousElementSibling;
  while (first?.previousElementSibling && box(first, "tie").checked) first = first.previousElementSibling;
  const start = first && parseInt(box(first, "place").value.replace(/^\D/, ""));
  if (!start) return;
  let place = start;
  let next = first.nextElementSibling;
  for (let offset = 1; next && (next === row || box(next, "tie").checked); offset++) {
    if (!box(next, "tie").checked) place = start + offset;
    box(next, "place").value = place;
    next = next.nextElementSibling;
  }
}

function offerListed() {
  const listed = rows().map((row) => box(row, "player")).filter((input) => input.value.trim());
  document.getElementById("listed").replaceChildren(...listed.map((input) => {
    const note = input.parentElement.dataset.note ?? "";
    const namesake = listed.some((other) => other !== input && other.value === input.value) && note.startsWith("#");
    return new Option(namesake ? `${input.value} ${note}` : input.value);
  }));
}

form.addEventListener("focusin", ({ target }) => {
  if (isPlayerBox(target) && !target.value) typeAhead.open(target);
  if (target.matches("[list=listed]")) offerListed();
});
form.addEventListener("focusout", ({ target }) => isPlayerBox(target) && typeAhead.close());

form.addEventListener("input", ({ target }) => {
  const row = target.closest(".finish");
  if (!row) return;
  markFilled(target);
  if (target === box(row, "tie")) renumber(row);
  if (target === box(row, "place")) box(row, "tie").checked = false;
  if (isPlayerBox(target)) {
    box(row, "chosen").value = "";
    delete target.parentElement.dataset.note;
    if (!row.nextElementSibling) add("row");
    typeAhead.open(target);
  }
});

form.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!target.matches("input") || event.isComposing) return;
  const row = target.closest(".finish");
  if (key === "Enter") {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) form.requestSubmit(document.getElementById("save"));
    else if (!row) box(rows().find((one) => !box(one, "player").value) ?? add("row"), "player").focus();
    else if (!isPlayerBox(target)) box(row.nextElementSibling ?? add("row"), target.name.split("-")[2]).focus();
    else if (target.value.trim() || typeAhead.active >= 0) typeAhead.accept(target);
    else document.getElementById("save").focus();
  } else if (isPlayerBox(target) && key === "Tab" && typeAhead.active >= 0) {
    typeAhead.take(target, typeAhead.active, { stay: true });
  } else if (isPlayerBox(target) && key === "Escape") {
    typeAhead.close();
  } else if (isPlayerBox(target) && (key === "ArrowDown" || key === "ArrowUp")) {
    event.preventDefault();
    typeAhead.move(key === "ArrowDown" ? 1 : -1);
  }
});

for (const button of form.querySelectorAll("button[name=more]")) {
  button.addEventListener("click", (event) => {
    event.preventDefault();
    box(add(button.value), "player").focus();
  });
}
rows().forEach(prepare);
form.querySelectorAll(".figures :is(input, select)").forEach(markFilled);
