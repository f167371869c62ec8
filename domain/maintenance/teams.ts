import { findMirrorsToCheck, putOffMirror, stampOf, type MirrorRecord } from '../../store/msteams/mirrors.ts';
import type { Duty, Sweep } from '../duty.ts';
import type { WorkerServices } from '../services.ts';

const mirrorsPerRound = 100;
/** Long enough for a message that was under way to have been stored. */
const lingerMs = 60_000;
const longestPauseMs = 15_000;

/** The longer a conversation has been quiet, the less often it is checked. */
async function checkMirror(mirror: MirrorRecord, { background }: WorkerServices): Promise<void> {
  const quietMs = Date.now() - mirror.heardAt.getTime();
  const hasChanged = mirror.stamp !== (await stampOf(mirror));
  const isOver = !hasChanged && !mirror.isOpen && quietMs > lingerMs;
  const pauseMs = Math.min(Math.max(quietMs / 20, 1000), longestPauseMs);
  await putOffMirror(mirror, isOver ? null : new Date(Date.now() + pauseMs));
  if (hasChanged) await background.deliverToTeams(mirror._id);
}

const dueMirrors: Sweep<MirrorRecord> = {
  name: 'Checking a conversation in Teams',
  findDue: () => findMirrorsToCheck(mirrorsPerRound),
  idOf: (mirror) => mirror._id,
  work: checkMirror,
  putOff: putOffMirror,
  drains: true,
};

/** Has each conversation delivered that has changed since Teams last got it. */
export const teams: Duty = { everyMs: 2000, sweeps: [dueMirrors] };
