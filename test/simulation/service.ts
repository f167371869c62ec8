import type { ToolCall } from '../../engine/interlock/tool-call.ts';
import type { ToolFailure } from '../../engine/ports.ts';
import type { Json } from '../../schemas/json.ts';
import type { ToolAnswer } from '../../schemas/runs/answers.ts';
import type { ToolFaultKind } from '../../schemas/runs/faults.ts';
import type { LedgerEntry, Origin } from './evidence.ts';
import { timeoutSeconds } from './workflows.ts';
import type { World } from './world.ts';

type Reply = ToolAnswer | ToolFailure;

const timeoutMs = timeoutSeconds * 1000;
const keyLifetimeMs = 24 * 3600_000;

/** Each way in which a write can go wrong, and whether it takes effect all the same. */
const mishaps: { takesEffect: boolean; reply: ToolFaultKind | 'no body' }[] = [
  { takesEffect: false, reply: 'busy' },
  { takesEffect: false, reply: 'refused' },
  { takesEffect: false, reply: 'unauthorized' },
  { takesEffect: false, reply: 'error' },
  { takesEffect: false, reply: 'timeout' },
  { takesEffect: true, reply: 'unavailable' },
  { takesEffect: true, reply: 'timeout' },
  { takesEffect: true, reply: 'no body' },
];

export const failure = (kind: ToolFaultKind): ToolFailure => ({ type: 'fault', kind, message: kind });

const answerOf = ({ tool }: ToolCall, body: Json): ToolAnswer => ({
  body: JSON.stringify(body),
  isJson: true,
  origins: [tool.name],
});

/**
 * The service that all workflows write to, and that keeps the ledger. It fails in every way, but keeps its word:
 * a refusal has no effect, an idempotency key holds for a day, and no request arrives after its timeout.
 */
export class Service {
  private readonly keys = new Map<string, { entry: LedgerEntry; at: number }>();

  constructor(private readonly world: World) {}

  find(ref: Json | undefined): LedgerEntry | undefined {
    return this.world.evidence.ledger.findLast((entry) => entry.ref === ref);
  }

  read(call: ToolCall): Reply {
    const { faults, random } = this.world;
    if (faults.strikes('service fails')) return failure(random.pick(['busy', 'refused', 'error', 'timeout']));
    const entry = this.find(call.input.ref);
    const isShown = entry && !faults.strikes('lookup lags behind');
    return answerOf(call, { entry: isShown ? { receipt: entry.receipt } : null });
  }

  /** The request is on its way from now on, whatever becomes of its sender. */
  write(call: ToolCall, idempotencyKey: string, origin: Origin): Promise<Reply> {
    const { world } = this;
    const { faults, random } = world;
    const mishap = faults.strikes('service fails') ? random.pick(mishaps) : undefined;
    const arrivalMs = faults.strikes('call is slow', faults.weightOf('send'))
      ? random.duration(100, timeoutMs - 1)
      : 1;
    return new Promise((resolve) => {
      world.after(arrivalMs, () => {
        const entry = mishap?.takesEffect === false ? undefined : this.apply(call, idempotencyKey, origin);
        if (!mishap) return resolve(answerOf(call, { receipt: entry!.receipt }));
        const { reply } = mishap;
        world.trace?.('service', `FAILS the write of ${String(call.input.ref)}: ${reply}`);
        if (reply === 'no body') resolve({ ...answerOf(call, null), body: '', lost: 'it broke off' });
        else world.after(reply === 'timeout' ? timeoutMs - arrivalMs : 0, () => resolve(failure(reply)));
      });
    });
  }

  private apply({ tool, input }: ToolCall, idempotencyKey: string, origin: Origin): LedgerEntry {
    const { evidence, scheduler, trace } = this.world;
    // A jump of the clock does not age a request that is on its way.
    const now = origin.times.sent;
    const known = tool.recovery === 'repeat' && this.keys.get(idempotencyKey);
    if (known && now - known.at < keyLifetimeMs) {
      trace?.('service', `knows the key, and answers with ${known.entry.receipt} again`);
      return known.entry;
    }
    const receipt = `R-${evidence.ledger.length + 1}`;
    const entry = {
      ref: String(input.ref),
      tool: tool.name,
      input,
      receipt,
      arrivedAt: scheduler.moment(),
      origin,
    };
    evidence.ledger.push(entry);
    this.keys.set(idempotencyKey, { entry, at: now });
    trace?.('service', `WRITES ${JSON.stringify(input)} with ${tool.name} as ${receipt}`);
    return entry;
  }
}
