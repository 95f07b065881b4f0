// Plays Connect Four against the default bot, drawing the board as a front end would: from the stream alone.

import { SeatResult_Result } from "./gen/parlor/v1/lifecycle_pb.js";
import { Parlor } from "./parlor.js";

const url = process.env.PARLOR_URL ?? "http://localhost:8080";
const parlor = new Parlor(url, { apiKey: process.env.PARLOR_API_KEY, patience: 5000 });

try {
  const created = await parlor.create({ config: { game: { case: "connectFour", value: {} } } });
  const ticket = { id: created.session?.id ?? "", token: created.tokens[0]?.token };

  for await (const { session } of parlor.watch(ticket)) {
    if (session?.view?.game.case !== "connectFour") continue;
    const { rows, openColumns } = session.view.game.value;
    console.log(`${rows.join("\n")}\n`);

    if (session.toAct.includes(session.you)) {
      const column = openColumns[Math.floor(openColumns.length / 2)];
      await parlor.act(ticket, { game: { case: "connectFour", value: { column } } });
    }
    const ours = session.outcome?.results[session.you - 1];
    if (ours) console.log(`Result: ${SeatResult_Result[ours.result]}`);
  }
} catch (error) {
  console.error(`${url}: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
