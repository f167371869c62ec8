import type { MicroEur } from '../../schemas/credit/euros.ts';
import { recordCharge, sumChargesOf, type Cost } from '../../store/credit/charges.ts';
import { closeReservation, type ReservationRecord } from '../../store/credit/ledgers.ts';
import { noteCost } from '../../store/runs/costs.ts';

/**
 * Safe to do twice, and to finish after a crash. The reservation goes last, so that at every instant the money
 * is counted as reserved, as spent, or as both.
 * @param heard What the call cost. By default all that was reserved, since the provider may bill that much.
 */
export async function settleReservation(reservation: ReservationRecord, heard?: Cost): Promise<MicroEur> {
  const { id, amount, isSent, expiresAt, ...purpose } = reservation;
  const estimate = { cost: amount, inputTokens: 0, outputTokens: 0, isEstimate: true };
  const { cost } = await recordCharge({ _id: id, ...purpose, ...(heard ?? estimate) });
  await Promise.all(reservation.line.map(async (run) => noteCost(run, await sumChargesOf(run))));
  await closeReservation(reservation, cost);
  return cost;
}
