// One game between a language model and the server. Nothing here knows a rule.

import { Refusal } from "parlor";
import type { Parlor, SeatResult, Ticket } from "parlor";

import type { Message, Model } from "./model.js";

export interface Limits {
  /** How often the model may try again after a refused answer, and apart from that after one that was cut off. */
  retries: number;
  maxMoves: number;
}

/** What became of an answer. */
export type Answer = "played" | "illegal" | "unreadable" | "cut off";

/** One request to the model, as a transcript has it. */
export interface Exchange {
  messages: Message[];
  reply: string;
  outcome: Answer;
  refusal?: string;
}

export interface Played {
  result: SeatResult["result"];
  score: number;
  answers: Record<Answer, number>;
  /** A game is resigned for a model that runs into a limit. One that is cut off says nothing of how the model plays. */
  ending: "finished" | "resigned" | "cut off";
  regrets: number[];
  unit: string;
}

const INVALID_ARGUMENT = 3;
const FAILED_PRECONDITION = 9;

export async function play(parlor: Parlor, ticket: Ticket, model: Model, limits: Limits, record: (exchange: Exchange) => void): Promise<Played> {
  const story: string[] = [];
  const answers = { played: 0, illegal: 0, unreadable: 0, "cut off": 0 };

  /** Shows the model the game and plays its answer. Returns how the game ends if no answer can be played. */
  async function move(): Promise<Played["ending"] | undefined> {
    let text;
    do {
      text = await parlor.text(ticket, story.length);
      story.push(...text.story);
    } while (text.more);
    const messages: Message[] = [
      { role: "system", content: `${text.rules}\n\nTo move, ${text.syntax}. End your answer with a line that has "Move:", your move and nothing else.` },
      { role: "user", content: `${story.join("\n")}\n\n${text.board}\nLegal moves: ${text.moves.join(" | ")}` },
    ];
    for (let refused = 0, cut = 0; ; ) {
      const { text: reply, cutOff } = await model(messages);
      const { outcome, refusal } = cutOff ? { outcome: "cut off" as const } : await submit(parlor, ticket, reply);
      answers[outcome]++;
      record({ messages, reply, outcome, refusal });
      if (outcome === "played") return undefined;
      if (refusal === undefined) {
        if (++cut > limits.retries) return "cut off";
      } else {
        if (++refused > limits.retries) return "resigned";
        // Some endpoints refuse a message that is empty.
        messages.push({ role: "assistant", content: reply.trim() || "(nothing)" }, { role: "user", content: `That was refused: ${refusal}` });
      }
    }
  }

  for (let ending: Played["ending"] | undefined; ; ) {
    const { session } = await parlor.wait(ticket);
    if (session.status === "FINISHED") {
      const { result = "NONE", score = 0 } = session.outcome?.results[session.you - 1] ?? {};
      // As in standings, giving up a game of one seat loses its points. Otherwise not playing could beat playing.
      const gaveUp = session.seats.length === 1 && session.outcome?.reason !== "COMPLETED";
      const counted = gaveUp ? { result: "LOSS" as const, score: 0 } : { result, score };
      return { ...counted, answers, ending: ending ?? "finished", ...(await review(parlor, ticket, session.you)) };
    }
    if (ending !== undefined || !session.toAct.includes(session.you)) continue;
    ending = answers.played < limits.maxMoves ? await move() : "resigned";
    if (ending) await parlor.resign(ticket);
  }
}

/** Sends a whole reply, in which the server finds the move. */
async function submit(parlor: Parlor, ticket: Ticket, reply: string): Promise<Pick<Exchange, "outcome" | "refusal">> {
  // A request has at most 64 KiB, and a character takes up to 6 bytes of JSON.
  const fitting = Buffer.byteLength(JSON.stringify(reply)) > 60_000 ? reply.slice(-10_000) : reply;
  try {
    await parlor.say(ticket, fitting.replace(/\p{Surrogate}/gu, "?") || " "); // an empty text would be no text at all
    return { outcome: "played" };
  } catch (error) {
    if (!(error instanceof Refusal) || ![INVALID_ARGUMENT, FAILED_PRECONDITION].includes(error.code)) throw error;
    return { outcome: error.metadata.unreadable ? "unreadable" : "illegal", refusal: error.message };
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
