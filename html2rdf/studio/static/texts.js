// Comparing two versions of a text, or two lists of lines.

/** How many members the two share at the start, and how many more at the end. */
export function sharedEnds(old, now) {
  const most = Math.min(old.length, now.length);
  let head = 0;
  while (head < most && old[head] === now[head]) head++;
  let tail = 0;
  while (tail < most - head && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  return { head, tail };
}

/** The number that a line of `oldText` has in `text`, or 0 if it is gone. */
export function lineNow(number, oldText, text) {
  const [old, now] = [oldText.split("\n"), text.split("\n")];
  const { head, tail } = sharedEnds(old, now);
  if (number <= head) return number;
  if (number > old.length - tail) return number + now.length - old.length;
  const twins = (lines, line) => lines.flatMap((other, at) => (other.trim() === line.trim() ? [at + 1] : []));
  const unmoved = (at) => {
    const [before, after] = [twins(old, old[at - 1]), twins(now, old[at - 1])];
    return before.length === after.length ? after[before.indexOf(at)] : 0;
  };
  if (unmoved(number)) return unmoved(number);
  // The line itself was edited. It is still there if its neighbours have one line between them.
  const above = number - 1 <= head ? number - 1 : unmoved(number - 1);
  const below = number >= old.length - tail ? now.length - tail + 1 : unmoved(number + 1);
  return below - above === 2 ? above + 1 : 0;
}
