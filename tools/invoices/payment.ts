import type { Phrase } from '../../schemas/phrase.ts';
import type { StatedInvoice } from './stated.ts';
import type { Totals } from './sums.ts';
import { say } from './problem-texts.ts';

// The codes are those of UNTDID 4461.
const directDebitCodes = ['49', '59'];
/** Cash, bank card, credit card, debit card, online payment service, and clearing between partners. */
const settledCodes = ['10', '48', '54', '55', '68', '97'];

export const isDirectDebit = ({ paymentCodes }: StatedInvoice): boolean =>
  paymentCodes.some((code) => directDebitCodes.includes(code));

/** What could make a transfer of the amount due too much, a second payment, or one to the wrong party. */
export function* checkPayment(stated: StatedInvoice, { gross, due }: Totals): Iterable<Phrase> {
  const { payee, seller, paymentCodes, mandate } = stated;
  if (payee && ![seller.name, seller.tradingName].map(lettersOf).includes(lettersOf(payee)))
    yield say.otherPayee(payee);
  if (due.lte(0)) return;
  // Sums also add up with a negative prepayment, or with a "rounding" of any size.
  if (due.minus(gross).gte(1)) yield say.dueOverGross(due, gross);
  const settled = paymentCodes.find((code) => settledCodes.includes(code));
  if (settled) yield say.paidOtherwise(settled);
  const isInDoubt = isDirectDebit(stated)
    ? paymentCodes.some((code) => !directDebitCodes.includes(code))
    : mandate !== undefined;
  if (isInDoubt) yield say.debitInDoubt;
}

const lettersOf = (name = '') => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
