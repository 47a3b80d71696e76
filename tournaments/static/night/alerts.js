// The banners above the footer: what is not sent yet, the server's questions and refusals, and the state of the signal.

import { element } from "./page.js";
import { actions, answer, connection, dismiss, drop, notify, retry, send, waiting } from "./queue.js";

const TROUBLES = { signal: "No signal.", login: "Your login has ended.", server: "The server failed.", busy: "The league is busy." };
const box = document.getElementById("alerts");

const button = (label, onclick) => element("button", { class: "btn small", onclick }, label);
const row = (kind, text, ...buttons) => element("div", { class: kind }, element("span", {}, text), buttons);
const named = (action) => action.label.replace(/\.$/, "");

function logIn() {
  const next = new URLSearchParams({ next: location.pathname + location.search });
  return element("a", { class: "btn small", href: `${document.body.dataset.loginPage}?${next}` }, "Log in");
}

function refusalRow(action) {
  const text = `${action.drop ? "Not taken back" : "Not recorded"}: ${named(action)}. ${action.refusal}`;
  return row("", text, action.late && button("Try again", () => retry(action)), button("OK", () => dismiss(action)));
}

function queueRow() {
  const [first, ...behind] = waiting();
  const { trouble } = connection;
  const more = behind.length ? `, and ${behind.length} more` : "";
  if (first?.question) {
    const { text, choices, decline } = first.question;
    const buttons = Object.entries(choices).map(([choice, label]) => button(label, () => answer(first, choice)));
    const held = behind.length ? " Your later taps wait for the answer." : "";
    return row("question", `${named(first)}? ${text}${held}`, buttons, button(decline, () => drop(first)));
  }
  if (first && trouble) {
    const why = trouble === "busy" ? `${connection.reason || TROUBLES.busy} It is sent again by itself.` : TROUBLES[trouble];
    const text = `${first.drop ? "Not yet taken back" : "Not sent"}: ${named(first)}${more}. ${why}`;
    const tryAgain = trouble === "login" ? logIn() : button("Retry", send);
    return row("", text, tryAgain, !first.drop && button("Drop", () => drop(first)));
  }
  if (first) return row("faint", "Sending…");
  if (trouble === "login") return row("", TROUBLES.login, logIn());
  return trouble && row("faint", `${TROUBLES[trouble]} Taps are kept on this phone.`);
}

let drawn;

export function showAlerts() {
  const notices = connection.notices.map((text) => row("", text, button("OK", () => notify())));
  const refusals = actions().filter((action) => action.refusal);
  const rows = [...notices, ...refusals.map(refusalRow), queueRow()].filter(Boolean);
  // Replacing a row with its twin would swallow a tap on it, and have a screen reader say it again.
  const drawing = [...rows.map((one) => one.outerHTML), ...actions().map((action) => action.token)].join();
  if (drawing !== drawn) box.replaceChildren(...rows);
  drawn = drawing;
  const { style } = document.documentElement;
  style.setProperty("--footer", `${document.querySelector("footer")?.offsetHeight ?? 0}px`);
  style.setProperty("--alerts", `${box.offsetHeight}px`);
}
