import type { ActiveStep } from '../../engine/active-step.ts';
import { WriteMemory } from '../../engine/interlock/memory.ts';
import type { ToolCall } from '../../engine/interlock/tool-call.ts';
import type { ReadyCall, ToolFailure, Tools } from '../../engine/ports.ts';
import type { Sender, WriteRecord } from '../../engine/records.ts';
import { interrupt, type Interrupt } from '../../engine/results.ts';
import { dialectOf } from '../../schemas/definitions/database.ts';
import { traceOf } from '../../store/runs/writes.ts';
import { findServiceTool, prepareCall } from '../../tools/catalog.ts';
import { ToolFault } from '../../tools/faults.ts';
import { lookUpServiceWrite } from '../../tools/service-calls.ts';
import { lookUpSqlWrite } from '../../tools/sql/call.ts';
import type { PreparedCall, ToolContext } from '../../tools/tool.ts';
import { NotAllowed } from '../errors.ts';
import { observed } from '../observed-calls.ts';
import type { WorkerServices } from '../services.ts';
import { Grounds } from './grounds.ts';
import { atAddress, sentElsewhere, wasSentElsewhere } from './integration-access.ts';
import { withAccess } from './tool-access.ts';

/** The writes that this process has connected for and not yet recorded the end of. */
const writesInFlight = new Set<{ key: string; over: Promise<unknown> }>();

/** Settles once the ends of the writes that are under way are recorded. Without a key it waits for all. */
export async function whenNotSending(key?: string): Promise<void> {
  const writes = [...writesInFlight].filter((write) => key === undefined || write.key === key);
  await Promise.allSettled(writes.map(({ over }) => over));
}

/** The engine's `Tools` on the catalog, with the credentials and limits of the run's workspace. */
export function liveTools(services: WorkerServices): Tools {
  return {
    connect(step, call, terms, use) {
      const grounds = new Grounds();
      const access = {
        idempotencyKey: terms?.idempotencyKey,
        sentAs: terms?.sentAs,
        isRepeat: terms?.isRepeat,
        grounds,
      };
      const work = async (context: ToolContext, sender?: Sender) => {
        const forWrite = terms && {
          sentAt: terms.sentAt,
          isRepeat: terms.isRepeat,
          isApproved: terms.isApproved,
          remember: terms.memoryAt(sender),
        };
        const prepared = await prepareCall(atAddress(call.tool, context.baseUrl), call.input, {
          ...context,
          ...forWrite,
        });
        return usePrepared(step, call, { prepared, sender, grounds }, use);
      };
      return asResult(withAccess(services, step, call, work, access));
    },
    async lookUp(step, call, write) {
      const { endpoint } = call.tool;
      if ('integration' in endpoint && (await wasSentElsewhere(step.run.workspace, endpoint, write.sender)))
        return failureOf(sentElsewhere());
      if (endpoint.type === 'sql' && dialectOf(endpoint.address) === 'postgres')
        return lookUpTransaction(services, step, call, write);
      const tool = findServiceTool(call.tool);
      if (!tool || !('lookUp' in tool)) return undefined;
      const trace = await traceOf(write);
      const work = async (context: ToolContext) => ({
        found: await lookUpServiceWrite(call.tool, tool, call.input, { ...context, ...trace }),
      });
      return asResult(withAccess(services, step, call, work, { sentAs: write.sender }));
    },
    whenNotSending,
  };
}

async function lookUpTransaction(
  services: WorkerServices,
  step: ActiveStep,
  call: ToolCall,
  write: WriteRecord,
) {
  const trace = await traceOf(write);
  const remember = (await WriteMemory.of(step, write)).at(write.sender);
  const work = async (context: ToolContext) => ({
    found: await lookUpSqlWrite(call.tool, { ...context, ...trace, remember }),
  });
  return asResult(withAccess(services, step, call, work));
}

async function usePrepared<T>(
  { run }: ActiveStep,
  { key, tool }: ToolCall,
  { prepared, sender, grounds }: { prepared: PreparedCall; sender?: Sender; grounds: Grounds },
  use: (ready: ReadyCall) => Promise<T>,
): Promise<T> {
  const faults: ToolFault[] = [];
  const send = () =>
    observed({ run, kind: tool.readOnly ? 'read' : 'write', name: tool.name }, () => prepared.send()).catch(
      (error: unknown) => {
        if (!(error instanceof ToolFault)) throw error;
        faults.push(error);
        return failureOf(error);
      },
    );
  const call = { key, over: use({ sender, isStillAllowed: () => grounds.areUnchanged(), send }) };
  if (!tool.readOnly) writesInFlight.add(call);
  try {
    const result = await call.over;
    const [fault] = faults;
    // The engine has recorded the refusal. Whoever supplied the token can now renew it, and have the call made again.
    if (fault?.kind === 'unauthorized') throw fault;
    // A read that has failed must not count as proof that its connection works again.
    if (fault && tool.readOnly) throw fault;
    return result;
  } finally {
    writesInFlight.delete(call);
    prepared.abandon();
  }
}

function failureOf({ kind, phrase: message, retryAfterMs, status }: ToolFault): ToolFailure {
  return { type: 'fault', kind, message, retryAfterMs, status };
}

async function asResult<T>(work: Promise<T>): Promise<T | ToolFailure | Interrupt> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof ToolFault) return failureOf(error);
    if (error instanceof NotAllowed) return interrupt(error.interruption);
    throw error;
  }
}
