import { visibleIdOf } from '../../engine/run-state.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { AnswerClaims, ApprovalClaims, type UncheckedSignal } from '../../schemas/runs/signals.ts';
import { findRun, type RunRecord } from '../../store/runs/runs.ts';
import { parseOrRefuse, Refusal } from '../errors.ts';
import type { WorkerServices } from '../services.ts';
import { handleOf } from '../workspaces/access.ts';
import { admitKey } from '../workspaces/authentication.ts';
import { answerQuestion } from './answers.ts';
import { decideApproval } from './decisions.ts';
import { inBackground } from './in-background.ts';
import { recordRefusedSignal } from './refused-signals.ts';
import { verifyToken } from './signal-tokens.ts';
import { findWaitByPublicId } from './wait-access.ts';

/** Settles a wait from a signal sent straight to Temporal, as the API would, or records why it does not. */
export async function takeSignal(
  { log, executions }: Pick<WorkerServices, 'log' | 'executions'>,
  runId: string,
  signal: UncheckedSignal,
): Promise<void> {
  const run = await findRun(runId);
  if (!run) return;
  const waiter = await findWaiter(run, signal.payload.id);
  let by: string | undefined;
  try {
    const { id, member, claims } = await prove(run, signal, waiter);
    by = handleOf(member);
    await (signal.name === 'approval'
      ? decideApproval(member, id, parseOrRefuse(ApprovalClaims, claims))
      : answerQuestion(member, id, parseOrRefuse(AnswerClaims, claims)));
    // The execution that took the signal reads its run again by itself.
    if (waiter && waiter._id !== runId) inBackground(log, waiter._id, executions.wake(waiter._id));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // Once the sender is proved, the message may quote values of the run, which stay out of the log.
    const cause = by === undefined ? error.message : error.kind;
    log.warn({ run: runId, signal: signal.name, cause }, 'A signal was refused.');
    await recordRefusedSignal(waiter ?? run, signal.payload.id, { reason: error.phrase, by });
  }
}

/** The signalled run or one of its branches, whichever has this wait. */
async function findWaiter(run: RunRecord, waitId: string | undefined): Promise<RunRecord | undefined> {
  const wait = waitId === undefined ? null : await findWaitByPublicId(waitId);
  if (wait?.run === run._id) return run;
  const other = wait && (await findRun(wait.run));
  return other && visibleIdOf(other) === run._id ? other : undefined;
}

async function prove(run: RunRecord, { name, payload: { id, token } }: UncheckedSignal, waiter?: RunRecord) {
  if (name !== 'approval' && name !== 'answer')
    throw new Refusal(
      'malformed',
      phrase(
        'Only the signals "approval" and "answer" can decide.',
        'Nur die Signale „approval“ und „answer“ können entscheiden.',
      ),
    );
  if (typeof id !== 'string' || typeof token !== 'string')
    throw new Refusal(
      'malformed',
      phrase(
        'A signal needs { id, token }, with a token that an API key has signed.',
        'Ein Signal braucht { id, token }, mit einem Token, das ein API-Schlüssel signiert hat.',
      ),
    );
  const { key, claims } = await verifyToken(run.workspace, token);
  // Tokens can be read in Temporal's history, so one that is sent for another wait or run proves no sender.
  if (claims.id !== id)
    throw new Refusal(
      'forbidden',
      phrase(
        'The token was not made for the "id" of the signal.',
        'Das Token wurde nicht für die „id“ des Signals ausgestellt.',
      ),
    );
  if (!waiter) {
    const remedy = phrase(
      'Signal the run that the pending item names as its "run".',
      'Senden Sie das Signal an den Lauf, den der offene Eintrag unter „run“ nennt.',
    );
    throw new Refusal(
      'not_found',
      phrase(
        `This run has no approval or question with that id. ${en(remedy)}`,
        `Dieser Lauf hat keine Freigabe oder Frage mit dieser ID. ${de(remedy)}`,
      ),
    );
  }
  return { id, member: await admitKey(key, 'decide'), claims };
}
