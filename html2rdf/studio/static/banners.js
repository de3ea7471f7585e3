// Messages above the panes, one for each topic.
import { button, byId, make, prose } from "./dom.js";

const shown = new Map();

/** `actions` maps a button's label to what it does. A message that was dismissed stays away. */
export function announce(topic, message, { kind = "fault", actions = {} } = {}) {
  if (shown.get(topic)?.message === message && topic !== "error") return;
  withdraw(topic);
  const choices = Object.entries({ ...actions, Dismiss: () => banner.remove() });
  const buttons = choices.map(([label, act]) => button("plain", act, label));
  const banner = make("div", `banner ${kind}`, make("span", "", ...prose(message)), ...buttons);
  shown.set(topic, { message, banner });
  byId("banners").append(banner);
}

export function withdraw(...topics) {
  for (const topic of topics) {
    shown.get(topic)?.banner.remove();
    shown.delete(topic);
  }
}
