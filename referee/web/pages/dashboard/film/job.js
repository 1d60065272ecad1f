// Following the film that is being scored.

import { fetchJson } from "../common/server.js";

const EVERY_MS = 400;

export function timeLeft(seconds) {
  if (seconds === null) return "";
  if (seconds < 60) return `About ${Math.max(5, Math.round(seconds / 5) * 5)} seconds left.`;
  const minutes = Math.round(seconds / 60);
  return `About ${minutes} minute${minutes > 1 ? "s" : ""} left.`;
}

/** `show` is given the job while it runs. Gives it once it has ended. */
export async function followJob(show) {
  for (;;) {
    const job = await fetchJson("film").catch(({ message }) => ({ fault: message }));
    if (!job?.is_running) return job;
    show(job);
    await new Promise((done) => setTimeout(done, EVERY_MS));
  }
}
