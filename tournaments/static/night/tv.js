// Ticks the TV's timers and swaps in each change. A TV's browser is never updated, so this keeps to Chromium 79.
const POLL_MS = 4000;
const PATIENCE_MS = 10000;
const ENDING_SECONDS = 10;
let shownAt = Date.now();
let polling = false;

function tick() {
  const two = (number) => String(number).padStart(2, "0");
  for (const timer of document.querySelectorAll("[data-seconds]")) {
    const left = Math.max(0, Math.ceil(timer.dataset.seconds - (Date.now() - shownAt) / 1000));
    const minutes = Math.floor(left / 60);
    timer.textContent = `${minutes >= 60 ? `${Math.floor(minutes / 60)}:${two(minutes % 60)}` : minutes}:${two(left % 60)}`;
    timer.classList.toggle("ending", left <= ENDING_SECONDS);
    if (left === 0) {
      delete timer.dataset.seconds;
      poll();
    }
  }
}

async function poll() {
  if (polling) return;
  polling = true;
  const screen = document.getElementById("screen");
  const request = new AbortController();
  setTimeout(() => request.abort(), PATIENCE_MS);
  let reached = false;
  try {
    const options = { headers: { "X-Stamp": screen.dataset.stamp }, signal: request.signal, cache: "no-store" };
    const response = await fetch(location.href, options);
    const copy = new DOMParser().parseFromString(await response.text(), "text/html").querySelector(".tv");
    reached = response.status === 204 || Boolean(copy);
    if (copy) {
      screen.replaceWith(copy);
      shownAt = Date.now();
      history.replaceState(null, "", response.url);
    } else if (response.redirected || [401, 403, 404].includes(response.status)) {
      // The login ended or the link was replaced: the names come down, and the site says why.
      screen.textContent = "";
      location.reload();
    }
  } catch (error) {
    // The clock runs on, and the next turn tries again.
  }
  document.getElementById("no-signal").hidden = reached;
  polling = false;
}

// Safari grants this only after a tap.
function stayAwake() {
  if (navigator.wakeLock) navigator.wakeLock.request("screen").catch(() => {});
}

for (const name of ["click", "visibilitychange"]) document.addEventListener(name, stayAwake);
stayAwake();
setInterval(tick, 250);
setInterval(poll, POLL_MS);
