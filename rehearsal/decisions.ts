import { policyOf, termsOf } from '../domain/rehearsals/recorded-calls.ts';
import { Unrecorded } from '../domain/rehearsals/unrecorded.ts';
import type { Ports } from '../engine/ports.ts';
import type { WaitRecord } from '../engine/records.ts';
import type { RunState, Waiting } from '../engine/run-state.ts';
import { settle } from '../engine/waits/waits.ts';
import type { JsonObject } from '../schemas/json.ts';
import type { Outcome } from '../schemas/runs/waits.ts';
import { recordedAnswer } from './answers.ts';
import type { Playback } from './playback.ts';

const assumedApproval: Outcome = { status: 'approved', by: '(assumed)', comment: '', edits: {} };
/** An overloaded model is waited for as long as the pause stays below this. */
const longestBackoffMs = 10_000;

/** Ends the wait at which a run has stopped, as a person did in the record. */
export async function endWait(
  playback: Playback,
  ports: Ports,
  run: RunState,
  waiting: Waiting,
): Promise<void> {
  const wait = await ports.store.waits.find(waiting.id);
  if (!wait) throw new Error(`The wait ${waiting.id} is not stored.`);
  await settle(ports, run, waiting, await outcomeOf(playback, ports, run, wait));
}

async function outcomeOf(
  playback: Playback,
  { store, clock }: Ports,
  run: RunState,
  wait: WaitRecord,
): Promise<Outcome> {
  const request = await store.values.load(wait.request);
  switch (request.type) {
    case 'approval':
      return recordedDecision(playback, wait, request.tool, request.input);
    case 'question':
      return recordedAnswer(playback, run, request);
    case 'interruption': {
      // Where a run would wait for its owner, for lack of credit or permission, a replay ends.
      const backoffMs = (wait.expiresAt?.getTime() ?? Infinity) - clock.now().getTime();
      if (backoffMs > longestBackoffMs) throw new Unrecorded(request.message);
      await clock.sleep(backoffMs);
      playback.moveClock(backoffMs);
      return { status: 'expired' };
    }
  }
}

function recordedDecision(playback: Playback, wait: WaitRecord, tool: string, input: JsonObject): Outcome {
  const { script, plan, terms } = playback;
  const step = plan.workflow.steps.find(({ id }) => id === wait.step);
  const policy = policyOf(step, tool);
  let decision = script.decision(tool, input, policy);
  if (!decision) playback.requireNoGap();
  if (terms.accept) decision ??= script.assumedDecision(tool) ?? assumedApproval;
  const callKey = wait.key.replace(/\/approval$/, '');
  playback.noteCall(callKey, tool, input).approval = { ...termsOf(policy), decision };
  if (decision) return decision;
  throw new Unrecorded(`It would ask for approval of ${tool}, and nobody has decided on that.`);
}
