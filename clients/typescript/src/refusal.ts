import type { components } from "./gen/openapi.js";

/** An error as a socket or a batch carries it. */
export type ErrorMessage = components["schemas"]["parlor.v1.Error"];
/** An error as REST carries it. */
export type Status = components["schemas"]["google.rpc.Status"];

const RESOURCE_EXHAUSTED = 8;
const UNAVAILABLE = 14;

/** The server's answer to a call that it will not carry out. Its message is fit to show. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  /** The gRPC status code. */
  readonly code: number;
  /** Such as "COLUMN_FULL". */
  readonly reason: string;
  /** The values that the message speaks of, such as `{column: "4", open: "1,2,6"}`. */
  readonly metadata: Record<string, string>;
  /** How long to wait before repeating the call, in milliseconds; undefined if that is no use. */
  readonly retryAfter: number | undefined;

  constructor(error: ErrorMessage | Status) {
    super(error.message);
    const details: object[] = "details" in error ? error.details : [error];
    const { reason = "", metadata = {}, retryDelay = "0s" } = Object.assign({}, ...details) as Partial<ErrorMessage>;
    this.code = error.code;
    this.reason = reason;
    this.metadata = metadata;
    this.retryAfter = [RESOURCE_EXHAUSTED, UNAVAILABLE].includes(error.code) ? 1000 * parseFloat(retryDelay) : undefined;
  }
}
