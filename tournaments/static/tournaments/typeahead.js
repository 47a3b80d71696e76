// A combobox on player boxes. One list serves them all and sits under whichever has the focus.
const MOST_OPTIONS = 7;

export class TypeAhead {
  /** `search(text, box)` gives players; `choose(box, player)` takes one, or null for a new name. */
  constructor(search, choose) {
    Object.assign(this, { search, choose, options: [], active: -1, box: null });
    this.list = Object.assign(document.createElement("ul"), { id: "suggestions", role: "listbox", ariaLabel: "Players" });
    // On mousedown, since a click would come after the box has lost the focus.
    this.list.addEventListener("mousedown", (event) => {
      event.preventDefault();
      const index = [...this.list.children].indexOf(event.target.closest("li"));
      if (index >= 0) this.take(this.box, index);
    });
  }

  open(box) {
    const text = box.value.trim();
    this.close();
    this.box = box;
    this.search(text, box).then((players) => {
      if (this.box === box && box.value.trim() === text) this.show(players.slice(0, MOST_OPTIONS), text);
    }, () => {});
  }

  show(players, text) {
    const isNew = text && !players.some((player) => player.exact) && !/^#?\d+$/.test(text);
    // One word is the start of a name. Two may be a whole one, so Enter never turns Dan Lee into Dan Leeson.
    this.options = !isNew ? players : /\s/.test(text) ? [null, ...players] : [...players, null];
    if (!this.options.length) return;
    this.list.replaceChildren(...this.options.map((player, index) => {
      const item = Object.assign(document.createElement("li"), { id: `suggestion-${index}`, role: "option" });
      const note = document.createElement("small");
      const remark = player?.listed ? "already listed · " : player?.regular ? "regular · " : "";
      note.textContent = player ? `${remark}#${player.number}` : "new player";
      item.append(player ? player.name : text, note);
      return item;
    }));
    this.box.after(this.list);
    this.box.ariaExpanded = "true";
    this.box.setAttribute("aria-controls", this.list.id);
    // Namesakes, and a number that is only the start of someone's, are left for the person to choose.
    const exact = players.filter((player) => player.exact).length;
    this.highlight(text && (exact === 1 || (exact === 0 && isNew)) ? 0 : -1);
  }

  highlight(index) {
    this.active = index;
    [...this.list.children].forEach((item, position) => (item.ariaSelected = String(position === index)));
    if (index >= 0) this.box.setAttribute("aria-activedescendant", `suggestion-${index}`);
  }

  move(step) {
    const count = this.options.length;
    if (count) this.highlight(this.active < 0 && step < 0 ? count - 1 : (this.active + step + count) % count);
  }

  /** Enter. A fast typist hasn't seen the list yet, so nothing is taken from it. */
  accept(box) {
    const seen = this.options.length > 0;
    if (seen && this.active >= 0) return this.take(box, this.active);
    if (seen) return;
    this.close();
    this.choose(box, undefined);
  }

  /** For a name that was left without a choice from the list. Only a certain match is taken. */
  async lookUp(box) {
    const text = box.value.trim();
    const exact = (await this.search(text, box).catch(() => null))?.filter((player) => player.exact);
    if (exact && exact.length < 2 && box.value.trim() === text) this.choose(box, exact[0] ?? null, { stay: true });
  }

  take(box, index, how) {
    const player = this.options[index];
    this.close();
    this.choose(box, player, how);
  }

  close() {
    this.list.remove();
    if (this.box) {
      this.box.ariaExpanded = "false";
      this.box.removeAttribute("aria-activedescendant");
    }
    Object.assign(this, { options: [], active: -1, box: null });
  }
}
