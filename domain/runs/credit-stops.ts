import type { RunState } from '../../engine/run-state.ts';
import { describeEuros, toMicro } from '../../schemas/credit/euros.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { causeOfKey, keyOfCause } from '../../schemas/runs/causes.ts';
import type { CreditCap } from '../../schemas/runs/waits.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { readInterruptedBy } from '../../store/runs/interrupted.ts';
import { loadValue } from '../../store/runs/values.ts';
import { findWait } from '../../store/runs/waits.ts';
import { findListedMember } from '../../store/workspaces/members.ts';
import { getCredit } from '../credit/balance.ts';
import { Refusal } from '../errors.ts';
import { ModelChoice } from '../models/choice.ts';
import type { ApiServices } from '../services.ts';
import { handleOf, requireAdmin } from '../workspaces/access.ts';
import { inBackground } from './in-background.ts';
import { settleAs } from './settling.ts';

// Runs that have stopped at the workspace's balance, or at their owner's monthly limit.

export function capThatStops({ waiting, cause }: RunState): CreditCap | undefined {
  return waiting?.type === 'interruption' && cause ? causeOfKey(cause).cap : undefined;
}

/** Why the run would stop again at once if it were resumed. Undefined if it may get further. */
export async function findLackOfCredit(services: ApiServices, run: RunState): Promise<Refusal | undefined> {
  const wait = run.waiting && capThatStops(run) && (await findWait(run.waiting.id));
  const request = wait && (await loadValue(wait.request));
  if (request?.type !== 'interruption' || !request.credit) return undefined;
  const [owner, { pricing }] = await Promise.all([
    findListedMember(run.workspace, run.owner),
    ModelChoice.of(run.workspace, services.environmentProvider),
  ]);
  // With other models or prices, only the step itself can tell what its call may cost.
  if (!owner || pricing !== request.credit.pricing) return undefined;

  const { balanceEur, monthlyLimitEur, spentEur } = await getCredit(owner);
  const needed = toMicro(request.credit.neededEur);
  const refusal = (cause: Phrase, remedy: Phrase) =>
    new Refusal(
      'conflict',
      phrase(
        `The run stays interrupted: ${en(cause)}, and its next model call may cost up to ${describeEuros(needed)}. ${en(remedy)}`,
        `Der Lauf bleibt unterbrochen: ${de(cause)}, und sein nächster Modellaufruf kann bis zu ${describeEuros(needed, 'de')} kosten. ${de(remedy)}`,
      ),
    );
  if (balanceEur !== null && toMicro(balanceEur) < needed) {
    const cause = phrase(
      `the workspace's balance is ${describeEuros(toMicro(balanceEur))}`,
      `Das Guthaben des Arbeitsbereichs beträgt ${describeEuros(toMicro(balanceEur), 'de')}`,
    );
    return refusal(cause, phrase('An admin can top it up.', 'Ein Admin kann das Guthaben aufladen.')).coded(
      'balance_too_low',
    );
  }
  const left = monthlyLimitEur === null ? Infinity : toMicro(monthlyLimitEur) - toMicro(spentEur);
  if (left >= needed) return undefined;
  const cause = phrase(
    `${describeEuros(Math.max(left, 0))} are left of its owner's monthly limit`,
    `Vom Monatslimit sind noch ${describeEuros(Math.max(left, 0), 'de')} übrig`,
  );
  return refusal(cause, phrase('An admin can raise the limit.', 'Ein Admin kann das Limit erhöhen.')).coded(
    'monthly_limit_reached',
  );
}

/** Resumes the runs of all members that had stopped at the balance. Gives their count. */
export function resumeAfterTopUp(services: ApiServices, admin: Member): Promise<number> {
  return resumeStoppedAt(services, admin, 'balance');
}

/** Resumes the runs that had stopped at this member's monthly limit. Gives their count. */
export function resumeAfterNewLimit(services: ApiServices, admin: Member, owner: Member): Promise<number> {
  return resumeStoppedAt(services, admin, 'monthly_limit', owner.id);
}

/** Leaves a run as it is if the credit still does not cover its next call. */
async function resumeStoppedAt(
  services: ApiServices,
  admin: Member,
  cap: CreditCap,
  owner?: string,
): Promise<number> {
  requireAdmin(admin);
  const cause = keyOfCause({ reason: 'no_credit', cap });
  let count = 0;
  for await (const run of readInterruptedBy(admin.workspace, cause)) {
    const { _id: id, waiting } = run;
    if (owner !== undefined && run.owner !== owner) continue;
    if (!waiting || (await findLackOfCredit(services, run))) continue;
    if (!(await settleAs(admin, run, waiting, { status: 'resumed', by: handleOf(admin) }))) continue;
    inBackground(services.log, id, services.executions.wake(id, waiting));
    count++;
  }
  return count;
}
