// What the phone keeps between pages: its name, the server's time, and the games that it can carry on with no signal.

const GAMES_KEPT = 3;
// For a browser that refuses to store anything. This lasts until the page is closed.
const unstored = new Map();

export function read(key, otherwise) {
  try {
    return JSON.parse(unstored.get(key) ?? localStorage.getItem(key)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function write(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, JSON.stringify(value));
  }
}

export const cookie = (name) => document.cookie.match(new RegExp(`(?:^|; )${name}=([^;]*)`))?.[1] ?? "";

// Whose page this is. The empty page that the service worker shows belongs to whoever is logged in.
export const login = document.getElementById("screen").dataset.login || cookie("night_login");

// Not `randomUUID`, which a server on the bar's own network, without HTTPS, doesn't get.
export function newToken() {
  const digits = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0"));
  return digits.join("").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

export function phoneId() {
  if (!read("night-phone")) write("night-phone", newToken().slice(0, 13));
  return read("night-phone");
}

// How far the server's clock is ahead of this phone's, in milliseconds.
export const clockOffset = () => read("night-clock", 0);

// The server told the time between `asked` and now, so a quick answer corrects what a slow one left.
export function learnTime(serverTime, asked) {
  const least = serverTime - Date.now();
  write("night-clock", Math.round(Math.min(Math.max(read("night-clock", least), least), serverTime - asked)));
}

// Newest first. They are wiped as soon as the login that they came from is gone.
export function savedGames() {
  const saved = read("night-games", {});
  if (saved.login && saved.login === cookie("night_login")) return saved.login === login ? saved.games : [];
  write("night-games", {});
  return [];
}

export function saveGame(page) {
  const game = JSON.parse(page.getElementById("saved-game")?.textContent ?? "null");
  if (!game || savedGames().some((other) => other.url === game.url && other.seen > game.seen)) return game;
  const others = savedGames().filter((other) => other.url !== game.url);
  write("night-games", { login, games: (game.running ? [game, ...others] : others).slice(0, GAMES_KEPT) });
  return game;
}
