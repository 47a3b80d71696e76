// Swapping in a newer copy of the screen, and ticking its timers between copies. The server keeps the time.

const TIMEOUT_MS = 12000;
const ENDING_SECONDS = 10;
const ends = new WeakMap();

export const screen = () => document.getElementById("screen");

export function request(url, options = {}) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), TIMEOUT_MS);
  return fetch(url, { ...options, signal: controller.signal, cache: "no-store" });
}

// Null for any other page, such as the login form or an error.
export async function parse(response) {
  const copy = new DOMParser().parseFromString(await response.text(), "text/html");
  return response.ok && copy.getElementById("screen") ? copy : null;
}

export function show(copy, url) {
  screen().replaceWith(copy.getElementById("screen"));
  document.title = copy.title;
  if (url !== location.href) {
    history.pushState(null, "", url);
    scrollTo(0, 0);
  }
  tick();
  document.dispatchEvent(new Event("night:shown"));
}

export function showParts(copy, selector) {
  for (const part of copy.querySelectorAll(selector)) document.getElementById(part.id)?.replaceWith(part);
  tick();
}

// Whether replacing the screen would take something from under the host's thumb.
export function inUse() {
  const changed = (box) =>
    box.tagName === "SELECT"
      ? [...box.options].some((option, i) => i > 0 && option.selected !== option.defaultSelected)
      : box.checked !== box.defaultChecked || box.value !== box.defaultValue;
  const boxes = [...screen().querySelectorAll("input:not([type=hidden]), select")];
  return boxes.some((box) => box === document.activeElement || changed(box));
}

function clockText(seconds) {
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
