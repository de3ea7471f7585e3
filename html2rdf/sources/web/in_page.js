// @ts-check
// The functions that html2rdf runs inside a page. `in_page.py` calls them by name.
// Nothing from a pipeline is ever put into this code.

/**
 * Return the page's elements, and its HTML with each element's index in the given attribute.
 * The numbers go on a copy, so the page does not change.
 * @param {string} attribute
 */
export function numberElements(attribute) {
  const inert = document.implementation.createHTMLDocument("");
  const copy = inert.importNode(document.documentElement, true);
  copy.querySelectorAll("*").forEach((element, index) => {
    element.setAttribute(attribute, String(index));
  });
  return { html: copy.outerHTML, elements: [...document.documentElement.querySelectorAll("*")] };
}

/** Return the text that the page shows, and how many elements it has. */
export function measure() {
  return [document.body?.innerText ?? "", document.querySelectorAll("*").length];
}

/**
 * Return whether an element is shown. One without a size counts, since no image or font is loaded.
 * @param {Element} element
 */
export function isShown(element) {
  return element.checkVisibility({ visibilityProperty: true });
}

/**
 * Make a link or a form's button open its page in this tab, and not in a new window.
 * @param {Element} element
 */
export function stayInTab(element) {
  element.closest("a")?.removeAttribute("target");
  element.closest("form")?.removeAttribute("target");
}

/** Scroll the longest boxes that have a scroll bar, and then the page, each to its end. */
export async function scrollToEnd() {
  const mostBoxes = 3;
  // The element that loads more when it comes into view may lie above a tall footer.
  const lastScreens = 4;
  const page = document.scrollingElement ?? document.documentElement;
  const boxes = [...document.querySelectorAll("body, body *")]
    .filter((box) => box.clientHeight > 0 && box.scrollHeight > box.clientHeight)
    .filter((box) => box !== page && /auto|scroll/.test(getComputedStyle(box).overflowY))
    .sort((first, second) => second.scrollHeight - first.scrollHeight);
  for (const box of [...boxes.slice(0, mostBoxes), page]) {
    box.scrollIntoView({ block: "end", behavior: "instant" });
    const screen = Math.min(box.clientHeight, innerHeight);
    for (let left = lastScreens; left > 0; left--) {
      box.scrollTo({ top: box.scrollHeight - screen * left, behavior: "instant" });
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    }
  }
  // A page that is shorter than the window has not moved.
  document.dispatchEvent(new Event("scroll", { bubbles: true }));
}

/**
 * Pass each form, and each text that a script sends, to the function `window[binding]`.
 * This is for Firefox, which does not show Playwright the body of a request.
 * @param {string} binding
 */
export function reportRequestBodies(binding) {
  /** @param {string | URL} url @param {unknown} body */
  const report = (url, body) => {
    if (typeof body === "string" || body instanceof URLSearchParams) {
      Reflect.get(window, binding)(new URL(url, document.baseURI).href, String(body));
    }
  };
  addEventListener("formdata", (event) => {
    const fields = new URLSearchParams();
    for (const [name, value] of /** @type {FormDataEvent} */ (event).formData) {
      const text = typeof value === "string" ? value : value.name;
      fields.append(name, text.replace(/\r?\n/g, "\r\n"));
    }
    // The button, or a script, may still change the address that the form goes to.
    Reflect.get(window, binding)("", String(fields));
  });
  window.fetch = new Proxy(window.fetch, {
    apply(fetch, self, given) {
      const [target, settings] = given;
      if (target instanceof Request && settings?.body === undefined) {
        if (target.method !== "GET" && target.headers.get("content-type")?.includes("json")) {
          target.clone().text().then((body) => report(target.url, body));
        }
      } else {
        report(target instanceof Request ? target.url : target, settings?.body);
      }
      return Reflect.apply(fetch, self, given);
    },
  });
  const urls = new WeakMap();
  const request = XMLHttpRequest.prototype;
  request.open = new Proxy(request.open, {
    apply(open, self, given) {
      urls.set(self, given[1]);
      return Reflect.apply(open, self, given);
    },
  });
  request.send = new Proxy(request.send, {
    apply(send, self, given) {
      report(urls.get(self), given[0]);
      return Reflect.apply(send, self, given);
    },
  });
}

/** Keep a list of the page's timers that have not yet run, for `hasTimerDue`. */
export function watchTimers() {
  /** @type {Map<unknown, number>} The time at which each timer is due, by its id. */
  const timers = new Map();
  Reflect.set(window, Symbol.for("html2rdf.timers"), timers);
  // A clock or a slide show sets its next timer from the last one, which is not on the list.
  let isInOlderTimer = false;
  for (const name of ["setTimeout", "setInterval"]) {
    const watched = new Proxy(Reflect.get(window, name), {
      apply(set, self, given) {
        const [callback, delay, ...rest] = given;
        if (typeof callback !== "function") {
          return Reflect.apply(set, self, given);
        }
        /** @type {unknown} */
        const id = Reflect.apply(set, self, [run, delay]);
        function run() {
          isInOlderTimer = !timers.delete(id);
          try {
            callback.apply(window, rest);
          } finally {
            isInOlderTimer = false;
          }
        }
        if (!isInOlderTimer) {
          timers.set(id, performance.now() + (Number(delay) || 0));
        }
        return id;
      },
    });
    Reflect.set(window, name, watched);
  }
  for (const name of ["clearTimeout", "clearInterval"]) {
    const watched = new Proxy(Reflect.get(window, name), {
      apply(clear, self, given) {
        timers.delete(given[0]);
        return Reflect.apply(clear, self, given);
      },
    });
    Reflect.set(window, name, watched);
  }
}

/** Empty the list of `watchTimers`, so that only the timers set from now on count. */
export function forgetTimers() {
  Reflect.get(window, Symbol.for("html2rdf.timers"))?.clear();
}

/**
 * Return whether a timer on the list of `watchTimers` will run within some seconds.
 * @param {number} seconds
 */
export function hasTimerDue(seconds) {
  const timers = Reflect.get(window, Symbol.for("html2rdf.timers")) ?? new Map();
  return [...timers.values()].some((due) => due <= performance.now() + 1000 * seconds);
}
