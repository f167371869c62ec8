import type { Move } from '../schemas/runs/execution.ts';
import type { Execution } from './execution.ts';

/**
 * The one agent loop. Each turn of the model and each of its calls is an activity, so that a wait holds no
 * process and no turn is paid for twice. The loop is bounded, because the turn after `maxTurns` fails the step.
 */
export async function runAgent(execution: Execution, name: string): Promise<Move> {
  for (;;) {
    const { turn } = execution.place;
    const turnKey = { ...execution.stepKey, turn };
    const summary = `${name}, turn ${turn}`;
    const reply = await execution.perform({ activity: 'modelTurn', input: turnKey, summary, isSlow: true });
    if (reply.type !== 'calls') return reply;
    for (const call of reply.calls) {
      const result = await execution.perform({
        activity: 'modelCall',
        input: { ...turnKey, call },
        summary: `${summary}, call ${call + 1}`,
      });
      if (result.type !== 'answered') return result;
    }
    execution.place = { ...execution.place, turn: turn + 1 };
  }
}
