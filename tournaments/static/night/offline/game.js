// A game as this phone believes it to be: as the server last sent it, with the actions that are still waiting.
// It only decides what the screens offer. The server judges every action when it arrives.

import { waiting, withIds } from "../queue.js";
import { clockOffset, savedGames } from "../storage.js";

const EFFECTS = {
  "check-in"(game, values, action) {
    const id = values.get("player") ?? `new-${action.token}`;
    const known = [...game.players, ...game.regulars].find((one) => one.id === id);
    const newcomer = { id, name: values.get("name") ?? "Card holder", stack: game.door.stack, cards: 0 };
    const player = { rebuys: 0, addons: 0, held: {}, barred: [], ...newcomer, ...known };
    Object.assign(player, { status: values.get("as") === "next" ? "next" : "in", handOver: ["", player.stack] });
    game.players = [...game.players.filter((one) => one.id !== id), player];
  },
  start(game, values, action) {
    if (!game.started) Object.assign(game, { started: true, ticking: true, at: action.made });
    for (const player of game.players) player.handOver = null;
  },
  bust(game, values) {
    const losers = game.players.filter((one) => values.getAll("player").includes(one.id));
    for (const loser of losers) Object.assign(loser, { status: "out", unsent: true, handOver: null });
    game.justOut = losers;
  },
};

function give(game, player, reason, chips) {
  player.stack += chips;
  player.handOver = game.started ? chips > 0 && [reason, chips] : null;
}

function count(game, player, values, change) {
  const award = game.awards.find((one) => one.key === values.get("award"));
  if (!award) return;
  player.held[award.key] = (player.held[award.key] ?? 0) + change;
  player.cards -= change * award.cards;
  give(game, player, award.name, change * award.chips);
}

const PLAYER_EFFECTS = {
  bonus: (game, player, values) => count(game, player, values, 1),
  claim: (game, player, values) => count(game, player, values, 1),
  "take-back": (game, player, values) => count(game, player, values, -1),
  rebuy(game, player) {
    Object.assign(player, { status: "in", rebuys: player.rebuys + 1 });
    give(game, player, capital(game.rebuy.name), game.rebuy.chips);
  },
  addon(game, player) {
    player.addons += 1;
    give(game, player, "Add-on", game.addon);
  },
};

export const capital = (text) => text[0].toUpperCase() + text.slice(1);

export function believedGame(url) {
  const game = savedGames().find((saved) => new URL(url).pathname.startsWith(saved.url));
  if (!game) return null;
  const own = (action) => new URL(action.url).pathname.startsWith(game.url);
  game.unsent = waiting().filter((action) => own(action) && !action.drop && !(action.token in game.tokens));
  for (const action of game.unsent) {
    const values = new URLSearchParams(withIds(action.body));
    const player = game.players.find((one) => one.id === values.get("player"));
    EFFECTS[values.get("do")]?.(game, values, action);
    if (player) PLAYER_EFFECTS[values.get("do")]?.(game, player, values);
  }
  game.playing = game.players.filter((one) => one.status === "in").sort((a, b) => a.name.localeCompare(b.name));
  game.over = game.started && game.playing.length <= game.winners;
  return game;
}

// The level in play, the one after it, and the seconds left, which is null for the last.
export function clockOf(game) {
  let gone = game.ticking ? Math.max(0, Date.now() + clockOffset() - game.at) / 1000 : 0;
  for (const [index, level] of game.levels.entries()) {
    if (level.seconds === null || gone < level.seconds) {
      return { level, following: game.levels[index + 1], left: level.seconds && level.seconds - gone };
    }
    gone -= level.seconds;
  }
  return {};
}
