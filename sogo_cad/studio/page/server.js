// Requests to the studio.

import { $ } from "./dom.js";

const STOPPED = "The studio does not answer. Start it again, and this page goes on where it is.";
const PROGRESS_MS = 500;

/** `problems` each have a `text`, its `parts`, and the `keys` of the fields they may be about. */
export class Refusal extends Error {
  constructor(problems, isStopped = false) {
    super(problems.map((problem) => problem.text).join("\n"));
    Object.assign(this, { problems, isStopped });
  }
}

export async function request(address, options) {
  const response = await fetch(address, options).catch((error) => {
    if (error.name === "AbortError") throw error;
  });
  if (response?.status === 422) throw new Refusal((await response.json()).problems);
  if (!response?.ok) throw new Refusal([{ text: STOPPED, keys: [] }], true);
  return response;
}

export async function ask(name, data = {}, signal = undefined) {
  const response = await request(`api/${name}`, {
    method: "POST",
    body: JSON.stringify(data),
    signal,
  });
  const result = await (name === "zip" ? response.blob() : response.json());
  signal?.throwIfAborted();
  return result;
}

export function newId() {
  const bytes = [...crypto.getRandomValues(new Uint8Array(8))];
  return bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Send files, and return the name by which the next request can take them. */
export async function upload(files) {
  const drop = newId();
  for (const file of files) {
    await file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => {
        const text = `${file.name} cannot be read. If it is a folder, drop the files in it.`;
        throw new Refusal([{ text, keys: [] }]);
      });
    const query = new URLSearchParams({ drop, name: file.name });
    await request(`api/upload?${query}`, { method: "POST", body: file });
  }
  return drop;
}

const running = [];

/** While `work` lasts, the bar says what the studio is doing. */
export async function withProgress(text, work) {
  const show = (step) => {
    const said = running.length && (step || running.at(-1));
    $("#step").textContent = said ? `${said} …` : "";
  };
  const poll = () =>
    ask("progress").then(
      ({ step }) => show(step),
      () => {},
    );
  const timer = setInterval(poll, PROGRESS_MS);
  running.push(text);
  show();
  try {
    return await work();
  } finally {
    clearInterval(timer);
    running.splice(running.indexOf(text), 1);
    show();
  }
}
