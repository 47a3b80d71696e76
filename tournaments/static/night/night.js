// The screens work as plain forms. This adds the ticking clock, other hosts' taps, type-ahead, and play with no signal.

import { showAlerts } from "./alerts.js";
import { screenAfter, showSaved, showSavedClock, showSavedMatches } from "./offline/screens.js";
import { inUse, isChoosingWinner, request, screen, showCopy, showParts, tick } from "./page.js";
import { adoptOldTaps, connection, notify, send, sendWhenDue, setTrouble, submit, troubleWith, waiting, withIds } from "./queue.js";
import { canScan, scan } from "./scan.js";
import { learnTime, savedGames, saveGame } from "./storage.js";

const POLL_MS = 4000;
const TYPING_MS = 200;
// How long a host waits for the server before the phone shows a screen of its own: after an action, and for a link.
const ACTION_MS = 2500;
const LINK_MS = 5000;
let polling = false;
let typing;
let journeys = 0;
let drawnQueue;
let wakeLock;

const isSaved = () => "saved" in screen().dataset;
// The service worker has shown its empty page in place of the one that was asked for.
const isEmptyPage = () => Boolean(document.getElementById("no-signal")) && !location.pathname.endsWith("/offline/");
const unsent = () => waiting().filter((action) => !action.question);
// The server's screens would lack this phone's latest taps.
const isBehind = () => Boolean(connection.trouble) || (unsent().length > 0 && (isSaved() || waiting()[0].question));
const queueState = () => waiting().map((action) => action.token + action.drop).join();

async function ask(url, options) {
  const answer = await request(url, options).catch(() => ({}));
  setTrouble(troubleWith(answer));
  return answer;
}

async function poll() {
  const before = screen();
  if (polling || document.hidden || unsent().length || !(before.dataset.stamp || isSaved() || isEmptyPage())) return;
  polling = true;
  const answer = await ask(withIds(location.href), { headers: { "X-Stamp": before.dataset.stamp ?? "" } });
  polling = false;
  if (isEmptyPage() && answer.status < 500) return location.reload();
  // A tap made meanwhile has brought a newer screen than this one.
  if (!answer.copy || before !== screen() || unsent().length) return;
  if (inUse()) showParts(answer.copy, "[data-refreshed]");
  else keepingOpen(() => showCopy(answer));
}

function keepingOpen(swap) {
  const all = () => [...screen().querySelectorAll("details")];
  const title = (details) => details.querySelector("summary").textContent;
  const open = new Set(all().filter((details) => details.open).map(title));
  swap();
  for (const details of all()) details.open ||= open.has(title(details));
}

// A link within the game is fetched, because the browser's own error page would take the game away.
async function go(url) {
  const journey = ++journeys;
  if (isBehind() && showSaved(url)) return;
  const answer = await ask(withIds(url), { timeout: LINK_MS });
  if (journey !== journeys) return;
  if (answer.copy) showCopy(answer);
  else if (answer.status < 500 || !showSaved(url)) location.assign(url);
}

// Once an action has to wait, the phone shows the game with that action in it.
function showUnsent(action) {
  if (isChoosingWinner() || document.activeElement.matches("input, select")) return;
  const url = action?.page === location.href && !action.drop ? screenAfter(action) : isSaved() && location.href;
  if (url) showSaved(url);
}

function queueChanged() {
  markUnsent();
  showAlerts();
  const isStuck = isBehind() && unsent().length > 0;
  if (isSaved() ? drawnQueue !== queueState() : isStuck) showUnsent(unsent().pop());
}

// On a screen from the server, what an unsent action has overtaken is turned off.
function markUnsent() {
  if (isSaved()) return;
  const busts = unsent().map((action) => new URLSearchParams(action.body)).filter((values) => values.get("do") === "bust");
  const out = new Set(busts.flatMap((values) => values.getAll("player")));
  for (const choice of document.querySelectorAll(".bust [name=player], .bust [name=by]")) choice.disabled = out.has(choice.value);
  // It would take back the step before the unsent one.
  for (const undo of document.querySelectorAll(".last button")) undo.disabled = waiting().length > 0;
}

async function search(box) {
  const text = box.value;
  const url = `${box.form.getAttribute("action")}?${new URLSearchParams({ q: text })}`;
  const { copy } = isBehind() ? {} : await ask(url, { timeout: LINK_MS });
  if (box.value !== text || !box.isConnected) return;
  if (copy) showParts(copy, "#matches");
  else showSavedMatches(text);
}

async function scanCard() {
  try {
    const code = await scan();
    // Looked for only now, as another host's tap may have replaced the screen while the camera was open.
    const box = document.querySelector("[data-search] input");
    if (!code || !box) return;
    box.value = code;
    await search(box);
  } catch {
    notify("The camera can't be used here. Scan the card with the phone's camera app, or type the name.");
  }
}

function chooseLoser(radio) {
  radio.form.querySelector("[data-loser]").textContent = radio.dataset.name;
  radio.form.dataset.action = `${radio.dataset.name} out`;
  for (const button of radio.form.querySelectorAll("[name=by]")) button.hidden = button.value === radio.value;
}

// A clock is no use on a screen that has gone to sleep. Safari grants this only after a tap, so each tap asks again.
async function stayAwake() {
  if (document.hidden || wakeLock?.released === false || !(screen().dataset.stamp || isSaved())) return;
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
}

function prepare() {
  drawnQueue = queueState();
  markUnsent();
  showAlerts();
  for (const button of document.querySelectorAll("[data-scan]")) button.hidden = !canScan();
  for (const hint of document.querySelectorAll("[data-no-scan]")) hint.hidden = canScan();
  stayAwake();
}

const inThisGame = (url) => savedGames().some((game) => new URL(url).pathname.startsWith(game.url));

document.addEventListener("submit", (event) => {
  const form = event.target;
  if ("action" in form.dataset) {
    event.preventDefault();
    submit(form, event.submitter);
    const action = waiting().pop();
    setTimeout(() => !isSaved() && unsent().some(({ token }) => token === action.token) && showUnsent(action), ACTION_MS);
  } else if (form.method === "get" && inThisGame(location.href)) {
    event.preventDefault();
    go(new URL(`${form.getAttribute("action") ?? ""}?${new URLSearchParams(new FormData(form))}`, location.href).href);
  }
});
document.addEventListener("input", ({ target }) => {
  if (target.matches(".bust [name=player]")) chooseLoser(target);
  if (target.matches("[data-search] input")) {
    // It still holds the name as it was before this letter.
    document.getElementById("walk-in")?.setAttribute("inert", "");
    clearTimeout(typing);
    typing = setTimeout(search, TYPING_MS, target);
  }
});
document.addEventListener("click", (event) => {
  const { target } = event;
  const link = target.closest("a[href]:not([target])");
  stayAwake();
  // By the second half of a double tap, another player's button or an earlier step's Undo may be under the thumb.
  if (event.detail > 1 && target.closest("[data-action] button")) event.preventDefault();
  if (target.matches("[data-scan]")) scanCard();
  if (link && !(event.ctrlKey || event.metaKey) && inThisGame(link.href)) {
    event.preventDefault();
    go(link.href);
  } else if (link && connection.trouble === "signal") {
    event.preventDefault();
    notify("No signal, so that page can't open. The game's own screens can.");
  }
  // The dimmed page behind the sheet.
  if (target.matches(".bust") && target.querySelector(":checked")) target.reset();
});
document.addEventListener("night:shown", prepare);
document.addEventListener("night:queue", queueChanged);
document.addEventListener("night:sent", poll);
document.addEventListener("night:timer", () => [(connection.trouble || isSaved()) && showSavedClock(), poll()]);
document.addEventListener("visibilitychange", () => [stayAwake(), send(), poll()]);
addEventListener("online", () => [send(), poll()]);
addEventListener("popstate", () => go(location.href));

function start() {
  const game = saveGame(document);
  if (game) learnTime(game.at, Date.now() - performance.now());
  adoptOldTaps();
  if (isEmptyPage()) {
    connection.trouble = "signal";
    // The installed app opens on the list of games. With no signal, the latest game is of more use.
    const [latest] = savedGames();
    if (!showSaved(location.href) && latest) showSaved(new URL(latest.url, location.href).href);
  }
  prepare();
  tick();
  send();
  setInterval(tick, 250);
  setInterval(() => [sendWhenDue(), poll(), queueChanged(), connection.trouble && showSavedClock()], POLL_MS);
  // Browsers offer service workers only over HTTPS, or on the server's own machine.
  navigator.serviceWorker?.register(document.body.dataset.worker).catch(() => {});
}

start();
