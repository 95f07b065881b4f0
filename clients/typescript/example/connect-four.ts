// Plays Connect Four against the default bot, drawing the board as a front end would: from the stream alone.

import { Parlor } from "parlor";

const parlor = new Parlor(process.env.PARLOR_URL ?? "http://localhost:8080", { apiKey: process.env.PARLOR_API_KEY, patience: 5000 });

try {
  const created = await parlor.create({ game: "connect_four" });
  const ticket = { id: created.session.id, token: created.tokens[0]?.token };

  for await (const { session } of parlor.watch(ticket)) {
    if (!session?.view?.connectFour) continue;
    const { rows, openColumns } = session.view.connectFour;
    console.log(`${rows.join("\n")}\n`);

    if (session.toAct.includes(session.you)) {
      const column = openColumns[Math.floor(openColumns.length / 2)] ?? 0;
      await parlor.act(ticket, { connectFour: { column } });
    }
    const ours = session.outcome?.results[session.you - 1];
    if (ours) console.log(`Result: ${ours.result}`);
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
