// Sending actions in order. One that fails stays on the phone, even through a reload, until it is sent or dropped.
// Each has a token, so the server counts it once however often it arrives, and says when it was made.

import { isChoosingWinner, request, screen, showCopy, showParts } from "./page.js";
import { clockOffset, cookie, login, newToken, phoneId, read, savedGames, write } from "./storage.js";

const KEY = `night-queue-${login}`;
// A refusal that comes later than this may go unread, so it stays until it is dismissed.
const AT_ONCE_MS = 15000;
// `trouble` is why the server can't be reached: "signal", "login", "server" or "busy".
export const connection = { trouble: "", sending: false, notices: [], reason: "" };
let notBefore = 0;

export const actions = () => read(KEY, []);
export const waiting = () => actions().filter((action) => !action.refusal);
const changed = () => document.dispatchEvent(new Event("night:queue"));

function update(action, changes) {
  const updated = actions().map((other) => (other.token === action.token ? changes && { ...other, ...changes } : other));
  write(KEY, updated.filter(Boolean));
  changed();
}

export function setTrouble(trouble) {
  if (connection.trouble === trouble) return;
  connection.trouble = trouble;
  changed();
}

export function troubleWith({ status, loggedOut, copy, json, busyMs }) {
  if (loggedOut || status === 403) return "login";
  if (busyMs) return "busy";
  return copy || json || status === 204 ? "" : status >= 500 ? "server" : "signal";
}

export function notify(...notices) {
  connection.notices = notices;
  changed();
}

// A newcomer who was checked in with no signal goes by that action's token until the server has given them an id.
export function withIds(text) {
  const ids = Object.assign({}, ...savedGames().map((game) => game.tokens));
  return text.replace(/new-([0-9a-f-]{36})/g, (whole, token) => ids[token] ?? whole);
}

async function deliver(action) {
  const body = new URLSearchParams(withIds(action.body));
  if (!action.drop && [...body.values()].some((value) => /^new-[0-9a-f-]{36}$/.test(value))) {
    return update(action, { refusal: "A newcomer in it was not checked in.", late: true });
  }
  const values = { csrfmiddlewaretoken: cookie("csrftoken"), token: action.sharedToken ?? action.token };
  for (const [name, value] of Object.entries({ ...values, made: action.made, sent: Date.now() + action.offset })) {
    body.set(name, value);
  }
  if (action.drop) body.set("drop", "1");
  update(action, { tried: true });
  const answer = await request(withIds(action.url), { method: "POST", body, headers: { "X-Tap": "1" } });
  notBefore = Date.now() + (answer.busyMs ?? 0);
  connection.reason = answer.reason ?? "";
  const gone = answer.status === 404 && { problems: ["That game is gone, or is no longer yours to host."] };
  setTrouble(gone ? "" : troubleWith(answer));
  // If it was dropped on its way, it is sent again as a drop.
  if (connection.trouble || actions().some((now) => now.token === action.token && now.drop !== action.drop)) return;
  const { question, problems } = gone || answer.json || {};
  const late = action.drop || Date.now() + action.offset - action.made > AT_ONCE_MS;
  if (question) return update(action, { question });
  if (problems) return update(action, { refusal: problems.join(" "), late });
  const here = action.page === location.href && !("saved" in screen().dataset) && waiting().length === 1;
  // The host may be halfway through the next bust-out by now. Undo must name this one all the same.
  if (here && !isChoosingWinner()) showCopy(answer);
  else {
    if (here) showParts(answer.copy, "[data-refreshed]");
    connection.notices.push(...[...answer.copy.querySelectorAll("[data-message]")].map((one) => one.textContent));
  }
  update(action, null);
}

export async function send() {
  if (connection.sending || !waiting().length || waiting()[0].question) return;
  connection.sending = true;
  for (let action; (action = waiting()[0]) && !action.question; ) {
    await deliver(action).catch(() => setTrouble("signal"));
    if (connection.trouble) break;
  }
  connection.sending = false;
  document.querySelector("[aria-busy]")?.removeAttribute("aria-busy");
  changed();
  document.dispatchEvent(new Event("night:sent"));
}

// What the phone does by itself waits for as long as a busy server asked. The Retry button doesn't.
export const sendWhenDue = () => Date.now() >= notBefore && send();

export function answer(action, choice) {
  update(action, { question: null, body: `${action.body}&${new URLSearchParams({ answer: choice })}` });
  send();
}

// The server may have an action whose answer was lost, so only the server can say that it doesn't count.
export function drop(action) {
  const { tried } = actions().find((now) => now.token === action.token) ?? {};
  update(action, tried && !action.question ? { drop: true } : null);
  send();
}

export const dismiss = (action) => update(action, null);

export function retry(action) {
  update(action, { refusal: null });
  send();
}

export function submit(form, button) {
  const values = new URLSearchParams(new FormData(form));
  if (button?.name) values.append(button.name, button.value);
  for (const name of ["csrfmiddlewaretoken", "token"]) values.delete(name);
  values.set("phone", phoneId());
  const [body, last, offset] = [values.toString(), waiting().pop(), clockOffset()];
  const url = new URL(form.getAttribute("action") ?? "", location.href).href;
  // Correcting the clock must not put two of this phone's taps out of order.
  const made = Math.max(Date.now() + offset, (last?.made ?? 0) + 1);
  const action = { token: newToken(), url, page: location.href, body, label: form.dataset.action, made, offset };
  // The screen has not changed since the same tap, so this is impatience and not a second one.
  const repeated = last?.body === body && !last.drop;
  write(KEY, [...actions().filter((other) => !other.refusal || other.late), ...(repeated ? [] : [action])]);
  form.setAttribute("aria-busy", "true");
  if ("reset" in form.dataset) form.reset();
  document.activeElement?.blur();
  notify(...(repeated && values.has("had") ? [`${action.label} is on its way. For another, wait until it shows.`] : []));
  send();
}

// Taps that an earlier release left on this phone. Their token is their page's.
export function adoptOldTaps() {
  if (!login) return;
  const offset = clockOffset();
  const old = read("night-taps", []).map(({ at, ...tap }) => {
    const sharedToken = new URLSearchParams(tap.body).get("token");
    return { ...tap, token: newToken(), sharedToken, made: at + offset, offset, tried: true };
  });
  if (!old.length) return;
  write(KEY, [...old, ...actions()]);
  write("night-taps", []);
}
