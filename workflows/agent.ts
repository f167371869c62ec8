import type { Move } from '../schemas/runs/execution.ts';
import type { Driver } from './driver.ts';

/**
 * The one agent loop: an activity per model turn and per call, so that a wait holds no process and no
 * turn is paid twice. The turn after `maxTurns` fails the step, which is what ends the loop.
 */
export async function runAgent(driver: Driver, name: string): Promise<Move> {
  for (; ; driver.place = { ...driver.place, turn: driver.place.turn + 1 }) {
    const key = { ...driver.stepKey, turn: driver.place.turn };
    const summary = `${name}: turn ${key.turn}`;
    const turn = await driver.perform({ activity: 'modelTurn', input: key, summary, slow: true });
    if (turn.type !== 'calls') return turn;
    for (const call of turn.calls) {
      const input = { ...key, call };
      const result = await driver.perform({
        activity: 'modelCall',
        input,
        summary: `${summary}, call ${call + 1}`,
      });
      if (result.type !== 'answered') return result;
    }
  }
}
