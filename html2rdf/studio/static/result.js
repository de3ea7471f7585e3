// The views of one page's run. Each gives the nodes to show.
import { button, coloured, counted, make, prose } from "./dom.js";

const TURTLE =
  /(?<text>"(?:[^"\\]|\\.)*"?)|(?<iri><[^>]*>?)|(?<suffix>\^\^\S+|@[\w-]+)|(?<name>[\w-]*:[\w-]*|(?<= )a(?= ))/g;
const DEEPEST = 12;

/** The places of the folded resources. A place outlasts an edit that renames its resource. */
const folded = new Set();

function choosable(className, triple, choose, ...children) {
  return button(className, (event) => choose(triple, event.currentTarget), ...children);
}

function shortfall({ triples, total }) {
  if (!total) return [make("p", "aside", "Nothing was found yet. Steps shows which step finds nothing.")];
  if (triples.length === total) return [];
  return [make("p", "aside", `Showing ${triples.length} of ${counted(total, "triple")}.`)];
}

function fold(body, place) {
  const show = () => (handle.ariaExpanded = String(!(body.hidden = folded.has(place))));
  const handle = button("fold", () => {
    if (!folded.delete(place)) folded.add(place);
    show();
  });
  show();
  return Object.assign(handle, { ariaLabel: "Fold or unfold" });
}

export function resources(run, { choose }) {
  const waiting = Map.groupBy(run.triples, (triple) => triple.subject);
  const counts = new Map();

  function resource(subject, link, depth, within) {
    const among = `${within} ${link?.predicate ?? ""}`;
    const place = `${among} ${counts.set(among, (counts.get(among) ?? 0) + 1).get(among)}`;
    const triples = waiting.get(subject);
    waiting.delete(subject);
    const types = triples.filter((triple) => triple.predicate === "a" && !triple.isLiteral);
    const head = choosable(
      "row head",
      link ?? triples[0],
      choose,
      link && make("span", "name", link.predicate),
      ...types.map((type) => make("span", "type", type.object)),
      make("span", "subject", make("bdi", "", subject.replace(/^<|>$/g, ""))),
    );
    const body = make("div", "body");
    const card = make("div", "resource", null, head, body);
    card.prepend(fold(body, place));
    for (const triple of triples.filter((triple) => !types.includes(triple))) {
      const nests = !triple.isLiteral && waiting.has(triple.object) && depth < DEEPEST;
      body.append(nests ? resource(triple.object, triple, depth + 1, place) : statement(triple));
    }
    return card;
  }

  function statement(triple) {
    const value = make("span", triple.isLiteral ? "text" : "iri", triple.object);
    const suffix = triple.suffix && make("span", "suffix", ` ${triple.suffix}`);
    const name = make("span", "name", triple.predicate);
    return choosable("row", triple, choose, name, make("span", "value", value, suffix));
  }

  // A resource that was drawn inside another has left `waiting`, so this loop does not meet it.
  const cards = [];
  for (const subject of waiting.keys()) cards.push(resource(subject, null, 0, ""));
  return [...cards, ...shortfall(run)];
}

export function turtle(run, { choose }) {
  const lines = run.turtle.map(([text, number]) =>
    number === null
      ? make("div", "turtle", ...coloured(text, TURTLE))
      : choosable("turtle", run.triples[number], choose, ...coloured(text, TURTLE)),
  );
  return [...lines, ...shortfall(run)];
}

export function steps(run, { goTo }) {
  return run.steps.map((step) => {
    const numbers = step.taken !== null && `${step.taken} in, ${step.given} out`;
    const row = button(
      `step${step.is_rule ? " rule" : ""}`,
      () => goTo(step.line),
      make("span", "title", step.title),
      make("span", "samples", step.samples.join(", ")),
      make("span", step.taken && !step.given ? "numbers none" : "numbers", numbers),
      ...step.notes.map((note) => make("span", "note miss", ...prose(note))),
      ...step.problems.map((problem) => make("span", "note problem", ...prose(problem))),
    );
    row.style.paddingLeft = `${0.75 + Math.min(step.depth, DEEPEST)}rem`;
    return row;
  });
}
