import { carryOutLeftCards } from './chat/card-effects.ts';
import { sweepConversations } from './chat/deletion.ts';
import { doChore } from './chores.ts';
import { settleExpiredHolds } from './credit/settlement.ts';
import { startDueEmbeddings } from './knowledge/embedding.ts';
import { checkMirrors } from './msteams/delivery.ts';
import { announceRuns } from './notices/announce.ts';
import { sweepRehearsals } from './rehearsals/deletion.ts';
import { sweepGraves } from './runs/deletion.ts';
import { closeTerminatedRuns, reconcileRuns } from './runs/reconcile.ts';
import { expireAuditEntries, expireRuns } from './runs/retention.ts';
import type { WorkerServices } from './services.ts';
import { reconcileSchedules } from './triggers/schedules.ts';

/** Gives true if more is due at once. `since` is the time up to which the sweep before has looked. */
type Duty = (services: WorkerServices, since: Date) => Promise<unknown>;

const duties: Record<string, Duty> = {
  runs: reconcileRuns,
  schedules: reconcileSchedules,
  notices: announceRuns,
  Teams: checkMirrors,
  'terminated runs': closeTerminatedRuns,
  'credit holds': settleExpiredHolds,
  embeddings: startDueEmbeddings,
  'deleted runs': sweepGraves,
  'retention of runs': expireRuns,
  'retention of the audit log': expireAuditEntries,
  cards: carryOutLeftCards,
  conversations: sweepConversations,
  rehearsals: sweepRehearsals,
};

/** One sweep of the reconciler. A duty that fails keeps no other from its turn. True if more is due at once. */
export async function sweep(services: WorkerServices, since: Date): Promise<boolean> {
  const results: unknown[] = [];
  await doChore(services.log, Object.entries(duties), {
    name: 'A duty of the reconciler',
    idOf: ([name]) => name,
    work: async ([, duty]) => results.push(await duty(services, since)),
  });
  return results.includes(true);
}
