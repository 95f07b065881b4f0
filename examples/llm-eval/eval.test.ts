// These need a running server, at PARLOR_URL. The model is a script on loopback.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import type { Message } from "./model.js";
import type { Exchange } from "./play.js";
import { meanInterval, wilson } from "./stats.js";

const url = process.env.PARLOR_URL ?? assert.fail("set PARLOR_URL to a server's address");

function run(args: string[]) {
  const env = { PARLOR_URL: url, LLM_API_KEY: "the-key" };
  return new Promise<{ failed: boolean; output: string }>((resolve) => {
    execFile(process.execPath, [fileURLToPath(new URL("eval.js", import.meta.url)), ...args], { env }, (error, stdout, stderr) => {
      resolve({ failed: error !== null, output: stdout + stderr });
    });
  });
}

/** The model's answer, an HTTP status, or a whole body. */
type Scripted = string | number | object;

const completion = (content: unknown, finish_reason = "stop") => ({ choices: [{ message: { role: "assistant", content }, finish_reason }] });

async function evaluate(flags: string, script: (messages: Message[], settings: object) => Scripted | Promise<Scripted>) {
  const endpoint = createServer((request, response) => {
    void json(request).then(async (body) => {
      const { model, messages, ...settings } = body as { model: string; messages: Message[] };
      const proper = request.url === "/v1/chat/completions" && request.headers.authorization === "Bearer the-key" && model === "script";
      const answer = proper ? await script(messages, settings) : 400;
      response.setHeader("retry-after", "0");
      if (typeof answer === "number") response.writeHead(answer).end("scripted failure");
      else response.end(JSON.stringify(typeof answer === "string" ? completion(answer) : answer));
    });
  });
  await once(endpoint.listen(0, "127.0.0.1"), "listening");
  try {
    const { port } = endpoint.address() as AddressInfo;
    return await run(["--endpoint", `http://127.0.0.1:${String(port)}/v1/`, "--model", "script", "--seed", "test", ...flags.split(" ")]);
  } finally {
    endpoint.close();
  }
}

const firstLegal = (messages: Message[]) => /Legal moves: ([^|]+)/.exec(messages[1]?.content ?? "")?.[1]?.trim() ?? "";

await test("illegal and unreadable answers are explained, tried again and counted apart, and a busy endpoint is waited for", async () => {
  const seen = { calls: 0, refused: 0, seats: new Set<string>() };
  const { failed, output } = await evaluate(`--config {"connectFour":{"columns":4,"rows":4,"connect":3}} --bot best --games 4`, (messages) => {
    if (++seen.calls === 2) return 429;
    seen.seats.add(/Seat (\d) is "[^"]*" \(you\)/.exec(messages[1]?.content ?? "")?.[1] ?? "");
    if (messages.at(-1)?.content.startsWith("That was refused")) return `${"I see. ".repeat(seen.calls % 2 ? 10_000 : 1)}\n**Final Answer:** ${firstLegal(messages)}\n`;
    return ["the middle", "Move: 99", ""][seen.refused++ % 3] ?? "";
  });
  assert.equal(failed, false, output);
  assert.deepEqual([...seen.seats].sort(), ["1", "2"]);
  assert.match(output, /Won 0, drew 0, lost 4 \(0 resigned/);
  assert.match(output, /Share won: 0.000 \(95% interval 0.000 to 0.490\)/);
  const illegal = Math.floor((seen.refused + 1) / 3);
  assert.ok(output.includes(`Answers: ${String(seen.refused)} played, ${String(illegal)} illegal, ${String(seen.refused - illegal)} unreadable, 0 cut off`), output);
  assert.ok(Number(/Mean regret: ([\d.]+) \(95% interval .*over 4 games/.exec(output)?.[1]) > 0, output);
});

await test("a model that finds no legal move, or never ends its game, resigns", async () => {
  const lost = await evaluate("--game minesweeper --games 2 --retries 2", () => "I cannot say");
  assert.match(lost.output, /lost 2 \(2 resigned[^]*no move was graded\nAnswers: 0 played, 0 illegal, 6 unreadable/);
  const endless = await evaluate("--game minesweeper --games 1 --max-moves 5", () => "flag A1");
  assert.match(endless.output, /loss, score 0; 5 played, 0 illegal[^]*too few games for an interval/);
});

await test("in Blackjack neither junk nor quitting keeps the points, and every round is played", async () => {
  const junk = await evaluate("--game blackjack --games 2", () => "junk");
  assert.match(junk.output, /lost 2 \(2 resigned[^]*Mean score: 0.000/);
  const quitter = await evaluate("--game blackjack --games 1", () => "quit");
  assert.match(quitter.output, /loss, score 0; 0 played, 4 illegal/);

  let deals = 0;
  const { output } = await evaluate(`--config {"blackjack":{"max_rounds":3}} --games 1`, (messages) => {
    if (firstLegal(messages) !== "deal") return "stand";
    deals++;
    return "deal";
  });
  assert.equal(deals, 3);
  assert.match(output, /score (7|9|11|13);[^]*\(0 resigned/); // each round wins or loses one of 10 points
});

await test("a provider's error and a reply that is cut off are not held against the model", async () => {
  const replies = [
    { error: { message: "overloaded" } },
    completion("Move: 99", "error"),
    completion("Move: 99", "length"),
    completion([{ type: "thinking", text: "Move: 99" }, { type: "text", text: "flag " }, { type: "text", text: "A1" }]),
  ];
  const { output } = await evaluate("--game minesweeper --games 1 --max-moves 1", () => replies.shift() ?? 400);
  assert.match(output, /Answers: 1 played, 0 illegal, 0 unreadable, 1 cut off/);

  const cut = await evaluate("--game memory --games 1", () => completion(null, "length"));
  assert.match(cut.output, /\n\nAnswers: 0 played, 0 illegal, 0 unreadable, 4 cut off\nLeft out: 1 of 1 games/);
  const broken = await evaluate("--game memory --games 1", () => ({ error: { message: "overloaded" } }));
  assert.ok(broken.failed);
  assert.match(broken.output, /^llm-eval: .*overloaded.*\n$/);
});

await test("games run in parallel under the given settings, and leave a transcript that no later run overwrites", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "llm-eval-"));
  t.after(() => { rmSync(folder, { recursive: true }); });
  const file = join(folder, "run.jsonl");
  const flags = `--game minesweeper --games 3 --parallel 3 --retries 0 --temperature 0 --max-tokens 50 --transcripts ${file}`;
  const waiting: (() => void)[] = [];
  await evaluate(flags, async (_, settings) => {
    await new Promise<void>((resolve) => {
      if (waiting.push(resolve) === 3) for (const release of waiting) release();
    });
    return JSON.stringify(settings);
  });
  assert.match((await evaluate(flags, () => 400)).output, /already exists/);
  const lines = readFileSync(file, "utf8").trim().split("\n").map((line) => JSON.parse(line) as Exchange & { game: number });
  assert.deepEqual(lines.map((line) => line.game).sort(), [1, 2, 3]);
  for (const { messages, reply, outcome } of lines) assert.deepEqual([messages.length, reply, outcome], [2, `{"temperature":0,"max_tokens":50}`, "unreadable"]);
});

await test("a failing endpoint ends the run, and the finished games are still reported", async () => {
  let calls = 0;
  const { failed, output } = await evaluate("--game blackjack --games 3 --parallel 1 --retries 0", () => (++calls === 1 ? "junk" : 401));
  assert.ok(failed);
  assert.equal(calls, 2);
  assert.match(output, /Won 0, drew 0, lost 1[^]*answered 401: "scripted failure"/);
});

await test("there is no default endpoint", async () => {
  const { failed, output } = await run(["--model", "any", "--game", "memory"]);
  assert.ok(failed);
  assert.match(output, /usage: --endpoint URL/);
});

await test("the intervals are the textbook's", () => {
  const rounded = (interval?: number[]) => interval?.map((end) => end.toFixed(2));
  assert.deepEqual(rounded(wilson(5, 10)), ["0.24", "0.76"]);
  assert.deepEqual(rounded(meanInterval([1, 2, 3])), ["-0.48", "4.48"]);
  // Twelve values with a standard error of 100, and t = 2.201.
  const twelve = Array.from({ length: 12 }, (_, i) => (i % 2 ? 100 : -100) * Math.sqrt(11));
  assert.equal(meanInterval(twelve)?.[1].toFixed(0), "220");
});
