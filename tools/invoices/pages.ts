import { finderIn } from '../../compiler/evidence/find.ts';
import { textByColumns, textByLines } from '../../compiler/evidence/page-text.ts';
import type { Invoice } from '../../schemas/invoices.ts';
import type { Phrase } from '../../schemas/phrase.ts';
import { unpackLines, type Layout } from '../files/reading/pages/layout.ts';
import { Exact } from './stated.ts';
import { say } from './problem-texts.ts';

/** Also one that is wrong or masked. A VAT id is too short to match. */
const anyIban = /\bIBAN\b|\b[A-Z]{2} ?\d\d(?: ?[A-Z\d]{4})(?: ?\d){8}/;

/** A person checks the pages, and the workflow books the XML. So the two must agree in what decides a payment. */
export function compareWithPages({ number, gross, due, seller }: Invoice, layout: Layout): Phrase[] {
  const pages = unpackLines(layout);
  const { text } = textByLines(pages);
  const [inLines, inColumns] = [finderIn(text), finderIn(textByColumns(pages).text)];
  const showsText = (type: 'text' | 'iban', value: string) =>
    [inLines, inColumns].some((find) => find(type, value).length > 0);
  // Pages show a credit with or without its sign.
  const showsAmount = (amount: number) =>
    [amount, -amount].some((each) => inLines('number', each).length > 0);

  const absent: Phrase[] = [];
  if (!showsText('text', number)) absent.push(say.theNumber(number));
  if (!showsAmount(gross)) absent.push(say.theGross(new Exact(gross)));
  if (due !== gross && due !== 0 && !showsAmount(due)) absent.push(say.theDue(new Exact(due)));
  // Pages that name no account at all do not contradict the XML.
  if (seller.iban && anyIban.test(text) && !showsText('iban', seller.iban))
    absent.push(say.theIban(seller.iban));

  const isScan = layout.pages.some(({ isRecognized }) => isRecognized);
  return absent.map((value) => say.notOnPages(value, isScan));
}
