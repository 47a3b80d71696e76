// Opens the host's screens with no signal. It keeps nothing about any league or login: only scripts and an empty page.
const KEPT = {{ kept|safe }};
const CACHE = `night-${KEPT.version}`;
// Wi-Fi with no internet behind it often gives no answer at all.
const PATIENCE_MS = 5000;
const OUTAGE_MS = 30000;
let failedAt = 0;

async function keepFiles() {
  const requests = [KEPT.page, ...KEPT.files].map((url) => new Request(url, { cache: "no-cache" }));
  await (await caches.open(CACHE)).addAll(requests);
  await skipWaiting();
}

async function dropOldFiles() {
  for (const name of await caches.keys()) if (name.startsWith("night-") && name !== CACHE) await caches.delete(name);
  await clients.claim();
}

async function fetchOr(request, kept) {
  const tooSlow = new Promise((_, reject) => setTimeout(reject, PATIENCE_MS));
  const response = await Promise.race([fetch(request), tooSlow]).catch(() => null);
  // A proxy answers with these while the server behind it is down.
  const failed = !response || [502, 503, 504].includes(response.status);
  failedAt = failed ? Date.now() : 0;
  return (failed && (await caches.match(kept))) || response || Response.error();
}

async function file(request, path) {
  return (Date.now() - failedAt < OUTAGE_MS && (await caches.match(path))) || fetchOr(request, path);
}

addEventListener("install", (event) => event.waitUntil(keepFiles()));
addEventListener("activate", (event) => event.waitUntil(dropOldFiles()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  if (request.method !== "GET") return;
  // A TV is in public, so it must never fall back to the host's screen.
  if (request.mode === "navigate" && !path.includes("/tv/")) event.respondWith(fetchOr(request, KEPT.page));
  else if (KEPT.files.includes(path)) event.respondWith(file(request, path));
});
