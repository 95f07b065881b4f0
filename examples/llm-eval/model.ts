// A language model behind an OpenAI-compatible endpoint.

import { setTimeout as sleep } from "node:timers/promises";

export interface Message {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface Reply {
  text: string;
  /** Whether the endpoint stopped the model before it had finished, at a limit of tokens or by a filter. */
  cutOff: boolean;
}

export type Model = (messages: Message[]) => Promise<Reply>;

/** What every request has beside its messages. */
export interface Settings {
  model: string;
  temperature?: number;
  max_tokens?: number;
}

interface Completion {
  error?: unknown;
  choices?: { error?: unknown; finish_reason?: string; message?: { content?: string | { type: string; text?: string }[] | null } }[];
}

const TRIES = 5;
const TIMEOUT = 300_000;

/** Returns a function that asks the model. It waits out an endpoint that is busy, and throws if a failure lasts. */
export function connect(endpoint: string, settings: Settings, key?: string): Model {
  const url = `${endpoint.replace(/\/+$/, "").replace(/\/chat\/completions$/, "")}/chat/completions`;
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  return async (messages) => {
    const body = JSON.stringify({ ...settings, messages });
    for (let tries = 1; ; tries++) {
      const response = await fetch(url, { method: "POST", headers, body, redirect: "error", signal: AbortSignal.timeout(TIMEOUT) }).catch(
        (error: unknown) => {
          throw new Error(`${url} does not answer: ${String((error as Error).cause ?? error)}`);
        },
      );
      const text = await response.text();
      const reply = response.ok ? replyOf(text) : undefined;
      if (reply) return reply;
      if (tries === TRIES || (!response.ok && response.status !== 429 && response.status < 500)) {
        throw new Error(`${url} answered ${String(response.status)}: ${JSON.stringify(text.slice(0, 200))}`);
      }
      const asked = parseFloat(response.headers.get("retry-after") ?? "");
      await sleep(1000 * Math.min(60, Number.isNaN(asked) ? 2 ** tries : asked));
    }
  };
}

/** Returns nothing for a provider's error, which some endpoints send with the status 200. */
function replyOf(text: string): Reply | undefined {
  const { error, choices: [choice] = [] } = parse(text);
  if (Boolean(error ?? choice?.error) || choice?.finish_reason === "error") return undefined;
  if (!choice?.message) throw new Error(`the endpoint's answer is no chat completion: ${JSON.stringify(text.slice(0, 200))}`);
  const content = choice.message.content ?? "";
  return {
    text: typeof content === "string" ? content : content.map((part) => (part.type === "text" ? part.text : "")).join(""),
    cutOff: ["length", "content_filter"].includes(choice.finish_reason ?? ""),
  };
}

function parse(text: string): Completion {
  try {
    const { error, choices } = JSON.parse(text) as Completion;
    return { error, choices: Array.isArray(choices) ? choices : [] };
  } catch {
    return {};
  }
}
