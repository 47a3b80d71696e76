// The screens work as plain forms. This adds the ticking clock, other hosts' taps, type-ahead and retries.

import { inUse, parse, request, screen, show, showParts, tick } from "./page.js";
import { canScan, scan } from "./scan.js";
import { complain, isCutOff, isSending, markUnsent, retryRecent, setOffline, submit } from "./queue.js";

const POLL_MS = 4000;
const TYPING_MS = 200;
let polling = false;
let typing;

async function poll() {
  const before = screen();
  if (polling || document.hidden || isSending() || !before.dataset.stamp) return;
  polling = true;
  try {
    const response = await request(location.href, { headers: { "X-Stamp": before.dataset.stamp } });
    const copy = response.status === 204 ? null : await parse(response);
    setOffline(response.status !== 204 && !copy);
    // A tap made meanwhile has brought a newer screen than this one.
    if (copy && before === screen() && !isSending()) {
      if (inUse()) showParts(copy, "[data-refreshed]");
      else keepingOpen(() => show(copy, response.url));
      markUnsent();
    }
  } catch {
    setOffline(true);
  } finally {
    polling = false;
  }
}

function keepingOpen(swap) {
  const all = () => [...screen().querySelectorAll("details")];
  const title = (details) => details.querySelector("summary").textContent;
  const open = new Set(all().filter((details) => details.open).map(title));
  swap();
  for (const details of all()) details.open ||= open.has(title(details));
}

async function search(box) {
  const text = box.value;
  const url = `${box.form.getAttribute("action")}?${new URLSearchParams({ q: text })}`;
  const copy = await request(url).then(parse, () => setOffline(true));
  if (box.value !== text || !box.isConnected) return;
  if (copy) showParts(copy, "#matches");
  else offerWalkIn(text.trim());
}

// With no signal there is no search, but a newcomer can still be checked in. The server refuses a known name.
function offerWalkIn(name) {
  const form = document.getElementById("walk-in");
  if (!form) return;
  Object.assign(form, { inert: false, hidden: !/\p{L}/u.test(name) });
  form.elements.name.value = name;
  form.dataset.action = `Check in ${name}`;
  form.querySelector("h2").textContent = `New player: ${name}`;
  form.elements.namesake?.closest("label").remove();
  for (const button of form.querySelectorAll("button")) {
    button.ariaLabel = button.ariaLabel.replace(/new player.*/, () => `new player ${name}`);
  }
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
    complain("The camera can't be used here. Scan the card with the phone's camera app, or type the name.");
  }
}

function chooseLoser(radio) {
  radio.form.querySelector("[data-loser]").textContent = radio.dataset.name;
  radio.form.dataset.action = `${radio.dataset.name} out`;
  for (const button of radio.form.querySelectorAll("[name=by]")) button.hidden = button.value === radio.value;
}

function prepare() {
  markUnsent();
  for (const button of document.querySelectorAll("[data-scan]")) button.hidden = !canScan();
  for (const hint of document.querySelectorAll("[data-no-scan]")) hint.hidden = canScan();
  // A clock is no use on a screen that has gone to sleep.
  if (document.querySelector("#face") && !document.hidden) navigator.wakeLock?.request().catch(() => {});
}

document.addEventListener("submit", (event) => {
  if ("search" in event.target.dataset && isCutOff()) event.preventDefault();
  if (!("action" in event.target.dataset)) return;
  event.preventDefault();
  submit(event.target, event.submitter);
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
  // By the second half of a double tap, another player's button or an earlier step's Undo may be under the thumb.
  if (event.detail > 1 && target.closest("[data-action] button")) event.preventDefault();
  if (target.matches("[data-scan]")) scanCard();
  // The browser's own error page would take the clock and the bust-outs away until the signal is back.
  if (isCutOff() && target.closest("a")) {
    event.preventDefault();
    complain("No signal, so that screen can't open. Taps on this one are kept.");
  }
  // The dimmed page behind the sheet.
  if (target.matches(".bust") && target.querySelector(":checked")) target.reset();
});
document.addEventListener("night:shown", prepare);
for (const name of ["night:timer", "night:sent"]) document.addEventListener(name, poll);
document.addEventListener("visibilitychange", () => [prepare(), poll()]);
addEventListener("online", retryRecent);
addEventListener("popstate", () => location.reload());

prepare();
tick();
retryRecent();
setInterval(tick, 250);
setInterval(() => [poll(), retryRecent()], POLL_MS);
