// Pieces of the screens that are drawn with no signal. They use the same markup as the server's, and so the same styles.

import { clockText, element as h } from "../page.js";
import { clockOf } from "./game.js";

export const figure = (number) => number.toLocaleString("en");
export const button = (label, attributes = {}) => h("button", { class: "btn", ...attributes }, label);
export const quiet = (text) => h("p", { class: "quiet" }, text);
export const playerUrl = (game, player) => `${game.url}player/?id=${player.id}`;

export function hidden(values) {
  return Object.entries(values).map(([name, value]) => h("input", { type: "hidden", name, value }));
}

// `values` names the kind of action as `do`.
export function actionForm(game, label, values, attributes, ...children) {
  const form = { method: "post", action: game.url, "data-action": label, ...attributes };
  return h("form", form, hidden({ ...values, seen: game.seen }), children);
}

export function tiles(legend, players, input) {
  const tile = (one) => h("label", { class: "tile" }, h("input", { value: one.id, ...input(one) }), h("b", {}, one.name));
  return h("fieldset", {}, h("legend", {}, h("h2", {}, legend)), h("div", { class: "tiles" }, players.map(tile)));
}

export function bountyTick(game) {
  const box = h("input", { type: "checkbox", name: "paid", value: "1" });
  return game.optionalBounty && h("label", { class: "tick" }, box, " This one earns a bounty");
}

export function playerList(game, heading, players) {
  const name = (one) => h("span", {}, h("b", {}, one.name));
  const row = (one) => h("li", {}, h("a", { class: "who", href: playerUrl(game, one) }, name(one)));
  const count = h("span", { class: "count" }, String(players.length));
  return players.length > 0 && [h("h2", {}, heading, " ", count), h("ul", { class: "rows" }, players.map(row))];
}

export function face(game) {
  const { level, following, left } = clockOf(game);
  const running = game.ticking && !game.over;
  const timer = h("span", { class: "timer", role: "timer", "data-seconds": running && left }, clockText(Math.ceil(left)));
  const badge = game.over ? "Game over" : game.started ? "Paused" : "Not started";
  return h(
    "div",
    { class: "face", id: "face" },
    h("p", { class: "level" }, level?.title ?? "Playing", " ", !running && h("span", { class: "badge" }, badge)),
    level && h("p", { class: "time" }, left === null ? h("small", {}, "Last level") : timer),
    level && level.title !== "Break" && h("p", { class: "blinds" }, level.blinds),
    following && h("p", { class: "next" }, `Next: ${following.blinds}`),
  );
}
