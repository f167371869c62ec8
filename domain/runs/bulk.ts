import { findWritesInDoubt, isInFlight } from '../../engine/interlock/doubts.ts';
import { isAtWork, mayGoOn } from '../../engine/status.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { BulkRequest, BulkResult } from '../../schemas/runs/bulk.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { runStore } from '../../store/runs/run-store.ts';
import { invalid, Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { cancelRun, lookUpWrites, operatedRun, resumeRun, retryRun } from './control.ts';
import { actOnEach } from './each-id.ts';
import { moveRun } from './move.ts';

/** Does to each run what the route for one run does, with the same checks. A refusal of one stops no other. */
export function actOnRuns(services: ApiServices, member: Member, request: BulkRequest): Promise<BulkResult> {
  if (request.action === 'move') requireVersion(request);
  return actOnEach(request.ids, (id) => actOn(services, member, id, request));
}

async function actOn(services: ApiServices, member: Member, id: string, request: BulkRequest): Promise<void> {
  switch (request.action) {
    case 'retry':
      return retryRun(services, member, id, { inTurn: true });
    case 'resume':
      return resumeRun(services, member, id, {}).catch((error: unknown) => {
        // A request without an outcome is invalid only where a person has to say something about one write.
        throw error instanceof Refusal && error.kind === 'invalid' ? needsOwnAnswer() : error;
      });
    case 'cancel':
    case 'discard':
      await requireNoDoubt(member, id);
      return cancelRun(services, member, id, { onlyStopped: request.action === 'discard' });
    case 'move':
      return moveRun(services, member, id, { version: requireVersion(request) });
    case 'lookup':
      return lookUpWrites(services, member, id);
  }
}

function requireVersion({ version }: BulkRequest): number {
  if (version === undefined)
    throw invalid([
      { path: 'version', message: phrase('is required for "move"', 'wird für „move“ gebraucht') },
    ]);
  return version;
}

function needsOwnAnswer(): Refusal {
  const message = phrase(
    'It has a write in doubt, or needs the result of one. Open the run, and settle that there.',
    'Bei einem Schreibzugriff ist unklar, ob er angekommen ist, oder sein Ergebnis fehlt. Öffnen Sie den Lauf, und klären Sie das dort.',
  );
  return new Refusal('conflict', message).coded('needs_own_answer');
}

/** Ending a run gives up its doubts, and nobody should do that to a write at which they have not looked. */
async function requireNoDoubt(member: Member, id: string): Promise<void> {
  const { _id, status } = await operatedRun(member, id);
  if (!mayGoOn({ status })) return;
  const now = new Date();
  const doubts = await findWritesInDoubt(runStore, _id);
  // A write that a working run is just sending is no doubt yet.
  if (doubts.some((write) => !isAtWork(status) || !isInFlight(write, now))) throw needsOwnAnswer();
}
