// Many pages stay hidden or covered until a script has run, and here none ever does.
const SHOWN = { display: ["none", "block"], visibility: ["hidden", "visible"], opacity: ["0", "1"] };

const textSize = (element) =>
  [...element.querySelectorAll("style")].reduce(
    (size, style) => size - style.textContent.length,
    element.textContent.length,
  );

/** Shows whatever holds most of the page, and takes away what lies over it. */
export function unveil(view) {
  const { documentElement: root, body } = view.document;
  if (!body) return;
  const [elements, text] = [body.querySelectorAll("*").length, textSize(body)];
  const holdsMost = (element) =>
    element === body || (element.querySelectorAll("*").length > elements / 2 && textSize(element) > text / 2);
  const holders = [];
  for (let holder = root; holder; holder = [...holder.children].find(holdsMost)) holders.push(holder);
  for (const holder of holders) {
    for (const [property, [hidden, shown]] of Object.entries(SHOWN)) {
      const isHidden = view.getComputedStyle(holder)[property] === hidden;
      if (isHidden) holder.style?.setProperty(property, shown, "important");
    }
  }
  // All are measured before any is changed, so that the page is laid out once.
  const pinned = [...body.querySelectorAll("*")]
    .filter((element) => /fixed|sticky/.test(view.getComputedStyle(element).position))
    .map((element) => [element, element.getBoundingClientRect()]);
  for (const [element, { width, height }] of pinned) {
    const covers = width >= view.innerWidth * 0.9 && height >= view.innerHeight * 0.9;
    const isVeil = covers && !holders.includes(element) && textSize(element) < text / 10;
    element.style?.setProperty(...(isVeil ? ["display", "none"] : ["position", "static"]), "important");
  }
}
