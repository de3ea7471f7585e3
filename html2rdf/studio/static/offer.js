// The rule on offer for the elements that were picked, with the values that it would give.
import { button, byId, counted, make, prose } from "./dom.js";
import { correctedName } from "./fixes.js";
import { ask, coalesced } from "./server.js";

export class Offer {
  #panel = byId("offer");
  #name = byId("offer-name");
  #frame;
  #editor;
  #place;
  /** What the user has said. The server chooses whatever is left out. */
  #pick = null;
  #answer = null;
  #isRefining = false;

  /** `place` gives the `{page, parser}` in the frame. */
  constructor(frame, editor, place) {
    [this.#frame, this.#editor, this.#place] = [frame, editor, place];
    this.#name.addEventListener("input", () => this.#change({ name: this.#name.value }));
    this.#name.addEventListener("keydown", ({ key }) => key === "Enter" && this.#add());
    byId("add").addEventListener("click", () => this.#add());
    byId("close").addEventListener("click", () => this.#leave());
    byId("page-pane").addEventListener("keydown", ({ key }) => key === "Escape" && this.#leave());
  }

  /** `detail` may hold the `textNumber` that was clicked, or the `embedded` and `json` of a listed value. */
  pick(number, { shiftKey, ctrlKey, metaKey, type }, detail = {}) {
    const canRefine = this.#pick && !this.#pick.embedded && !detail.embedded;
    if (canRefine && (shiftKey || ctrlKey || metaKey || this.#isRefining)) this.#refine(number);
    else if (type === "keydown" && number === this.#pick?.wanted[0]) this.#name.select();
    else this.#start(number, number, detail);
  }

  close() {
    [this.#pick, this.#answer, this.#isRefining] = [null, null, false];
    this.#panel.hidden = true;
    for (const kind of ["chosen", "unwanted", "match"]) this.#frame.mark(kind, []);
  }

  refresh = coalesced(async () => {
    const [pick, text] = [this.#pick, this.#editor.text];
    if (!pick) return;
    this.#panel.ariaBusy = "true";
    const answer = await ask("offer", { ...this.#place(), text, pick }).finally(() => (this.#panel.ariaBusy = "false"));
    if (pick !== this.#pick) return;
    this.#answer = { ...answer, pick, basis: text };
    this.#draw(this.#answer);
  });

  /** `clicked` is the innermost element of the bar of ancestors, so there is a way back down. */
  #start(number, clicked, kept = {}) {
    this.#answer = null;
    this.#pick = { clicked, unwanted: [], ...kept };
    this.#change({ wanted: [number] });
  }

  #change(changes) {
    if (!this.#pick) return;
    this.#pick = { ...this.#pick, ...changes };
    this.#frame.mark("chosen", this.#pick.wanted);
    this.#frame.mark("unwanted", this.#pick.unwanted);
    this.refresh();
  }

  /** Leaves out a match, and takes in any other element. */
  #refine(number) {
    const { wanted, unwanted } = this.#pick;
    const around = [];
    for (let element = this.#frame.elementAt(number); element; element = element.parentElement) around.push(element);
    const numbers = around.length ? around.map((element) => this.#frame.numberOf(element)) : [number];
    const among = (list) => numbers.find((each) => list.includes(each));
    const without = (list, gone) => list.filter((each) => each !== gone);
    const match = among([...wanted, ...(this.#answer?.matches ?? [])]);
    if (among(unwanted) !== undefined) {
      this.#change({ unwanted: without(unwanted, among(unwanted)) });
    } else if (match === undefined) {
      // After a card was picked, a click inside another means that card.
      const first = this.#frame.elementAt(wanted[0]);
      const twins = around.filter((element) => element.localName === first?.localName && !element.contains(first));
      const twin = twins.find((element) => element.classList[0] === first.classList[0]) ?? twins[0];
      this.#change({ wanted: [...wanted, this.#frame.numberOf(twin) ?? number], alike: undefined });
    } else if (without(wanted, match).length) {
      this.#change({ wanted: without(wanted, match), unwanted: [...unwanted, match] });
    }
  }

  async #add() {
    const isFresh = () => this.#answer?.pick === this.#pick && this.#answer.basis === this.#editor.text;
    if (this.#pick && !isFresh()) await this.refresh();
    if (!this.#pick || !isFresh() || this.#answer.obstacle) return;
    const { text, line } = this.#answer;
    this.#leave();
    this.#editor.change(text);
    this.#editor.show(line);
  }

  #leave() {
    this.close();
    byId("view").focus({ preventScroll: true });
  }

  #draw(offer) {
    const focused = document.activeElement.dataset.id;
    this.#frame.mark("match", offer.matches);
    if (offer.pick.name === undefined) this.#name.value = offer.name;
    this.#name.placeholder = offer.name;
    const label = offer.isResource ? "Add list" : "Add field";
    Object.assign(byId("add"), { textContent: offer.verb ?? label, disabled: Boolean(offer.obstacle) });
    byId("lineage").replaceChildren(...offer.lineage.map((crumb) => this.#crumb(crumb, offer)));
    byId("choices").replaceChildren(...offer.choices.map((choice) => this.#choice(choice)));
    byId("preview").replaceChildren(...this.#preview(offer));
    this.#panel.hidden = false;
    [...this.#panel.querySelectorAll("[data-id]")].find(({ dataset }) => dataset.id === focused)?.focus();
    byId("lineage").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "center" });
    // The panel has taken room from the page.
    this.#frame.reveal(offer.pick.wanted.at(-1));
  }

  #crumb([number, label], { pick }) {
    const crumb = button("crumb", () => this.#start(number, pick.clicked, { name: this.#pick?.name }), label);
    crumb.addEventListener("mouseenter", () => this.#frame.mark("hover", [number]));
    crumb.dataset.id = `crumb ${number}`;
    return Object.assign(crumb, { ariaCurrent: String(number === pick.wanted[0]), title: label });
  }

  #choice({ key, title, options, chosen }) {
    const buttons = options.map(({ value, label, sample }) => {
      const option = button("", () => this.#change({ [key]: value }), ...prose(label));
      option.dataset.id = `${key} ${value}`;
      return Object.assign(option, { ariaPressed: String(value === chosen), title: sample });
    });
    const group = Object.assign(make("div", "switch", ...buttons), { role: "group", ariaLabel: title });
    return make("div", "", make("span", "hint", title), group, key === "alike" && this.#refiner());
  }

  #refiner() {
    const box = Object.assign(make("input"), { type: "checkbox", checked: this.#isRefining });
    box.addEventListener("change", () => (this.#isRefining = box.checked));
    box.dataset.id = "refine";
    const title = "Further clicks take elements in or leave them out, as with Shift";
    return Object.assign(make("label", "", box, "Click more"), { title });
  }

  #nameFix(obstacle) {
    const name = this.#pick.name && correctedName(this.#pick.name, obstacle);
    return name && button("plain fix", () => this.#change({ name: (this.#name.value = name) }), `Use ${name}`);
  }

  #preview({ rule, obstacle, notes, values, total, isResource }) {
    const rows = values.map(({ text, suffix, element, isProblem }) => {
      const show = () => this.#frame.reveal(element) && this.#frame.mark("hover", [element]);
      return button(isProblem ? "given problem" : "given", show, text, suffix && make("span", "suffix", ` ${suffix}`));
    });
    const shown = values.filter(({ isProblem }) => !isProblem).length;
    const gives = `Gives ${counted(total, isResource ? "record" : "value")}${shown < total ? `; the first ${shown}` : ""}`;
    return [
      rule && make("code", "written", rule),
      obstacle && make("p", "note problem", ...prose(obstacle), " ", this.#nameFix(obstacle)),
      ...notes.map((note) => make("p", "note miss", ...prose(note))),
      !obstacle && make("p", "hint", gives),
      ...rows,
    ].filter(Boolean);
  }
}
