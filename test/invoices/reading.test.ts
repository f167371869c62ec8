import { describe, expect, test } from '@jest/globals';
import { languageOfLocale } from '../../schemas/phrase.ts';
import { parseInvoice } from '../../tools/invoices/parse.ts';
import { readInvoice, readOptionalInvoice } from '../../tools/invoices/read.ts';
import { makePdf, write } from '../files/make-pdf.ts';
import { cii, creditNote, ubl, zugferd1 } from './samples.ts';

const iban = 'DE89370400440532013000';
const expected = {
  number: 'RE-2027-0043',
  type: 'invoice',
  issueDate: '2027-03-15',
  dueDate: '2027-04-14',
  currency: 'EUR',
  seller: { name: 'Example Office Supplies GmbH', vatId: 'DE000000000', iban },
  buyer: { name: 'Example Trading GmbH', vatId: null },
  orderNumber: 'PO-881',
  net: 1057.56,
  tax: 200.94,
  gross: 1258.5,
  due: 1258.5,
  directDebit: false,
  paymentReference: null,
  taxes: [{ rate: 19, net: 1057.56, tax: 200.94 }],
  lines: [
    { name: 'Office chair, ergonomic', quantity: 2, unit: 'C62', price: 349, net: 698, taxRate: 19 },
    { name: 'Toner cartridge, black', quantity: 4, unit: 'C62', price: 89.89, net: 359.56, taxRate: 19 },
  ],
  problems: [],
};

/** The UBL invoice with other values in the first elements of these names. */
const having = (values: Record<string, string>, xml = ubl) =>
  Object.entries(values).reduce(
    (changed, [name, value]) => changed.replace(new RegExp(`(<cbc:${name}\\b[^>]*>)[^<]*`), `$1${value}`),
    xml,
  );
const before = (element: string, added: string, xml = ubl) =>
  xml.replace(`<${element}`, `${added}<${element}`);
const amount = (name: string, value: string) => `<cbc:${name}>${value}</cbc:${name}>`;
const payee = (name: string) =>
  before(
    'cac:PaymentMeans',
    `<cac:PayeeParty><cac:PartyName><cbc:Name>${name}</cbc:Name></cac:PartyName></cac:PayeeParty>`,
  );
const allowance = `<cac:AllowanceCharge>${amount('ChargeIndicator', 'false')}${amount('Amount', '10')}</cac:AllowanceCharge>`;
const problemsOf = (xml: string) => parseInvoice(xml)?.problems;

test.each([
  ['UBL', Buffer.from(ubl)],
  ['UBL with other prefixes, in UTF-16', Buffer.from(`\ufeff${ubl.replaceAll('cbc', 'b')}`, 'utf16le')],
  ['UBL in Latin-1', Buffer.from(ubl.replace('UTF-8', 'ISO-8859-1'), 'latin1')],
  [
    'a Peppol envelope',
    Buffer.from(
      `<StandardBusinessDocument><StandardBusinessDocumentHeader/>${ubl.replace(/<\?.*/, '')}</StandardBusinessDocument>`,
    ),
  ],
  ['CII', Buffer.from(cii)],
  ['ZUGFeRD 1', Buffer.from(zugferd1)],
])('%s gives the one shape', async (_name, bytes) => {
  expect(await readInvoice(bytes)).toEqual(expected);
});

describe('what is not to be paid', () => {
  test.each([
    ['a UBL credit note', creditNote],
    ['a UBL invoice with the code of a credit note', having({ InvoiceTypeCode: '381' })],
    ['a credit note in CII', cii.replace('>380<', '>381<')],
  ])('%s has negative amounts', (_name, xml) => {
    expect(parseInvoice(xml)).toMatchObject({
      type: 'credit_note',
      net: -1057.56,
      tax: -200.94,
      gross: -1258.5,
      due: -1258.5,
      taxes: [{ rate: 19, net: -1057.56, tax: -200.94 }],
      lines: [{ quantity: -2, price: 349, net: -698 }, { net: -359.56 }],
      problems: [],
    });
  });

  test('negative amounts stay negative, whatever the type', () => {
    const negated = (xml: string) => xml.replace(/(?<!Price)(Amount|Quantity) [^>]*>/g, '$&-');
    expect(parseInvoice(negated(ubl))).toMatchObject({ type: 'credit_note', due: -1258.5, problems: [] });
    expect(parseInvoice(negated(creditNote))).toMatchObject({
      due: -1258.5,
      problems: [expect.stringContaining('credit note with negative amounts')],
    });
  });

  test.each([
    ['384', 'correction', 'It corrects an earlier invoice'],
    ['389', 'self_billed', 'The buyer wrote it'],
    ['261', 'credit_note', 'The buyer wrote it'],
    ['325', 'other', 'not that of an invoice to be paid'],
  ])('the type code %s is a problem', (InvoiceTypeCode, type, problem) => {
    expect(parseInvoice(having({ InvoiceTypeCode }))).toMatchObject({
      type,
      problems: [expect.stringContaining(problem)],
    });
  });

  test('a direct debit is marked', () => {
    expect(parseInvoice(having({ PaymentMeansCode: '59' }))).toMatchObject({
      directDebit: true,
      problems: [],
    });
  });
});

test.each([
  [having({ PayableAmount: '1258.51' }), 'come to 1258.50, but the amount due is given as 1258.51'],
  [having({ TaxInclusiveAmount: '1300', PayableAmount: '1300' }), 'the gross amount is given as 1300.00'],
  [
    having({ LineExtensionAmount: '1000' }),
    'The lines add up to 1057.56, but their total is given as 1000.00',
  ],
  [having({ TaxAmount: '200.95' }), 'The taxes add up to 200.94'],
  [having({ Percent: '7' }), '7 % of 1057.56 is 74.03'],
  [having({ Percent: '7' }), 'The lines at 19 % come to 1057.56'],
  [having({ InvoicedQuantity: '1' }), 'Quantity and price of line 1 come to 349.00'],
  [before('cac:TaxTotal', allowance), 'Lines, allowances and charges come to 1047.56'],
  [before('cbc:PayableAmount', amount('PrepaidAmount', '100')), 'come to 1158.50'],
  [
    before('cbc:PayableAmount', amount('PrepaidAmount', '-100'), having({ PayableAmount: '1358.50' })),
    'It asks for 1358.50, which is more than its gross amount of 1258.50',
  ],
  [having({ PaymentMeansCode: '54' }), 'Check that it is not paid already'],
  [
    before('cac:TaxTotal', `<cac:PaymentMeans>${amount('PaymentMeansCode', '59')}</cac:PaymentMeans>`),
    'both a direct debit',
  ],
  [
    before('/cac:PaymentMeans', `<cac:PaymentMandate>${amount('ID', 'M-1')}</cac:PaymentMandate>`),
    'both a direct debit',
  ],
  [
    before('ram:DueDateDateTime', '<ram:DirectDebitMandateID>M-1</ram:DirectDebitMandateID>', cii),
    'both a direct debit',
  ],
  [payee('Factoring AG'), 'The payee is "Factoring AG"'],
  [having({ DueDate: '2027-02-30' }), 'Its due date "2027-02-30" is not a date'],
  [
    ubl.replace('PayableAmount currencyID="EUR"', 'PayableAmount currencyID="USD"'),
    'a total is given in USD',
  ],
])('problem %# is reported', (xml, problem) => {
  expect(problemsOf(xml)).toContainEqual(expect.stringContaining(problem));
});

test('a German workflow gets its problems in German', () => {
  expect(parseInvoice(having({ PayableAmount: '1258.51' }), languageOfLocale('de-AT'))?.problems).toEqual([
    'Bruttobetrag, Vorauszahlung und Rundung ergeben 1258,50, aber als Zahlbetrag ist 1258,51 angegeben.',
  ]);
});

test.each([
  ['UBL', before('cac:PayeeFinancialAccount', amount('PaymentID', 'RF18 5390'))],
  ['CII', before('ram:InvoiceCurrencyCode', '<ram:PaymentReference>RF18 5390</ram:PaymentReference>', cii)],
])('%s gives the reference for the transfer', (_name, xml) => {
  expect(parseInvoice(xml)?.paymentReference).toBe('RF18 5390');
});

test('a wrong IBAN is a problem, and is not given', () => {
  expect(parseInvoice(ubl.replace(iban, iban.replace('89', '98')))).toMatchObject({
    seller: { iban: null },
    problems: [expect.stringContaining('check sum is wrong')],
  });
});

test.each([
  [
    'a prepayment and rounding, which doubles would get wrong',
    before(
      'cbc:PayableAmount',
      amount('PrepaidAmount', '1258.40') + amount('PayableRoundingAmount', '0.20'),
      having({ PayableAmount: '0.30' }),
    ),
  ],
  [
    'a price per hundred',
    before('/cac:Price', amount('BaseQuantity', '100'), having({ PriceAmount: '34900' })),
  ],
  ['a price that was rounded', having({ InvoicedQuantity: '300', PriceAmount: '2.33' })],
  ['the seller as the payee', payee('EXAMPLE Office-Supplies GmbH')],
  ['a national account number', having({ PaymentMeansCode: '30' }).replace(iban, '5402-9681')],
])('%s is no problem', (_name, xml) => {
  expect(problemsOf(xml)).toEqual([]);
});

test.each([
  ['Invoice 17', 'is no electronic invoice: it is neither XML nor a PDF'],
  ['<Invoice xmlns="urn:example"/>', 'is no electronic invoice: its XML is not'],
  ['<!doctype html><p>Invoice 17<br>', 'is no electronic invoice'],
  [ubl.slice(0, -30), 'is not well-formed XML'],
  [having({ PayableAmount: '1.258,50' }), '"1.258,50" as its PayableAmount'],
  [having({ TaxInclusiveAmount: '' }), 'without its gross amount'],
  [
    `<!DOCTYPE Invoice [<!ENTITY n "17">]>${having({ ID: '&n;' }).replace(/<\?.*/, '')}`,
    'is not well-formed XML',
  ],
])('bad file %# is refused with its cause', async (text, cause) => {
  await expect(readInvoice(Buffer.from(text))).rejects.toThrow(cause);
});

test('an optional invoice is null for any other file, and is still refused if it is damaged', async () => {
  const pdf = (embedded: Record<string, string>) => makePdf({ content: '', embedded });
  expect(await readOptionalInvoice(Buffer.from(ubl))).toEqual(expected);
  for (const other of [Buffer.from('Invoice 17'), Buffer.from('<Order/>'), await pdf({})])
    expect(await readOptionalInvoice(other)).toBeNull();
  for (const damaged of [Buffer.from(ubl.slice(0, -30)), await pdf({ 'factur-x.xml': '<broken' })])
    await expect(readOptionalInvoice(damaged)).rejects.toThrow('is not well-formed');
});

describe('a PDF', () => {
  const shown = ['Invoice RE-2027-0043', 'Total 1.258,50 EUR', 'IBAN DE89 3704 0044 0532 0130 00'];
  const invisible = '3 Tr';
  async function read(
    lines: string[],
    embedded: Record<string, string> = { 'factur-x.xml': cii },
    hidden = '',
  ) {
    const content = lines.map((text, index) => write(60, 700 - 20 * index, text)).join('');
    return readInvoice(await makePdf({ content: content + write(60, 100, hidden, invisible), embedded }));
  }

  test('gives its embedded invoice, also beside other XML', async () => {
    expect(await read(shown, { 'a.xml': '<broken', 'invoice.xml': cii })).toEqual(expected);
    expect((await read(shown.slice(0, 2))).problems).toEqual([]);
  });

  test.each([
    [0, 'Invoice RE-2027-0034', 'the number "RE-2027-0043"'],
    [1, 'Total 258,50 EUR', 'the gross amount 1258.50'],
    [2, 'IBAN DE02 1203 0000 0000 2020 51', `the IBAN ${iban}`],
  ])(
    'whose line %d differs from the XML has a problem, even with the right value hidden',
    async (index, text, value) => {
      const { problems } = await read(shown.with(index, text), undefined, shown[index]);
      expect(problems).toEqual([`The XML gives ${value}, but the pages do not show it.`]);
    },
  );

  test('with two invoices gives the one under the standard name, and a problem', async () => {
    const { number, problems } = await read(shown, {
      'a.xml': cii.replace('RE-2027-0043', 'RE-2'),
      'factur-x.xml': cii,
    });
    expect([number, problems]).toEqual([
      'RE-2027-0043',
      [expect.stringContaining('a further invoice, "RE-2"')],
    ]);
  });

  test('without an invoice, or with a broken one, is refused', async () => {
    await expect(read(shown, {})).rejects.toThrow('it is a PDF without an embedded invoice');
    await expect(read(shown, { 'factur-x.xml': '<broken' })).rejects.toThrow(
      'embeds "factur-x.xml", which is not well-formed',
    );
    await expect(read(shown, { 'factur-x.xml': '<Invoice/>' })).rejects.toThrow(
      'which is not an invoice in UBL',
    );
    await expect(read(shown, { 'RE-43.xml': cii.slice(0, -30) })).rejects.toThrow('embeds "RE-43.xml"');
  });

  test('with a second invoice that is broken has a problem', async () => {
    const { problems } = await read(shown, { 'a.xml': cii.slice(0, -30), 'factur-x.xml': cii });
    expect(problems).toEqual(['The PDF embeds a further invoice, "a.xml", which cannot be read.']);
  });
});
