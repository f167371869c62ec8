import { policyOf, termsOf } from '../domain/rehearsals/recorded-calls.ts';
import { Unrecorded } from '../domain/rehearsals/unrecorded.ts';
import type { Ports } from '../engine/ports.ts';
import type { WaitRecord } from '../engine/records.ts';
import type { RunState, Waiting } from '../engine/run-state.ts';
import { plainSeating } from '../engine/waits/seats.ts';
import { settle } from '../engine/waits/waits.ts';
import { phrase } from '../schemas/phrase.ts';
import type { ApprovalRequest, Outcome } from '../schemas/runs/waits.ts';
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
  // The recorded decision stands for all the votes that it took, so no seats are left that would have to be filled.
  await settle(ports, run, waiting, await outcomeOf(playback, ports, run, wait), plainSeating([]));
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
      return recordedDecision(playback, wait, request);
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

function recordedDecision(
  playback: Playback,
  wait: WaitRecord,
  { tool, input, count }: ApprovalRequest,
): Outcome {
  const { script, plan, terms } = playback;
  const step = plan.workflow.steps.find(({ id }) => id === wait.step);
  const policy = { ...policyOf(step, tool), count };
  let decision = script.decision(tool, input, policy);
  if (!decision) playback.requireNoGap();
  if (terms.accept) decision ??= script.assumedDecision(tool) ?? assumedApproval;
  const callKey = wait.key.replace(/\/approval$/, '');
  playback.noteCall(callKey, tool, input).approval = { ...termsOf(policy), decision };
  if (decision) return decision;
  throw new Unrecorded(
    phrase(
      `It would ask for approval of ${tool}, and nobody has decided on that.`,
      `Für ${tool} würde eine Freigabe erbeten, über die niemand entschieden hat.`,
    ),
  );
}
