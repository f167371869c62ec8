import {
  dropReservation,
  findExpiredReservations,
  type ReservationRecord,
} from '../../store/credit/ledgers.ts';
import { settleReservation } from '../credit/settlement.ts';
import type { Duty, Sweep } from '../duty.ts';

const expiredReservations: Sweep<ReservationRecord> = {
  name: 'Settling a reservation of credit',
  findDue: () => findExpiredReservations(),
  idOf: ({ id }) => id,
  work: (reservation) => (reservation.isSent ? settleReservation(reservation) : dropReservation(reservation)),
};

/** Settles the credit that a worker had reserved for a model call when it died. */
export const credit: Duty = { everyMs: 5000, sweeps: [expiredReservations] };
