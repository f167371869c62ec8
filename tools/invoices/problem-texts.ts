import type { Decimal } from 'decimal.js';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';

const money = (amount: Decimal): string => amount.toFixed(Math.max(2, amount.decimalPlaces()));
const withComma = (number: string): string => number.replace('.', ',');
const germanMoney = (amount: Decimal): string => withComma(money(amount));

/** A sentence about an amount that the invoice states, and that its other numbers do not come to. */
export type Mismatch = (computed: Decimal, stated: Decimal) => Phrase;

const differs =
  (what: Phrase, name: Phrase): Mismatch =>
  (computed, stated) =>
    phrase(
      `${en(what)} ${money(computed)}, but ${en(name)} is given as ${money(stated)}.`,
      `${de(what)} ${germanMoney(computed)}, aber als ${de(name)} ist ${germanMoney(stated)} angegeben.`,
    );

/** The sentences of an invoice's `problems`. The result has them in the workflow's language. */
export const say = {
  unknownType: (code?: string) =>
    phrase(
      `Its type code (${code ?? 'none'}) is not that of an invoice to be paid. Check what it is.`,
      `Der Typcode (${code ?? 'keiner'}) ist nicht der einer zu zahlenden Rechnung. Prüfen Sie, worum es sich handelt.`,
    ),
  selfBilled: phrase(
    'The buyer wrote it (self-billing). If you are the seller, its amounts are what you are owed.',
    'Der Käufer hat den Beleg ausgestellt (Gutschriftverfahren). Sind Sie der Verkäufer, nennt er, was Ihnen zusteht.',
  ),
  negativeCredit: phrase(
    'It is a credit note with negative amounts, which could also mean a charge. It was read as a credit.',
    'Die Gutschrift hat negative Beträge, was auch eine Belastung bedeuten kann. Sie wurde dennoch als Gutschrift gelesen.',
  ),
  creditToPay: (due: Decimal) =>
    phrase(
      `It is a credit note, and yet leaves ${money(due)} to pay.`,
      `Es ist eine Gutschrift, und doch bleiben ${germanMoney(due)} zu zahlen.`,
    ),
  corrects: (number?: string) =>
    phrase(
      `It corrects ${number ? `the invoice "${number}"` : 'an earlier invoice'}. Check what has been booked or paid for that one.`,
      `Der Beleg korrigiert ${number ? `die Rechnung „${number}“` : 'eine frühere Rechnung'}. Prüfen Sie, was dafür schon gebucht oder gezahlt ist.`,
    ),
  dueOverGross: (due: Decimal, gross: Decimal) =>
    phrase(
      `It asks for ${money(due)}, which is more than its gross amount of ${money(gross)}. Check what the rest is for.`,
      `Der Zahlbetrag ${germanMoney(due)} ist höher als der Bruttobetrag ${germanMoney(gross)}. Prüfen Sie, wofür der Rest ist.`,
    ),
  otherPayee: (payee: string) =>
    phrase(
      `The payee is "${payee}", and not the seller. Check that the seller wants this.`,
      `Zahlungsempfänger ist „${payee}“ und nicht der Verkäufer. Prüfen Sie, ob der Verkäufer das so will.`,
    ),
  wrongIban: (problem: Phrase) => phrase(`The account ${en(problem)}.`, `Die Kontoangabe ${de(problem)}.`),
  paidOtherwise: (code: string) =>
    phrase(
      `Its means of payment (code ${code}) is cash, a card, a payment service or a set-off. Check that it is not paid already.`,
      `Die Zahlungsart (Code ${code}) ist Bargeld, Karte, Zahlungsdienst oder Verrechnung. Prüfen Sie, ob schon gezahlt ist.`,
    ),
  debitInDoubt: phrase(
    'It names both a direct debit and another way to pay. Check whether the seller collects it.',
    'Der Beleg nennt eine Lastschrift und eine andere Zahlungsart. Prüfen Sie, ob der Verkäufer den Betrag einzieht.',
  ),
  noSeller: phrase('It names no seller.', 'Der Verkäufer fehlt.'),
  noIssueDate: phrase('It names no issue date.', 'Das Rechnungsdatum fehlt.'),
  noCurrency: phrase('It names no currency.', 'Die Währung fehlt.'),
  wrongIssueDate: (date: string) =>
    phrase(`Its issue date "${date}" is not a date.`, `Das Rechnungsdatum „${date}“ ist kein Datum.`),
  wrongDueDate: (date: string) =>
    phrase(`Its due date "${date}" is not a date.`, `Die Fälligkeit „${date}“ ist kein Datum.`),
  otherCurrency: (currency: string, other: string) =>
    phrase(
      `Its currency is ${currency}, but a total is given in ${other}.`,
      `Die Währung ist ${currency}, aber eine Summe ist in ${other} angegeben.`,
    ),

  lines: differs(
    phrase('The lines add up to', 'Die Positionen ergeben'),
    phrase('their total', 'ihre Summe'),
  ),
  allowances: differs(
    phrase('The allowances add up to', 'Die Nachlässe ergeben'),
    phrase('their total', 'ihre Summe'),
  ),
  charges: differs(
    phrase('The charges add up to', 'Die Zuschläge ergeben'),
    phrase('their total', 'ihre Summe'),
  ),
  net: differs(
    phrase('Lines, allowances and charges come to', 'Positionen, Nachlässe und Zuschläge ergeben'),
    phrase('the net amount', 'Nettobetrag'),
  ),
  taxes: differs(phrase('The taxes add up to', 'Die Steuern ergeben'), phrase('their total', 'ihre Summe')),
  gross: differs(
    phrase('Net amount and tax come to', 'Nettobetrag und Steuer ergeben'),
    phrase('the gross amount', 'Bruttobetrag'),
  ),
  due: differs(
    phrase(
      'Gross amount, prepayment and rounding come to',
      'Bruttobetrag, Vorauszahlung und Rundung ergeben',
    ),
    phrase('the amount due', 'Zahlbetrag'),
  ),
  tax: (rate: string, net: Decimal) =>
    differs(
      phrase(`${rate} % of ${money(net)} is`, `${withComma(rate)} % von ${germanMoney(net)} sind`),
      phrase('that tax', 'Steuer'),
    ),
  taxed: differs(
    phrase('The taxed amounts add up to', 'Die Bemessungsgrundlagen ergeben'),
    phrase('the net amount', 'Nettobetrag'),
  ),
  taxedAt: (rate: string) =>
    differs(
      phrase(`The lines at ${rate} % come to`, `Die Positionen zu ${withComma(rate)} % ergeben`),
      phrase('the amount taxed at that rate', 'Bemessungsgrundlage'),
    ),
  line: (position: number) =>
    differs(
      phrase(
        `Quantity and price of line ${position} come to`,
        `Menge und Preis der Position ${position} ergeben`,
      ),
      phrase('its amount', 'ihr Betrag'),
    ),
  more: (count: number) => phrase(`There are ${count} more problems.`, `Es gibt ${count} weitere Probleme.`),

  theNumber: (number: string) => phrase(`the number "${number}"`, `die Nummer „${number}“`),
  theGross: (amount: Decimal) =>
    phrase(`the gross amount ${money(amount)}`, `den Bruttobetrag ${germanMoney(amount)}`),
  theDue: (amount: Decimal) =>
    phrase(`the amount due ${money(amount)}`, `den Zahlbetrag ${germanMoney(amount)}`),
  theIban: (iban: string) => phrase(`the IBAN ${iban}`, `die IBAN ${iban}`),
  notOnPages: (value: Phrase, isScan: boolean) =>
    phrase(
      `The XML gives ${en(value)}, but the pages do not show it${isScan ? ', as far as OCR could read them' : ''}.`,
      `Das XML nennt ${de(value)}, aber auf den Seiten steht das nicht${isScan ? ', soweit die Texterkennung sie lesen konnte' : ''}.`,
    ),
  notCompared: (fault: Phrase) =>
    phrase(
      `The pages were not compared with the XML, since the PDF ${en(fault)}`,
      `Die Seiten wurden nicht mit dem XML verglichen, denn das PDF ${de(fault)}`,
    ),
  furtherInvoice: (number: string) =>
    phrase(
      `The PDF embeds a further invoice, "${number}", whose values differ.`,
      `Das PDF enthält eine weitere Rechnung, „${number}“, mit anderen Werten.`,
    ),
  damagedInvoice: (name: string) =>
    phrase(
      `The PDF embeds a further invoice, "${name}", which cannot be read.`,
      `Das PDF enthält eine weitere Rechnung, „${name}“, die nicht lesbar ist.`,
    ),
};
