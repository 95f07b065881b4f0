// These need a running server, at PARLOR_URL. The model is a script on loopback.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import type { Message } from "./model.js";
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

/** Evaluates a script that gives the model's answer, or an HTTP status. */
async function evaluate(flags: string, script: (messages: Message[]) => string | number) {
  const endpoint = createServer((request, response) => {
    void json(request).then((body) => {
      const { model, messages } = body as { model: string; messages: Message[] };
      const proper = request.url === "/v1/chat/completions" && request.headers.authorization === "Bearer the-key" && model === "script";
      const answer = proper ? script(messages) : 400;
      if (typeof answer === "number") response.writeHead(answer, { "retry-after": "0" }).end("scripted failure");
      else response.end(JSON.stringify({ choices: [{ message: { role: "assistant", content: answer } }] }));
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

await test("an illegal move is explained, tried again and counted, and a busy endpoint is waited for", async () => {
  const seen = { calls: 0, illegal: 0, seats: new Set<string>() };
  const { failed, output } = await evaluate(`--config {"connectFour":{"columns":4,"rows":4,"connect":3}} --bot best --games 4`, (messages) => {
    if (++seen.calls === 2) return 429;
    seen.seats.add(/Seat (\d) is "[^"]*" \(you\)/.exec(messages[1]?.content ?? "")?.[1] ?? "");
    if (messages.at(-1)?.content.startsWith("That was refused")) return `I see.\n**${firstLegal(messages)}**\n`;
    return ["the middle", "99", ""][seen.illegal++ % 3] ?? "";
  });
  assert.equal(failed, false, output);
  assert.deepEqual([...seen.seats], ["1", "2"]);
  assert.match(output, /Won 0, drew 0, lost 4 \(0 resigned/);
  assert.match(output, /Share won: 0.000 \(95% interval 0.000 to 0.490\)/);
  assert.ok(output.includes(`Illegal moves: ${String(seen.illegal)} of ${String(2 * seen.illegal)} answers`), output);
  assert.ok(Number(/Mean regret: ([\d.]+) \(95% interval .*over 4 games/.exec(output)?.[1]) > 0, output);
});

await test("a model that finds no legal move, or never ends its game, resigns", async () => {
  const lost = await evaluate("--game minesweeper --games 2 --retries 2", () => "I cannot say");
  assert.match(lost.output, /lost 2 \(2 resigned[^]*Illegal moves: 6 of 6 answers\nMean regret: no move was graded/);
  const endless = await evaluate("--game minesweeper --games 1 --max-moves 5", () => "flag A1");
  assert.match(endless.output, /loss, 5 moves, 0 illegal[^]*too few games for an interval/);
});

await test("a failing endpoint ends the run, and the finished games are still reported", async () => {
  let games = 0;
  const { failed, output } = await evaluate("--game blackjack --games 3", () => (++games === 1 ? "quit" : 401));
  assert.ok(failed);
  assert.match(output, /Won 0, drew 1, lost 0[^]*answered 401: "scripted failure"/);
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
