// Speeds up the game screen: type-ahead, rows that add themselves, and ties that renumber. The server checks it all.
// It also sends the form itself, so that a failure leaves the page as it was.
import { Drafts } from "./drafts.js";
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
  // A tick changes the place box here, so the server has only to read the box.
  box(row, "offered").value = "";
}

function markFilled(input) {
  input.closest(".figures .field")?.classList.toggle("filled", input.type === "checkbox" ? input.checked : !!input.value);
}

async function search(text, own) {
  const query = new URLSearchParams({ q: text, venue: form.elements.venue.value, date: form.elements.date.value });
  const { players } = await (await fetch(`${form.dataset.players}?${query}`)).json();
  const taken = rows().filter((row) => !row.contains(own)).map((row) => Number(box(row, "chosen").value));
  // Someone listed already is offered last but not hidden, or the start of their name would pass for a new one.
  const flagged = players.map((player) => ({ ...player, listed: taken.includes(player.id) }));
  const isLast = (player) => player.listed && !player.exact;
  return flagged.filter((player) => text || !player.listed).sort((one, other) => isLast(one) - isLast(other));
}

// By row, the boxes that were filled in from its player's standing facts.
const filledIn = new WeakMap();

function clearStandingFacts(row) {
  for (const input of filledIn.get(row) ?? []) {
    input.value = "";
    markFilled(input);
  }
  filledIn.delete(row);
}

function fillStandingFacts(row, { name, number, bounty, awards = [] }) {
  if (form.elements.final?.value) return;
  const filled = [];
  const fill = (input, value) => {
    filled.push(Object.assign(input, { value }));
    markFilled(input);
  };
  if (bounty && box(row, "bounty_worn")?.value === "") {
    fill(box(row, "bounty_worn"), bounty);
    // It is paid to whoever is named as knocking them out.
    box(row, "eliminated_by").closest(".field").classList.add("filled");
  }
  for (const award of document.getElementById("award-list") ? awards : []) {
    const lines = [...form.querySelectorAll(".award")];
    const holds = (line, player, key) => box(line, "player").value === player && box(line, "award").value === key;
    const label = `${name} #${number}`;
    if (lines.some((line) => holds(line, name, award) || holds(line, label, award))) continue;
    const line = lines.find((one) => holds(one, "", "")) ?? add("award");
    fill(box(line, "player"), label);
    fill(box(line, "award"), award);
  }
  filledIn.set(row, filled);
}

/** `player` is null for a new name, and undefined while it isn't known yet. */
function choose(input, player, { stay } = {}) {
  const row = input.closest(".finish");
  if (player) {
    input.value = player.name;
    if (box(row, "chosen").value !== String(player.id)) fillStandingFacts(row, player);
    box(row, "chosen").value = player.id;
    const twice = rows().some((other) => other !== row && box(other, "chosen").value === String(player.id));
    input.parentElement.dataset.note = twice ? "twice" : `#${player.number}`;
  } else if (player === null && !/^#?\d+$/.test(input.value.trim())) {
    input.parentElement.dataset.note = "new";
  }
  drafts.keep();
  if (!stay) box(row.nextElementSibling ?? add("row"), "player").focus();
}

const typeAhead = new TypeAhead(search, choose);

const placeOf = (row) => (row && parseInt(box(row, "place").value.replace(/^[T=]/i, ""))) || 0;
const canTie = (row) => placeOf(row.previousElementSibling) && box(row.previousElementSibling, "player").value.trim();

/** After a tie is ticked or cleared, the rows that it joins take their places from the row above. */
function renumber(row) {
  if (!placeOf(row.previousElementSibling) || /dq/i.test(box(row, "place").value)) return void (box(row, "tie").checked = false);
  let first = row.previousElementSibling;
  while (first.previousElementSibling && box(first, "tie").checked) first = first.previousElementSibling;
  const start = placeOf(first);
  let place = start;
  let next = first.nextElementSibling;
  for (let offset = 1; next && (next === row || box(next, "tie").checked); offset++) {
    if (!box(next, "tie").checked) place = start + offset;
    box(next, "place").value = place;
    next = next.nextElementSibling;
  }
}

/** A tick goes once the row above no longer shares the place. The place itself stays as it is. */
function untie(row) {
  if (row && !(canTie(row) && placeOf(row) === placeOf(row.previousElementSibling))) box(row, "tie").checked = false;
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
form.addEventListener("focusout", ({ target }) => {
  if (!isPlayerBox(target)) return;
  typeAhead.close();
  if (target.value.trim() && !box(target.closest(".finish"), "chosen").value) typeAhead.lookUp(target);
});
form.addEventListener("change", ({ target }) => {
  if (isPlayerBox(target)) untie(target.closest(".finish").nextElementSibling);
  drafts.keep();
});

form.addEventListener("input", ({ target }) => {
  const row = target.closest(".finish");
  markFilled(target);
  if (row && target === box(row, "tie")) renumber(row);
  if (row && target === box(row, "place")) [row, row.nextElementSibling].forEach(untie);
  if (isPlayerBox(target)) {
    box(row, "chosen").value = "";
    clearStandingFacts(row);
    delete target.parentElement.dataset.note;
    if (!row.nextElementSibling) add("row");
    typeAhead.open(target);
  }
  drafts.keep();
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

const notes = () => rows().map((row) => row.querySelector(".player").dataset.note ?? "");

/** After the boxes were drawn by the server or filled from a draft. */
function refresh(playerNotes = []) {
  rows().forEach((row, index) => {
    prepare(row);
    const { dataset } = row.querySelector(".player");
    if (playerNotes[index]) dataset.note = playerNotes[index];
    else delete dataset.note;
  });
  form.querySelectorAll(".figures :is(input, select)").forEach(markFilled);
}

function showUnsent(text) {
  Object.assign(document.getElementById("unsent"), { textContent: text, hidden: false }).focus();
}

async function send(button) {
  const body = new FormData(form);
  if (button?.name) body.append(button.name, button.value);
  const request = { method: "POST", body: new URLSearchParams(body), headers: { "X-Game-Screen": "1" } };
  const response = await fetch(location.href, { ...request, signal: AbortSignal.timeout?.(60_000) });
  if (response.ok && response.headers.get("Content-Type") === "application/json") return response.json();
  if (response.status === 503 && response.headers.has("Retry-After")) {
    const { detail } = await response.json().catch(() => ({ detail: "The server is busy." }));
    return { busy: detail, seconds: Number(response.headers.get("Retry-After")) || 5 };
  }
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { redrawn: response.ok && page.getElementById("entry") };
}

let sendingAgain;

// A game that is being changed must not be saved halfway.
function stopSendingAgain() {
  if (!sendingAgain) return;
  sendingAgain = clearTimeout(sendingAgain);
  document.getElementById("unsent").textContent = "The game is not saved yet. Save it when you have finished your changes.";
}

form.addEventListener("input", stopSendingAgain);
form.addEventListener("click", ({ target }) => target.closest("button, a") && stopSendingAgain());

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  sendingAgain = clearTimeout(sendingAgain);
  const button = event.submitter;
  if (button?.name === "more") return box(add(button.value), "player").focus();
  if (form.inert) return;
  drafts.keep();
  form.inert = true;
  const answer = await send(button).catch(() => null);
  if (answer?.saved) {
    drafts.forget();
    return location.assign(answer.saved);
  }
  form.inert = false;
  if (!answer) return showUnsent("There was no answer, so the game may not be saved. What you typed is kept: save it again once you have a signal.");
  if (answer.busy) {
    sendingAgain = setTimeout(() => form.requestSubmit(button), 1000 * answer.seconds * (1 + Math.random() / 3));
    return showUnsent(`Not saved yet. ${answer.busy} What you typed is kept, and this page sends it again by itself.`);
  }
  if (!answer.redrawn) return showUnsent("The game was not saved. You may have been logged out: reload the page, and what you typed will come back.");
  const playerNotes = notes();
  form.replaceChildren(...answer.redrawn.childNodes);
  document.getElementById("drafts").replaceChildren();
  refresh(playerNotes);
  drafts.keep();
  const notice = form.querySelector("[role=alert]");
  Object.assign(notice, { tabIndex: -1 }).focus({ preventScroll: true });
  window.scrollTo(0, 0);
});

form.addEventListener("click", ({ target }) => target.id === "cancel" && drafts.forget());
// Back, after a save, would otherwise show the form as it was sent.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());

// The browser's own memory of a form fills some boxes and not others.
form.autocomplete = "off";
refresh();
const drafts = new Drafts(form, { add, notes, refresh });
drafts.start(document.getElementById("drafts"));

// Who wears a bounty that places itself depends on which game this is.
const WHICH_GAME = ["venue", "date", "label", "final"];
const whichGame = () => String(new URLSearchParams(WHICH_GAME.map((name) => [name, form.elements[name]?.value ?? ""])));
form.addEventListener("change", async ({ target }) => {
  const note = document.getElementById("wearers");
  if (!note?.dataset.source || !WHICH_GAME.includes(target.name)) return;
  const asked = whichGame();
  note.textContent = "";
  const { sentences } = await (await fetch(`${note.dataset.source}?${asked}`)).json();
  if (asked === whichGame()) note.textContent = sentences.join(" ");
});
