// One game between a language model and the server. Nothing here knows a rule.

import { Refusal } from "parlor";
import type { Parlor, SeatResult, Ticket } from "parlor";

import type { Message, Model } from "./model.js";

export interface Limits {
  /** How often the model may try again after an illegal move. */
  retries: number;
  maxMoves: number;
}

export interface Played {
  result: SeatResult["result"];
  score: number;
  moves: number;
  illegal: number;
  /** Whether the game was resigned for the model, because it ran into a limit. */
  resigned: boolean;
  regrets: number[];
  unit: string;
}

const INVALID_ARGUMENT = 3;
const FAILED_PRECONDITION = 9;

export async function play(parlor: Parlor, ticket: Ticket, model: Model, limits: Limits): Promise<Played> {
  const story: string[] = [];
  const count = { moves: 0, illegal: 0, resigned: false };

  /** Shows the model the game and plays its answer. Returns false if none of its answers is legal. */
  async function move(): Promise<boolean> {
    let text;
    do {
      text = await parlor.text(ticket, story.length);
      story.push(...text.story);
    } while (text.more);
    const messages: Message[] = [
      { role: "system", content: `${text.rules}\n\nTo move, ${text.syntax}. Put your move, and nothing else, on the last line of your answer.` },
      { role: "user", content: `${story.join("\n")}\n\n${text.board}\nLegal moves: ${text.moves.join(" | ")}` },
    ];
    for (let tries = 0; tries <= limits.retries; tries++) {
      const answer = await model(messages);
      try {
        await parlor.say(ticket, answer.trim().split("\n").at(-1)?.slice(0, 4096).replace(/\p{Surrogate}/gu, "?") ?? "");
        return true;
      } catch (error) {
        if (!(error instanceof Refusal) || ![INVALID_ARGUMENT, FAILED_PRECONDITION].includes(error.code)) throw error;
        count.illegal++;
        messages.push({ role: "assistant", content: answer }, { role: "user", content: `That was refused: ${error.message}` });
      }
    }
    return false;
  }

  for (;;) {
    const { session } = await parlor.wait(ticket);
    if (session.status === "FINISHED") {
      const { result = "NONE", score = 0 } = session.outcome?.results[session.you - 1] ?? {};
      return { result, score, ...count, ...(await review(parlor, ticket, session.you)) };
    }
    if (count.resigned || !session.toAct.includes(session.you)) continue;
    if (count.moves < limits.maxMoves && (await move())) {
      count.moves++;
    } else {
      count.resigned = true;
      await parlor.resign(ticket);
    }
  }
}

async function review(parlor: Parlor, ticket: Ticket, seat: number): Promise<{ regrets: number[]; unit: string }> {
  const regrets = [];
  for (let pageToken = ""; ; ) {
    const { grades, unit, nextPageToken } = await parlor.review(ticket, seat, pageToken);
    regrets.push(...grades.map((grade) => grade.regret));
    if (!nextPageToken) return { regrets, unit };
    pageToken = nextPageToken;
  }
}
