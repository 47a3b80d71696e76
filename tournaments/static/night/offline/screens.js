// The host's screens, drawn by the phone while the server can't be reached.

import { element as h, screen, show } from "../page.js";
import { drop, withIds } from "../queue.js";
import { believedGame, capital } from "./game.js";
import { actionForm, bountyTick, button, face, figure, hidden, playerList, playerUrl, quiet, tiles } from "./parts.js";

const RANKS = [..."AKQJT98765432"];
const having = (game, ...statuses) => game.players.filter((one) => statuses.includes(one.status));
const bigLink = (href, label, kind = "") => h("a", { class: `btn big ${kind}`, href }, label);
const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

function rebuyForm(game, player, attributes, ...children) {
  const label = `${capital(game.rebuy.name)} for ${player.name}`;
  return actionForm(game, label, { do: "rebuy", player: player.id, had: player.rebuys }, attributes, children);
}

function play(game, query) {
  if (!game.started) return checkIn(game, query);
  // Those who were tapped out keep their tiles, so that the others don't move from under the host's thumb.
  const tiled = game.players.filter((one) => one.status === "in" || one.unsent);
  tiled.sort((a, b) => a.name.localeCompare(b.name));
  const winner = (one) => button(h("b", {}, one.name), { class: "tile", name: "by", value: one.id });
  const title = h("h2", { id: "by-whom" }, h("span", { "data-loser": true }, "They are"), " out to");
  const sheet = h(
    "div",
    { class: "sheet", role: "group", "aria-labelledby": "by-whom" },
    h("div", { class: "sheet-head" }, title, button("Cancel", { class: "btn small", type: "reset" })),
    bountyTick(game),
    h("div", { class: "tiles" }, game.playing.map(winner), button("Nobody, or not seen", { class: "tile other" })),
  );
  const left = `${game.playing.length} of ${having(game, "in", "out", "disqualified").length} left`;
  const legend = ["Who is out? ", h("span", { class: "count" }, left)];
  const radio = (one) => ({ type: "radio", name: "player", "data-name": one.name, disabled: one.status !== "in" });
  const offer = (one) => [h("span", {}, `${one.name} is out.`), button(capital(game.rebuy.name))];
  const mayRebuy = game.rebuy.chips ? (game.justOut ?? []).filter((one) => one.status === "out") : [];
  return [
    h("a", { class: "compact", href: `${game.url}clock/` }, face(game)),
    mayRebuy.map((one) => rebuyForm(game, one, { class: "prompt" }, offer(one))),
    game.over && h("p", { class: "notice warn" }, "The game is over. Confirm the result when the signal is back."),
    !game.over && [
      actionForm(game, "Bust-out", { do: "bust" }, { class: "bust", "data-reset": true }, tiles(legend, tiled, radio), sheet),
      bigLink(`${game.url}hand/`, "Several out, or a split pot"),
    ],
    playerList(game, "Out", having(game, "out")),
  ];
}

function select(label, name, options) {
  const choices = options.map(([value, text]) => h("option", { value }, text));
  return h("label", {}, label, h("select", { name }, choices));
}

function hand(game, query) {
  const losers = game.playing.filter((one) => query.getAll("player").includes(one.id));
  const survivors = game.playing.filter((one) => !losers.includes(one));
  if (!losers.length) {
    const choices = tiles("Who is out on this hand?", game.playing, () => ({ type: "checkbox", name: "player" }));
    return h("form", { method: "get" }, choices, button("Continue", { class: "btn primary big" }));
  }
  const order = losers.map((_, index) => [index + 1, index ? `Number ${index + 1}` : "Best"]);
  const boxes = {
    stack: (name, required) => h("label", {}, "Stack", h("input", { name, required, inputmode: "numeric", pattern: "[0-9, ]+" })),
    hand: (name, first) => select(first ? "Hand" : "Hand, if level", name, [["", ""], ...order]),
    "high-card": (name, first) => select(first ? "Card" : "Card, if level", name, ["", ...RANKS].map((rank) => [rank, rank])),
  };
  const details = (one) => [
    game.deciders.map((decider, index) => boxes[decider](`${decider}-${one.id}`, index === 0)),
    select("Out to", `by-${one.id}`, [["", "The winner"], ...survivors.map((other) => [other.id, other.name])]),
  ];
  const card = (one) => {
    const fields = h("div", { class: "boxes" }, losers.length > 1 ? details(one) : quiet("is out."));
    return h("fieldset", { class: "card" }, h("legend", {}, one.name), hidden({ player: one.id }), fields);
  };
  const label = `Out on one hand: ${losers.map((one) => one.name).join(" and ")}`;
  const winners = tiles("Who won the hand?", survivors, () => ({ type: "checkbox", name: "by", checked: survivors.length === 1 }));
  const record = button("Record the hand", { class: "btn primary big" });
  return actionForm(game, label, { do: "bust" }, {}, losers.map(card), winners, bountyTick(game), record);
}

function matches(game, text) {
  const card = text.match(/\/([^/\s]+)\/players\/([0-9]+)/);
  const fits = (one) => (card ? one.id === card[2] : ` ${folded(one.name)}`.includes(` ${folded(text)}`) || one.number === text);
  const listed = having(game, "in", "out", "waiting", "disqualified");
  const isListed = (one) => listed.some((other) => other.id === one.id);
  const found = [...having(game, "expected", "next"), ...game.regulars].filter((one) => fits(one) && !isListed(one));
  const unique = found.filter((one, index) => found.findIndex((other) => other.id === one.id) === index);
  const here = text ? listed.filter(fits) : [];
  if (card?.[1] === game.league && !unique.length && !here.length) unique.push({ id: card[2], name: "Card holder" });
  const row = (one) => {
    const [label, values] = [`Check in ${one.name}`, { do: "check-in", player: one.id }];
    const name = h("span", {}, h("b", {}, one.name), one.number && h("small", {}, `#${one.number}`));
    const form = actionForm(game, label, values, {}, button("Check in", { class: "btn primary", "aria-label": label }));
    return h("li", {}, h("span", { class: "who" }, name), one.suspended ? h("span", { class: "badge bad" }, "Suspended") : form);
  };
  const mayBeNew = game.door.walkIns && !card && !text.includes("://") && /\p{L}/u.test(text);
  const walkIn = [
    h("h2", {}, `New player: ${text}`),
    quiet("With no signal, only regulars can be found. If the league knows this name, you will be asked later."),
    h("label", {}, "Referred by", h("input", { name: "referred_by", placeholder: "Name or number, if anyone" })),
    button("Check in", { class: "btn primary", "aria-label": `Check in new player ${text}` }),
  ];
  return h(
    "div",
    { id: "matches" },
    (!card || card[1] === game.league) && [
      unique.length > 0 && [h("h2", {}, text ? "Matches" : "Regulars"), h("ul", { class: "rows" }, unique.map(row))],
      playerList(game, "On the list", here),
    ],
    mayBeNew && actionForm(game, `Check in ${text}`, { do: "check-in", name: text }, { class: "card", id: "walk-in" }, walkIn),
  );
}

function checkIn(game, query) {
  const text = query.get("q") ?? "";
  const box = { type: "search", name: "q", value: text, placeholder: "Name or number", autocomplete: "off" };
  const search = { class: "search", action: `${game.url}check-in/`, role: "search", "data-search": true };
  const scan = button("Scan", { type: "button", "data-scan": true, hidden: true });
  const badge = (words, kind) => h("span", { class: `badge ${kind}` }, words);
  const start = button(`Start with ${game.playing.length} players`, { class: "btn primary big" });
  return [
    h("form", search, h("input", { ...box, "aria-label": "Name, number or card" }), button("Find"), scan),
    h("p", { class: "tags" }, game.door.age && badge(`Age ${game.door.age}+`, ""), game.door.closed && badge(game.door.closed, "bad")),
    !game.started && game.playing.length > 1 && actionForm(game, "Start the game", { do: "start" }, { class: "start" }, start),
    matches(game, text.trim()),
    playerList(game, game.started ? "Playing" : "Checked in", game.playing),
  ];
}

function players(game) {
  const groups = { Playing: "in", "Waiting list": "waiting", Out: "out" };
  return Object.entries(groups).map(([heading, status]) => playerList(game, heading, having(game, status)));
}

function awardForm(game, one, award) {
  const had = one.held[award.key] ?? 0;
  const [label, values] = [`${award.name} for ${one.name}`, { player: one.id, award: award.key, had }];
  const name = h("b", {}, award.name, had > 1 && ` × ${had}`);
  if (!award.chips) {
    const cards = h("input", { name: "hand", placeholder: "QQQ44", autocapitalize: "characters", required: true });
    const fields = [award.needs_hand && h("label", {}, "Five cards", cards), button(name)];
    return actionForm(game, label, { do: "claim", ...values }, { class: "inline" }, fields);
  }
  const disabled = one.barred.includes(award.key) || had >= (award.limit ?? Infinity);
  const held = Math.max(0, one.cards);
  const worth = h("small", {}, figure(award.chips), award.cards > 0 && ` · holds ${held} card${held === 1 ? "" : "s"}`);
  const less = button("−", { class: "less", "aria-label": `Take back ${award.name}` });
  return h(
    "div",
    { class: had ? "bonus held" : "bonus" },
    actionForm(game, label, { do: "bonus", ...values }, {}, button([name, worth], { class: "tile", disabled })),
    had > 0 && actionForm(game, `Take back ${award.name} from ${one.name}`, { do: "take-back", ...values }, {}, less),
  );
}

function player(game, query) {
  const one = game.players.find((other) => other.id === query.get("id"));
  if (!one) return players(game);
  const [reason, chips] = game.started ? one.handOver || [] : ["", one.stack];
  const isIn = ["in", "waiting"].includes(one.status);
  const forms = (wanted) => game.awards.filter(wanted).map((award) => awardForm(game, one, award));
  const [bonuses, claims] = [forms((award) => award.chips), forms((award) => !award.chips)];
  const { rebuy } = game;
  const needsCount = isIn && game.started;
  const count = h("input", { name: "chips", type: "number", min: 0, max: rebuy.limit, required: true });
  const rebuyFields = [
    needsCount && h("label", {}, `Chips now (${figure(rebuy.limit)} at most)`, count),
    button(`${capital(rebuy.name)}: ${figure(rebuy.chips)}`),
  ];
  const addOn = button(`Add-on: ${figure(game.addon)}`, { class: "btn big" });
  const badges = [one.status === "out" && "Out", one.rebuys && `${capital(rebuy.name)}s: ${one.rebuys}`, one.addons && "Add-on"];
  return [
    h(
      "section",
      { class: "face stack" },
      h("h2", { class: "level" }, one.name),
      reason && h("p", { class: "next" }, `${reason}: hand over`),
      chips && h("p", { class: "time", id: "stack" }, figure(chips)),
      h("p", { class: "tags" }, badges.map((words) => words && h("span", { class: "badge" }, words))),
    ),
    bigLink(game.url, game.started ? "Back to the game" : "Next player", "primary"),
    isIn && bonuses.length > 0 && [h("h2", {}, "Bonus chips"), h("div", { class: "tiles" }, bonuses)],
    rebuy.chips && !(needsCount && !rebuy.limit) && rebuyForm(game, one, { class: "inline" }, rebuyFields),
    game.addon && needsCount && !one.addons && actionForm(game, `Add-on for ${one.name}`, { do: "addon", player: one.id }, {}, addOn),
    game.started && claims.length > 0 && [h("h2", {}, "Hands and awards"), claims],
    quiet("Corrections and penalties need a signal."),
  ];
}

const SCREENS = { "": play, "check-in": checkIn, players, player, hand, clock: face };
const nameOf = (game, url) => new URL(url).pathname.slice(game.url.length).replace("/", "");

function footer(game, name) {
  const last = game.unsent.at(-1);
  const tabs = { "": game.started && "Game", "check-in": "Check in", players: "Players", clock: "Clock" };
  const current = { player: "players", "": game.started ? "" : "check-in" }[name] ?? name;
  const tab = ([key, label]) => label && h("a", { href: game.url + (key && `${key}/`), "aria-current": key === current && "page" }, label);
  // As elsewhere, the second half of a double tap must not undo the step before.
  const undo = button("Undo", { class: "btn small", onclick: (event) => event.detail < 2 && drop(last) });
  return h(
    "footer",
    {},
    last && h("div", { class: "last" }, h("span", { role: "status" }, last.label), undo),
    h("nav", { "aria-label": "This game" }, Object.entries(tabs).map(tab)),
  );
}

// False if the phone has not saved that game.
export function showSaved(url) {
  const game = believedGame(url);
  if (!game) return false;
  const name = nameOf(game, url);
  const unknown = () => h("p", { class: "notice warn" }, "This screen opens when the signal is back.");
  const main = h("main", {}, (SCREENS[name] ?? unknown)(game, new URL(withIds(url)).searchParams));
  const home = screen().querySelector("header .home");
  const header = h("header", {}, home, h("h1", {}, game.title, h("small", {}, game.venue)));
  const drawn = h("div", { id: "screen", class: "phone", "data-saved": true }, header, main, footer(game, name));
  show(drawn, `${game.title} | ${game.venue}`, url);
  return true;
}

export function showSavedMatches(text) {
  const game = believedGame(location.href);
  if (game) document.getElementById("matches")?.replaceWith(matches(game, text.trim()));
}

// So that the clock goes on to the next level on a screen that came from the server.
export function showSavedClock() {
  const game = believedGame(location.href);
  if (game) document.getElementById("face")?.replaceWith(face(game));
}

// Where an action leads, as the server would have it. Null if the screen that it was made on can't be drawn here.
export function screenAfter(action) {
  const game = believedGame(action.url);
  if (!game || !(nameOf(game, action.page) in SCREENS) || !action.page.includes(game.url)) return null;
  const values = new URLSearchParams(action.body);
  const id = values.get("player") ?? `new-${action.token}`;
  const handsOver = game.started || !game.door.walkIns || game.awards.some((award) => award.chips);
  const checkedIn = handsOver ? playerUrl(game, { id }) : `${game.url}check-in/`;
  const path = { bust: game.url, start: game.url, "check-in": checkedIn }[values.get("do")];
  return path ? new URL(path, location.href).href : action.page;
}
