import type { WorkerServices } from '../../domain/services.ts';
import type { RehearsedRun } from '../../schemas/rehearsals/rehearsal.ts';
import type { Outcome } from '../../schemas/runs/waits.ts';
import type { RehearsalRecord } from '../../store/rehearsals/rehearsals.ts';
import type { RunOwned } from '../../store/runs/values.ts';

/** What the replay of one item shares with the replays of its children. */
export interface Sitting {
  services: WorkerServices;
  rehearsal: RehearsalRecord;
  /** Under which its steps store their journal and values. */
  holder: RunOwned;
  /** A case comes from a file, so no id in it may lead to stored files or documents. */
  isCase: boolean;
  /** Aborted when the rehearsal's time is up, or the worker has to stop. */
  over: AbortSignal;
  turns: RehearsedRun['turns'];
  rejections: Map<string, Outcome>;
  runs: number;
}
