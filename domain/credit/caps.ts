import { describeEuros, toEuros, toMicro, type MicroEur } from '../../schemas/credit/euros.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { Interruption } from '../../schemas/runs/waits.ts';
import { sumChargesOf } from '../../store/credit/charges.ts';
import { monthOf, type ReservationRecord, type Ledger } from '../../store/credit/ledgers.ts';
import { loadPlan } from '../../store/definitions/plans.ts';
import { findRehearsal, rehearsalPrefix } from '../../store/rehearsals/rehearsals.ts';
import { findCostsOf } from '../../store/runs/costs.ts';
import { findListedMember } from '../../store/workspaces/members.ts';

/** One bound on a model call. */
interface Cap {
  left: MicroEur;
  /** What the reservations before this one may yet take of it. */
  ahead: MicroEur;
  /** Its message does not say to resume, since a rehearsal ends with it too. `describeWait` adds that for a run. */
  interruption: Interruption;
}

export const sumOf = (reservations: ReservationRecord[]): MicroEur =>
  reservations.reduce((sum, { amount }) => sum + amount, 0);

/** Costs are read after the ledger, so a reservation that has left it is in them. */
export async function capsOn(reservation: ReservationRecord, ledger: Ledger): Promise<Cap[]> {
  const place = ledger.holds.findIndex(({ id }) => id === reservation.id);
  const before = ledger.holds.slice(0, Math.max(place, 0));
  const need = phrase(
    `and the next model call may cost up to ${describeEuros(reservation.amount)}`,
    `und der nächste Modellaufruf kann bis zu ${describeEuros(reservation.amount, 'de')} kosten`,
  );
  const [limit, budgets, rehearsal] = await Promise.all([
    limitOn(reservation, ledger, before, need),
    budgetsOn(reservation, before, need),
    rehearsalOn(reservation, before, need),
  ]);
  return [...balanceOn(reservation, ledger, before, need), ...limit, ...budgets, ...rehearsal];
}

function balanceOn(
  { amount }: ReservationRecord,
  { balance }: Ledger,
  before: ReservationRecord[],
  need: Phrase,
): Cap[] {
  if (balance === null) return [];
  const message = phrase(
    `The workspace's balance is ${describeEuros(balance)}, ${en(need)}. Ask an admin for a top-up.`,
    `Das Guthaben des Arbeitsbereichs beträgt ${describeEuros(balance, 'de')}, ${de(need)}. Bitten Sie einen Admin, es aufzuladen.`,
  );
  const credit = { cap: 'balance', neededEur: toEuros(amount) } as const;
  return [{ left: balance, ahead: sumOf(before), interruption: { reason: 'no_credit', message, credit } }];
}

async function limitOn(
  { workspace, owner, day, amount }: ReservationRecord,
  { spent }: Ledger,
  before: ReservationRecord[],
  need: Phrase,
): Promise<Cap[]> {
  const limitEur = (await findListedMember(workspace, owner))?.monthlyLimitEur;
  if (limitEur === undefined) return [];
  const [limit, month] = [toMicro(limitEur), monthOf(day)];
  const used = spent[owner]?.[month] ?? 0;
  const message = phrase(
    `The run's owner has used ${describeEuros(used)} of their limit of ${describeEuros(limit)} for ${month}, ${en(need)}. Ask an admin to raise the limit, or wait for next month.`,
    `Vom Monatslimit von ${describeEuros(limit, 'de')} für ${month.split('-').reverse().join('/')} sind ${describeEuros(used, 'de')} verbraucht, ${de(need)}. Bitten Sie einen Admin, das Limit zu erhöhen, oder warten Sie den nächsten Monat ab.`,
  );
  const ahead = sumOf(before.filter((other) => other.owner === owner && monthOf(other.day) === month));
  const credit = { cap: 'monthly_limit', neededEur: toEuros(amount) } as const;
  return [{ left: limit - used, ahead, interruption: { reason: 'no_credit', message, credit } }];
}

async function rehearsalOn(
  { line: [id = ''] }: ReservationRecord,
  before: ReservationRecord[],
  need: Phrase,
): Promise<Cap[]> {
  if (!id.startsWith(`${rehearsalPrefix}_`)) return [];
  const [rehearsal, used] = await Promise.all([findRehearsal(id), sumChargesOf(id)]);
  const budget = rehearsal?.budgetMicroEur ?? 0;
  const message = phrase(
    `The rehearsal has used ${describeEuros(used)} of its budget of ${describeEuros(budget)}, ${en(need)}.`,
    `Die Probe hat ${describeEuros(used, 'de')} ihres Budgets von ${describeEuros(budget, 'de')} verbraucht, ${de(need)}.`,
  );
  const ahead = sumOf(before.filter((other) => other.line.includes(id)));
  return [{ left: budget - used, ahead, interruption: { reason: 'budget', message } }];
}

async function budgetsOn(
  { line, amount }: ReservationRecord,
  before: ReservationRecord[],
  need: Phrase,
): Promise<Cap[]> {
  const caps: Cap[] = [];
  for (const { _id: run, plan, costMicroEur: used, budgetMicroEur } of await findCostsOf(line)) {
    const { key, budgetEur } = (await loadPlan(plan)).workflow;
    if (budgetEur === undefined) continue;
    const budget = budgetMicroEur ?? toMicro(budgetEur);
    const raised = Math.max(budget + toMicro(budgetEur), used + amount);
    const message = phrase(
      `The run of "${key}" has used ${describeEuros(used)} of its budget of ${describeEuros(budget)}, ${en(need)}. Resuming raises the budget of this run to ${describeEuros(raised)}.`,
      `Der Lauf von „${key}“ hat ${describeEuros(used, 'de')} seines Budgets von ${describeEuros(budget, 'de')} verbraucht, ${de(need)}. Das Fortsetzen erhöht sein Budget auf ${describeEuros(raised, 'de')}.`,
    );
    caps.push({
      left: budget - used,
      ahead: sumOf(before.filter((other) => other.line.includes(run))),
      interruption: { reason: 'budget', message, budget: { run, afterResumeEur: toEuros(raised) } },
    });
  }
  return caps;
}
