// Swapping in a newer copy of the screen, and ticking its timers between copies. The server keeps the time.

import { learnTime, login, saveGame } from "./storage.js";

const TIMEOUT_MS = 12000;
const ENDING_SECONDS = 10;
const ends = new WeakMap();

export const screen = () => document.getElementById("screen");

export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else if (value !== false && value !== undefined) made.setAttribute(name, value === true ? "" : value);
  }
  made.append(...children.flat(Infinity).filter((child) => child));
  return made;
}

// The server's answer. `copy` is set if it is one of the host's screens, and `json` if an action was not recorded.
// Throws if the server was not reached.
export async function request(url, { timeout = TIMEOUT_MS, headers, ...options } = {}) {
  const controller = new AbortController();
  const asked = Date.now();
  setTimeout(() => controller.abort(), timeout);
  const sent = { ...options, headers: { ...headers, "X-Login": login }, signal: controller.signal, cache: "no-store" };
  const response = await fetch(url, sent);
  if (response.headers.has("X-Now")) learnTime(Number(response.headers.get("X-Now")), asked);
  const answer = { status: response.status, url: response.url };
  answer.loggedOut = response.status === 401 || new URL(response.url).pathname === document.body.dataset.loginPage;
  // The server stored nothing, and says how long to leave it.
  if (response.status === 503 && response.headers.has("Retry-After")) {
    const { detail } = await response.json().catch(() => ({}));
    return { ...answer, busyMs: 1000 * Number(response.headers.get("Retry-After")) || 1000, reason: detail };
  }
  if (response.headers.get("Content-Type") === "application/json") return { ...answer, json: await response.json() };
  const copy = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!response.ok || !copy.getElementById("screen")) return answer;
  saveGame(copy);
  return { ...answer, copy };
}

export function show(replacement, title, url) {
  screen().replaceWith(replacement);
  document.title = title;
  if (url !== location.href) {
    history.pushState(null, "", url);
    scrollTo(0, 0);
  }
  tick();
  document.dispatchEvent(new Event("night:shown"));
}

export const showCopy = ({ copy, url }) => show(copy.getElementById("screen"), copy.title, url);

export function showParts(copy, selector) {
  for (const part of copy.querySelectorAll(selector)) document.getElementById(part.id)?.replaceWith(part);
  tick();
}

export const isChoosingWinner = () => Boolean(document.querySelector(".bust [name=player]:checked"));

// Whether replacing the screen would take something from under the host's thumb.
export function inUse() {
  const changed = (box) =>
    box.tagName === "SELECT"
      ? [...box.options].some((option, i) => i > 0 && option.selected !== option.defaultSelected)
      : box.checked !== box.defaultChecked || box.value !== box.defaultValue;
  const boxes = [...screen().querySelectorAll("input:not([type=hidden]), select")];
  return boxes.some((box) => box === document.activeElement || changed(box));
}

export function clockText(seconds) {
  const two = (n) => String(n).padStart(2, "0");
  const minutes = Math.floor(seconds / 60);
  return `${minutes >= 60 ? `${Math.floor(minutes / 60)}:${two(minutes % 60)}` : minutes}:${two(seconds % 60)}`;
}

export function tick() {
  for (const timer of document.querySelectorAll("[data-seconds]")) {
    // Only the time since the page arrived comes from this device, so its clock may be set wrong.
    if (!ends.has(timer)) ends.set(timer, Date.now() + 1000 * timer.dataset.seconds);
    const seconds = Math.max(0, Math.ceil((ends.get(timer) - Date.now()) / 1000));
    timer.textContent = clockText(seconds);
    timer.classList.toggle("ending", seconds <= ENDING_SECONDS);
    if (seconds === 0) {
      delete timer.dataset.seconds;
      document.dispatchEvent(new Event("night:timer"));
    }
  }
}
