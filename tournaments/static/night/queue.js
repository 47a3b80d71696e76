// Sending taps in order. One that fails stays on the phone, even through a reload, until it is sent or dropped.
// Each carries the token of the page it was made on, so the server counts it once however often it arrives.

import { parse, request, show, showParts } from "./page.js";

const STORE = "night-taps";
// An older tap, such as a pause, may no longer be wanted, so it waits for the host to retry it.
const RETRY_BY_ITSELF_MS = 120000;
let unstored = [];
let sending = false;
let failure = "";
let refusals = [];
let offline = false;

function queue() {
  try {
    return JSON.parse(localStorage.getItem(STORE)) ?? unstored;
  } catch {
    return unstored;
  }
}

function keep(taps) {
  try {
    localStorage.setItem(STORE, JSON.stringify(taps));
  } catch {
    unstored = taps;
  }
}

const drop = (tap) => keep(queue().filter((other) => other.body !== tap.body));

function alertRow(text, buttons = {}, className = "") {
  const row = Object.assign(document.createElement("div"), { className });
  row.append(Object.assign(document.createElement("span"), { textContent: text }));
  for (const [textContent, onclick] of Object.entries(buttons)) {
    row.append(Object.assign(document.createElement("button"), { className: "btn small", textContent, onclick }));
  }
  return row;
}

function dismiss() {
  refusals = [];
  showAlerts();
}

function showAlerts() {
  const rows = refusals.map((text) => alertRow(text, { OK: dismiss }));
  const [first, ...behind] = queue();
  if (first && failure) {
    const discard = () => {
      drop(first);
      send();
    };
    const text = `Not sent: ${first.label}${behind.length ? `, and ${behind.length} more` : ""}. ${failure}`;
    rows.push(alertRow(text, { Retry: () => send(true), Drop: discard }));
  } else if (first) {
    rows.push(alertRow("Sending…", {}, "faint"));
  } else if (offline) {
    rows.push(alertRow("No signal: this may be out of date", {}, "faint"));
  }
  document.getElementById("alerts").replaceChildren(...rows);
  markUnsent();
}

// The screen shows only what the server has, so what an unsent tap has overtaken is turned off.
export function markUnsent() {
  const taps = queue().filter((tap) => tap.page === location.href);
  const busts = taps.map((tap) => new URLSearchParams(tap.body)).filter((values) => values.get("do") === "bust");
  const out = new Set(busts.flatMap((values) => values.getAll("player")));
  for (const choice of document.querySelectorAll(".bust :is([name=player], [name=by])")) {
    choice.disabled = out.has(choice.value);
  }
  // It would take back the step before the unsent one.
  for (const undo of document.querySelectorAll(".last button")) undo.disabled = queue().length > 0;
}

export function complain(text) {
  refusals = [text];
  showAlerts();
}

export function setOffline(value) {
  if (offline === value) return;
  offline = value;
  showAlerts();
}

async function deliver(tap) {
  const body = new URLSearchParams(tap.body);
  // Logging in again changes this.
  const csrf = document.querySelector("[name=csrfmiddlewaretoken]");
  if (csrf) body.set(csrf.name, csrf.value);
  const response = await request(tap.url, { method: "POST", body, headers: { "X-Tap": "1" } });
  if (response.headers.get("Content-Type") === "application/json") {
    refusals.push(`Not recorded: ${tap.label.replace(/\.$/, "")}. ${(await response.json()).problems.join(" ")}`);
    return "";
  }
  const copy = await parse(response);
  if (!copy) return response.status >= 500 ? "The server failed." : "Reload the page, and log in if asked.";
  if (tap.page !== location.href) return "";
  // The host may be halfway through the next bust-out by now. Undo must name this one all the same.
  if (document.querySelector(".bust [name=player]:checked")) showParts(copy, "[data-refreshed]");
  else show(copy, response.url);
  return "";
}

const isOld = (tap) => Date.now() - tap.at >= RETRY_BY_ITSELF_MS;

async function send(evenIfOld = false) {
  if (sending) return;
  sending = true;
  failure = "";
  for (let tap; !failure && (tap = queue()[0]); ) {
    showAlerts();
    failure = isOld(tap) && !evenIfOld ? "It is from earlier." : await deliver(tap).catch(() => "No signal.");
    if (!failure) drop(tap);
  }
  sending = false;
  document.querySelector("[aria-busy]")?.removeAttribute("aria-busy");
  showAlerts();
  if (!failure) document.dispatchEvent(new Event("night:sent"));
}

export const isSending = () => sending;
// Both, as a laptop that runs the server itself is reachable with no network at all.
export const isCutOff = () => !navigator.onLine && (offline || Boolean(failure));

export function retryRecent() {
  const [first] = queue();
  if (first && !(failure && isOld(first))) send();
}

export function submit(form, button) {
  const data = new URLSearchParams(new FormData(form));
  if (button?.name) data.append(button.name, button.value);
  const url = new URL(form.getAttribute("action") ?? "", location.href).href;
  const tap = { url, page: location.href, body: data.toString(), label: form.dataset.action, at: Date.now() };
  const repeated = queue().some((other) => other.body === tap.body);
  if (!repeated) keep([...queue(), tap]);
  form.setAttribute("aria-busy", "true");
  if ("reset" in form.dataset) form.reset();
  document.activeElement?.blur();
  // Where a tap can be meant twice, as for a second drink, say that this one was taken for a retry.
  refusals = repeated && data.has("had") ? [`${tap.label} counts once until it is sent. Then tap for another.`] : [];
  send(repeated);
}
