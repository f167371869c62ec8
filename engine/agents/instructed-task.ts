import { limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { ActiveStep } from '../active-step.ts';
import { StepFailure } from '../failures.ts';
import type { ClosingCall } from './task.ts';
import { withWhyStopped, type Transcript } from './transcript.ts';

/** The common part of the tasks that follow an instruction. Each ends with its closing call, or fails after `maxTurns`. */
export function instructedTask(
  step: ActiveStep,
  instruction: string,
  maxTurns: number,
  closing: ClosingCall,
) {
  const { name } = closing.tool;
  return {
    system: [
      'You do one step of an automated workflow.',
      `Nobody reads your prose: work through function calls, and end by calling "${name}". Never invent a value.`,
      `Your instruction:\n${instruction}`,
    ].join('\n\n'),
    closing,
    callsPerTurn: limits.callsPerTurn,
    // Each retry of the run grants the turns anew.
    maxTurns: maxTurns * step.run.current.tries,
    runOut({ turns }: Transcript): never {
      const last = turns.at(-1);
      const problem = last?.results.findLast((result) => result?.problem)?.problem;
      const detail = last?.turn.calls.length
        ? problem &&
          phrase(
            `Its last call failed: ${en(problem)}`,
            `Sein letzter Aufruf ist fehlgeschlagen: ${de(problem)}`,
          )
        : phrase('It answered in prose.', 'Es hat in Fließtext geantwortet.');
      const failure = phrase(
        `The model did not call "${name}" with valid arguments within ${maxTurns} turns (maxTurns).`,
        `Das Modell hat „${name}“ in ${maxTurns} Runden (maxTurns) nicht mit gültigen Argumenten aufgerufen.`,
      );
      throw new StepFailure(withWhyStopped(failure, { turns }, detail));
    },
  };
}
