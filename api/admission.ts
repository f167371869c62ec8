// How much the requests of one process may hold in memory together. Bytes count as they arrive, so a slow
// sender holds only what it has sent. Once a body is whole, it waits for the memory that parsing it takes.
import type { Request, Response } from 'express';
import { ipKeyGenerator } from 'express-rate-limit';
import { requestMemory } from '../capacity/budgets.ts';
import { NoMemory } from '../capacity/memory-budget.ts';
import { asJob, currentWorkspace, reserveMemory } from '../capacity/memory.ts';
import { Shares, type Sender } from '../capacity/shares.ts';
import { TooMany } from '../domain/errors.ts';
import { limits } from '../schemas/limits.ts';
import { phrase } from '../schemas/phrase.ts';

/** The start of each body is counted apart, so that large bodies never leave small ones without room. */
const starts = new Shares(limits.smallIncomingBytes);
const rests = new Shares(limits.incomingBytes);

const retryAfterSeconds = 10;
const tooMuch = () =>
  new TooMany(
    phrase(
      'Too much is being sent at once. Try again after Retry-After.',
      'Gerade wird zu viel auf einmal gesendet. Versuchen Sie es gleich erneut.',
    ),
    retryAfterSeconds,
  );

/** Makes each request of a handler one job of the requests' budget of memory. */
export function budgeted<Incoming extends Request>(
  handler: (request: Incoming, response: Response) => Promise<void>,
): (request: Incoming, response: Response) => Promise<void> {
  return (request, response) => asJob(requestMemory, {}, () => handler(request, response));
}

/** A member, or else an address at one path: many webhooks get their deliveries from the same few addresses. */
function senderOf({ res, ip = '', path }: Request): Sender {
  const workspace = currentWorkspace();
  const stranger = `${ipKeyGenerator(ip)} ${workspace && path}`;
  return { workspace, name: String(res?.locals.member ?? stranger) };
}

/** Counts the bytes of one body from their arrival until they have their place in the budget of memory. */
export class Arrival {
  private readonly sender: Sender;
  private size = 0;

  constructor(request: Request) {
    this.sender = senderOf(request);
  }

  /** Throws a refusal if the sender, its workspace or the process holds too much. */
  add(bytes: number): void {
    const start = Math.min(bytes, Math.max(limits.smallBodyBytes - this.size, 0));
    if (!starts.take(this.sender, start)) throw tooMuch();
    this.size += start;
    if (!rests.take(this.sender, bytes - start)) throw tooMuch();
    this.size += bytes - start;
  }

  end(): void {
    const start = Math.min(this.size, limits.smallBodyBytes);
    starts.giveBack(this.sender, start);
    rests.giveBack(this.sender, this.size - start);
    this.size = 0;
  }
}

/** Nothing has been done for the request yet, so a long wait can end in a refusal. */
export async function reserveForBody(bytes: number): Promise<void> {
  await reserveMemory(bytes, { patienceMs: limits.bodyWaitSeconds * 1000 }).catch((error: unknown) => {
    throw error instanceof NoMemory ? tooMuch() : error;
  });
}
