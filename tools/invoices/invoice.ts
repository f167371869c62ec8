import type { Decimal } from 'decimal.js';
import { DateTime } from 'luxon';
import { readIban } from '../../compiler/values/iban.ts';
import type { Invoice, InvoiceType } from '../../schemas/invoices.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, inLanguage, phrase, type Phrase, type Language } from '../../schemas/phrase.ts';
import { Unreadable } from '../files/reading/reading.ts';
import { checkPayment, isDirectDebit } from './payment.ts';
import { sumOf, type StatedInvoice } from './stated.ts';
import { checkSums, unitPriceOf, type Totals } from './sums.ts';
import { say } from './problem-texts.ts';

/** The codes of UNTDID 1001 that EN 16931 and ZUGFeRD allow, without the data sheet and the pro forma invoice. */
// prettier-ignore
const typeCodes: [InvoiceType, number[]][] = [
  ['credit_note', [81, 83, 261, 262, 296, 308, 381, 396, 420, 457, 458, 502, 503, 532]],
  ['correction', [384, 471, 472, 473]],
  ['self_billed', [389, 500, 501, 527]],
  ['invoice', [71, 80, 82, 84, 102, 202, 203, 204, 211, 218, 219, 295, 326, 331, 380, 382, 383, 385, 386, 387, 388,
    390, 393, 394, 395, 456, 553, 575, 623, 633, 751, 780, 817, 870, 875, 876, 877, 935]],
];

/** Also those of the credit notes and corrections that a buyer writes. */
const selfBilledCodes = [261, 389, 471, 473, 500, 501, 502, 527];

/** Brings an invoice into the one shape, and checks it. */
export function toInvoice(stated: StatedInvoice, language: Language): Invoice {
  const { seller, buyer } = stated;
  const number = stated.number ?? lacking(phrase('number', 'Rechnungsnummer'));
  const totals = totalsOf(stated);
  const declared = declaredTypeOf(stated);
  // A credit note is written with positive amounts. Some programs write negative ones, and mean the same.
  const isReversed = declared === 'credit_note' && totals.gross.gte(0);
  // Adding 0 turns -0 into 0.
  const signed = (amount: Decimal) => (isReversed ? amount.negated() : amount).toNumber() + 0;
  const accounts = stated.ibans.map((written) => readIban(written));

  const problems = [
    ...checkType(stated, declared, totals),
    ...(declared === 'credit_note' ? [] : checkPayment(stated, totals)),
    ...accounts.flatMap((each) => ('problem' in each ? say.wrongIban(each.problem) : [])),
    ...checkHeader(stated),
    ...checkSums(stated, totals),
  ];
  return {
    number,
    type: declared === 'invoice' && totals.gross.lt(0) ? 'credit_note' : declared,
    issueDate: dateOf(stated.issueDate),
    dueDate: dateOf(stated.dueDate),
    currency: stated.currency ?? null,
    seller: {
      name: seller.name ?? null,
      vatId: seller.vatId ?? null,
      iban: accounts.find((account) => 'value' in account)?.value ?? null,
    },
    buyer: { name: buyer.name ?? null, vatId: buyer.vatId ?? null },
    orderNumber: stated.orderNumber ?? null,
    net: signed(totals.net),
    tax: signed(totals.tax),
    gross: signed(totals.gross),
    due: signed(totals.due),
    directDebit: isDirectDebit(stated),
    paymentReference: stated.paymentReference ?? null,
    taxes: stated.taxes.map(({ rate, net, tax }) => ({
      rate: rate?.toNumber() ?? null,
      net: net ? signed(net) : null,
      tax: tax ? signed(tax) : 0,
    })),
    lines: stated.lines.map((line) => ({
      name: line.name ?? null,
      quantity: line.quantity ? signed(line.quantity) : null,
      unit: line.unit ?? null,
      price: line.price ? unitPriceOf(line.price, line).toNumber() : null,
      net: line.net ? signed(line.net) : null,
      taxRate: line.taxRate?.toNumber() ?? null,
    })),
    problems: shortened(problems).map((problem) => inLanguage(problem, language)),
  };
}

function lacking(what: Phrase): never {
  throw new Unreadable(
    phrase(
      `is an electronic invoice without its ${en(what)}. Ask the sender for a valid invoice.`,
      `ist eine E-Rechnung ohne ${de(what)}. Bitten Sie den Absender um eine gültige Rechnung.`,
    ),
  );
}

function totalsOf({ totals, taxes }: StatedInvoice): Totals {
  const gross = totals.gross ?? lacking(phrase('gross amount', 'Bruttobetrag'));
  return {
    ...totals,
    gross,
    net: totals.net ?? lacking(phrase('net amount', 'Nettobetrag')),
    tax: totals.tax ?? sumOf(taxes.map(({ tax }) => tax)),
    due: totals.due ?? sumOf([gross, totals.prepaid?.negated(), totals.rounding]),
  };
}

function declaredTypeOf({ isCreditNote, typeCode }: StatedInvoice): InvoiceType {
  if (isCreditNote) return 'credit_note';
  return typeCodes.find(([, codes]) => codes.includes(Number(typeCode)))?.[0] ?? 'other';
}

/** Whatever is no plain invoice, and could still pass for something to pay. */
function* checkType(stated: StatedInvoice, type: InvoiceType, { gross, due }: Totals): Iterable<Phrase> {
  if (type === 'other') yield say.unknownType(stated.typeCode);
  if (selfBilledCodes.includes(Number(stated.typeCode))) yield say.selfBilled;
  if (type === 'credit_note' && gross.lt(0)) yield say.negativeCredit;
  else if (type === 'credit_note' && due.lt(0)) yield say.creditToPay(due.negated());
  if (type === 'correction' && due.gt(0)) yield say.corrects(stated.precedingNumber);
}

function* checkHeader(stated: StatedInvoice): Iterable<Phrase> {
  const { issueDate, dueDate, currency, currenciesOfTotals, seller } = stated;
  if (!seller.name) yield say.noSeller;
  if (!issueDate) yield say.noIssueDate;
  else if (!dateOf(issueDate)) yield say.wrongIssueDate(issueDate);
  if (dueDate && !dateOf(dueDate)) yield say.wrongDueDate(dueDate);
  const other = currenciesOfTotals.find((code) => code !== currency);
  if (!currency) yield say.noCurrency;
  else if (other) yield say.otherCurrency(currency, other);
}

/** UBL writes 2027-04-03, at times with a zone, and CII writes 20270403. */
function dateOf(written: string | undefined): string | null {
  const [, year, month, day] = /^(\d{4})-?(\d\d)-?(\d\d)(?:$|[TZ+-])/.exec(written ?? '') ?? [];
  return DateTime.fromISO(`${year}-${month}-${day}`, { zone: 'utc' }).toISODate();
}

function shortened(problems: Phrase[]): Phrase[] {
  const more = problems.length - limits.problemsPerInvoice;
  return more > 0 ? [...problems.slice(0, limits.problemsPerInvoice), say.more(more)] : problems;
}
