import type { Move, Pause, StepKey } from '../schemas/runs/execution.ts';
import { drive } from './drive.ts';
import type { Ports } from './ports.ts';

/**
 * Drives a run from where it stands until it pauses or ends, without Temporal. It orders the steps, turns and calls as
 * workflows/run.ts does. The caller does the waiting, and then calls this again.
 */
export async function advance(ports: Ports, id: string): Promise<Pause | Extract<Move, { type: 'ended' }>> {
  const run = await ports.store.runs.find(id);
  if (!run) return { type: 'ended', status: 'superseded' };
  for (let { position } = run; ; position++) {
    const move = await driveStep(ports, { run: id, attempt: run.attempt, position });
    if (move.type !== 'next') return move;
  }
}

/** Only an agent's step has more than one turn, or any call. */
async function driveStep(ports: Ports, key: StepKey): Promise<Move | Pause> {
  for (let turn = 1; ; turn++) {
    const move = await drive(ports, { ...key, turn });
    if (move.type !== 'calls' && move.type !== 'answered') return move;
    for (const call of move.type === 'calls' ? move.calls : []) {
      const result = await drive(ports, { ...key, turn, call });
      if (result.type !== 'calls' && result.type !== 'answered') return result;
    }
  }
}
