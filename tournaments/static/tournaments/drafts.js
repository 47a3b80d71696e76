// Keeps what is typed on the game screen in the browser until it is saved. The tab that typed it gets it back by
// itself. Any other tab is only offered it, since that one may be for another game.
const PREFIX = "game-draft ";
const KEPT_FOR = 7 * 24 * 60 * 60 * 1000;
const NOT_TYPED = /^(csrfmiddlewaretoken|_league)$|_FORMS$/;

/** A browser may refuse storage, or have none left. The screen still works. */
function ifAllowed(action) {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

export class Drafts {
  /** `screen` can `add` a row, give the `notes` beside its players, and `refresh` itself with them. */
  constructor(form, screen) {
    Object.assign(this, { form, screen, open: true });
    this.page = `${PREFIX}${form.dataset.owner} ${location.pathname} `;
    this.address = this.page + location.search;
  }

  get key() {
    return this.page + this.form.elements.token.value;
  }

  start(notices) {
    this.notices = notices;
    ifAllowed(() => {
      const own = sessionStorage.getItem(this.address);
      for (const key of Object.keys(localStorage).filter((name) => name.startsWith(PREFIX))) {
        const draft = JSON.parse(localStorage.getItem(key));
        if (draft.at < Date.now() - KEPT_FOR) localStorage.removeItem(key);
        else if (key === own && !this.isOutdated(draft)) this.restore(draft);
        else if (key.startsWith(this.page)) this.offer(key, draft);
      }
    });
  }

  keep() {
    if (!this.open) return;
    const values = [...new FormData(this.form)].filter(([name]) => !NOT_TYPED.test(name));
    const names = values.filter(([name, value]) => /^row-\d+-player$/.test(name) && value.trim()).map(([, value]) => value);
    const rows = Object.fromEntries(["row", "award"].map((prefix) => [prefix, this.count(prefix)]));
    ifAllowed(() => {
      if (!names.length) return localStorage.removeItem(this.key);
      localStorage.setItem(this.key, JSON.stringify({ at: Date.now(), values, names, rows, notes: this.screen.notes() }));
      sessionStorage.setItem(this.address, this.key);
    });
  }

  /** On leaving the page. A look-up that answers late must not keep it again. */
  forget() {
    this.open = false;
    ifAllowed(() => localStorage.removeItem(this.key));
  }

  count(prefix) {
    return document.getElementById(`${prefix}-list`)?.children.length ?? Infinity;
  }

  isOutdated(draft) {
    return new Map(draft.values).get("version") !== this.form.elements.version.value;
  }

  restore(draft) {
    for (const [prefix, count] of Object.entries(draft.rows)) while (this.count(prefix) < count) this.screen.add(prefix);
    const typed = new URLSearchParams(draft.values);
    for (const control of this.form.querySelectorAll("input[name], select[name]")) {
      if (control.type === "checkbox") control.checked = typed.getAll(control.name).includes(control.value);
      else if (!NOT_TYPED.test(control.name)) control.value = typed.get(control.name) ?? "";
      if (control.value && control.name !== "tables" && control.closest("details")) control.closest("details").open = true;
    }
    this.screen.refresh(draft.notes);
    this.notice("What you typed is back. It is not saved yet.", {
      "Start again": () => {
        this.forget();
        location.reload();
      },
    });
  }

  offer(key, draft) {
    const when = new Date(draft.at).toLocaleString(undefined, { weekday: "long", hour: "numeric", minute: "2-digit" });
    const more = draft.names.length > 3 ? ` and ${draft.names.length - 3} more` : "";
    const outdated = this.isOutdated(draft) ? " The game has changed since, so this can be read but not saved." : "";
    this.notice(`Typed on ${when} and not saved: ${draft.names.slice(0, 3).join(", ")}${more}.${outdated}`, {
      "Bring it back": () => {
        this.restore(draft);
        this.keep();
      },
      Discard: () => localStorage.removeItem(key),
    });
  }

  notice(text, actions) {
    const notice = Object.assign(document.createElement("div"), { className: "notice warn", role: "status" });
    notice.append(Object.assign(document.createElement("span"), { textContent: text }));
    for (const [textContent, action] of Object.entries(actions)) {
      const button = Object.assign(document.createElement("button"), { className: "btn small", textContent });
      button.addEventListener("click", () => {
        notice.remove();
        action();
      });
      notice.append(button);
    }
    this.notices.append(notice);
  }
}
