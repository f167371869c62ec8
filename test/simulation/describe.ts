import type { AttemptEnd, JournalRecord, WriteRecord } from '../../engine/records.ts';
import type { RunState } from '../../engine/run-state.ts';
import type { RunProgress } from '../../engine/run-store.ts';
import { en } from '../../schemas/phrase.ts';

// The lines of a trace. Most reads get none, so that a trace stays short enough to be read.

export function describeRun({ _id, status, idle, current, waiting, error, attempt }: RunState): string {
  const details = [
    idle,
    current.givenUp !== undefined && 'giving the step up',
    waiting && `waits on ${waiting.id}`,
    attempt > 1 && `attempt ${attempt}`,
    error && en(error.message),
  ];
  return [`${_id} is ${status} at ${current.step}/${current.visit}`, ...details.filter(Boolean)].join(', ');
}

export function describeCall(name: string, args: unknown[], result: unknown): string | undefined {
  switch (name) {
    case 'runs.create':
      return `creates or finds ${(result as RunState)._id} of ${(result as RunState).workflow}`;
    case 'runs.change':
      return result ? describeRun(result as RunState) : `is too late to change ${(args[0] as RunState)._id}`;
    case 'runs.markDue':
      return `marks ${String(args[0])} as due`;
    case 'runs.findProgress':
      return `sees ${(result as RunProgress[]).map((run) => `${run._id} ${run.status} at ${run.current.step}`).join(', ')}`;
    case 'writes.findUnder':
      return `sees ${(result as WriteRecord[]).length} writes under ${String(args[0])}`;
    case 'writes.claim': {
      const { _id, attempt } = args[0] as WriteRecord;
      return `${result ? 'wins' : 'loses'} the claim of ${_id}, attempt ${attempt}`;
    }
    case 'writes.recordEnd': {
      const [{ _id, attempt }, end] = args as [WriteRecord, AttemptEnd];
      return `records ${_id}, attempt ${attempt}, as ${end.state}${'detail' in end ? `: ${en(end.detail)}` : ''}`;
    }
    case 'journal.insert':
      return result ? `journals ${(args[0] as JournalRecord)._id}` : undefined;
    default:
      return undefined;
  }
}
