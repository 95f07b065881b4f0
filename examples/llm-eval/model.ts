// A language model behind an OpenAI-compatible endpoint.

import { setTimeout as sleep } from "node:timers/promises";

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export type Model = (messages: Message[]) => Promise<string>;

const TRIES = 5;
const TIMEOUT = 300_000;

/** Returns a function that asks the model. It waits out an endpoint that is busy, and throws at any other failure. */
export function connect(endpoint: string, model: string, key?: string): Model {
  const url = `${endpoint.replace(/\/+$/, "").replace(/\/chat\/completions$/, "")}/chat/completions`;
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  return async (messages) => {
    for (let tries = 1; ; tries++) {
      const body = JSON.stringify({ model, messages });
      const response = await fetch(url, { method: "POST", headers, body, redirect: "error", signal: AbortSignal.timeout(TIMEOUT) }).catch(
        (error: unknown) => {
          throw new Error(`${url} does not answer: ${String((error as Error).cause ?? error)}`);
        },
      );
      const text = await response.text();
      if (response.ok) return contentOf(text);
      if (tries === TRIES || (response.status !== 429 && response.status < 500)) {
        throw new Error(`${url} answered ${String(response.status)}: ${JSON.stringify(text.slice(0, 200))}`);
      }
      const asked = parseFloat(response.headers.get("retry-after") ?? "");
      await sleep(1000 * Math.min(60, Number.isNaN(asked) ? 2 ** tries : asked));
    }
  };
}

function contentOf(text: string): string {
  try {
    return (JSON.parse(text) as { choices: [{ message: { content: string | null } }] }).choices[0].message.content ?? "";
  } catch {
    throw new Error(`the endpoint's answer is no chat completion: ${JSON.stringify(text.slice(0, 200))}`);
  }
}
