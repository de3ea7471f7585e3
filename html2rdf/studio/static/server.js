// Calls to the studio's server.
import { announce, withdraw } from "./banners.js";

const STOPPED =
  `The studio has stopped. This browser keeps what you type. Start the studio again with \`--port ${location.port}\`, ` +
  "and open the address that it prints.";
const RESTARTED = "The studio was started again. Open the new address that it printed: your text will be there.";
const LARGEST_KEPT_ALIVE = 15_000;
const FORBIDDEN = 403;
const CONFLICT = 409;
const OVERTAKEN = 410;

/** With `outlivesPage`, a small request is delivered even if the window closes. */
export async function ask(call, request = {}, { outlivesPage = false } = {}) {
  const body = JSON.stringify(request);
  const keepalive = outlivesPage && body.length < LARGEST_KEPT_ALIVE;
  let response;
  try {
    response = await fetch(call, { method: "POST", body, keepalive });
  } catch (error) {
    // A browser allows only so many bytes to outlive the page at one time.
    if (keepalive) return ask(call, request);
    announce("stopped", STOPPED);
    throw Object.assign(error, { isStopped: true });
  }
  if (response.status === FORBIDDEN) {
    announce("stopped", RESTARTED);
    throw Object.assign(new Error(RESTARTED), { isStopped: true });
  }
  withdraw("stopped");
  if (response.ok) return response.json();
  const { status } = response;
  const kind = { isConflict: status === CONFLICT, isOvertaken: status === OVERTAKEN };
  throw Object.assign(new Error(await response.text()), kind);
}

export function report(error) {
  if (!error.isStopped && !error.isOvertaken) announce("error", error.message);
}

/** One call at a time. Those made meanwhile become one, which sees the newest state. */
export function coalesced(work) {
  let running = null;
  let isWanted = false;
  async function drain() {
    while (isWanted) {
      isWanted = false;
      await work().catch(report);
    }
    running = null;
  }
  return () => {
    isWanted = true;
    return (running ??= drain());
  };
}

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
