import type { MicroEur } from '../../schemas/credit/euros.ts';
import { recordCharge, sumChargesOf, type Cost } from '../../store/credit/charges.ts';
import { closeHold, type Hold } from '../../store/credit/ledgers.ts';
import { noteCost } from '../../store/runs/costs.ts';

/**
 * Safe to do twice, and to finish after a crash. The hold goes last, so that at every instant the money
 * is counted as held, as spent, or as both.
 * @param heard What the call cost. By default all that was reserved, since the provider may bill that much.
 */
export async function settleHold(hold: Hold, heard?: Cost): Promise<MicroEur> {
  const { id, amount, isSent, expiresAt, ...purpose } = hold;
  const estimate = { cost: amount, inputTokens: 0, outputTokens: 0, isEstimate: true };
  const { cost } = await recordCharge({ _id: id, ...purpose, ...(heard ?? estimate) });
  await Promise.all(hold.line.map(async (run) => noteCost(run, await sumChargesOf(run))));
  await closeHold(hold, cost);
  return cost;
}
