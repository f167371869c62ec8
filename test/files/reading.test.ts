import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
// The compiled files, because reading starts a process that cannot load TypeScript.
import { runInChildProcess } from '../../dist/tools/files/reading/child-process.js';
import { readDocument } from '../../dist/tools/files/reading/read.js';
import { mediaTypeOf } from '../../tools/files/reading/media-type.ts';

const fixture = (name: string) => readFileSync(new URL(`../fixtures/files/${name}`, import.meta.url));

function read(name: string, content: string | Uint8Array = fixture(name)) {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  return readDocument({ name, type: mediaTypeOf({ name }), bytes });
}

function edited(name: string, part: string, edit: (xml: string) => string): Uint8Array {
  const parts = unzipSync(fixture(name));
  return zipSync({ ...parts, [part]: strToU8(edit(strFromU8(parts[part]!))) }, { level: 1 });
}

const text = (...lines: string[]) => ({ kind: 'text', text: lines.join('\n') });
const textWith = (part: string) => ({ kind: 'text', text: expect.stringContaining(part) });
const refusal = (part: string) => ({
  kind: 'unreadable',
  reason: { en: expect.stringContaining(part), de: expect.any(String) },
});
const latin1 = (content: string) => Buffer.from(content, 'latin1');

describe('CSV', () => {
  test('a BOM, semicolons, a note of two lines and a decimal comma give one row of three cells', async () => {
    expect(await read('notes.csv')).toEqual({
      ...text('["Name","Notiz","Betrag"]', '["Büro","Erste Zeile\\nzweite Zeile","12,50"]'),
      tables: [
        {
          rows: [
            ['Name', 'Notiz', 'Betrag'],
            ['Büro', 'Erste Zeile\nzweite Zeile', '12,50'],
          ],
        },
      ],
    });
  });

  test.each([
    ['commas', 'BMW,Betrag\nBüro,"12,50"\n'],
    ['tabs in UTF-16', Buffer.from('\uFEFFBMW\tBetrag\r\nBüro\t12,50\r\n', 'utf16le')],
    ['a stated separator', 'sep=;\nBMW;Betrag\nBüro;12,50'],
    ['padding and empty margins', ';;;\n;BMW; Betrag;\n\n;Büro ; 12,50;\n'],
  ])('a table saved with %s gives the same cells', async (_, content) => {
    expect(await read('a.csv', content)).toMatchObject(text('["BMW","Betrag"]', '["Büro","12,50"]'));
  });

  test.each([
    ['decimal commas in a single column', 'Betrag\n12,50\n13,10\n', '"sep=;"'],
    ['a title and more commas than columns', 'Liste\nA;B;C;D;E\nx;y;z;1,5;2,5\nx;y;z;1,5;2,5', '"sep=;"'],
    ['an unclosed quote', 'A;B\n1;2\n3;"vier\n5;6', 'in line 3'],
    ['a space before a quote', 'A, B\n1, "Lager, Nord"', 'space before the quoted cell "Lager'],
    ['a legacy encoding', latin1('Name;Ort\nBüro;Köln'), 'CSV UTF-8'],
  ])('a table with %s is refused, not misread', async (_, content, reason) => {
    expect(await read('a.csv', content)).toEqual(refusal(reason));
  });
});

describe('Office files', () => {
  test('a workbook gives all sheets, ISO dates, formula results and exact numbers', async () => {
    expect(await read('invoice.xlsx')).toMatchObject({
      ...text(
        '[Sheet "Invoice"]',
        '["Number","Date","Net","VAT","Gross"]',
        '["RE-2027-0042","2027-03-15","1200.42 €","228.08 €","1428.50 €"]',
        '',
        '[Sheet "Delivery"]',
        '["Parcel","Postcode","Delivered","Opens","Signed"]',
        '["340434161094015","01067","2027-03-12T14:10:00","08:20","true"]',
      ),
      tables: [{ name: 'Invoice' }, { name: 'Delivery' }],
    });
  });

  test('a broken formula shows its error, and a long number all its digits', async () => {
    const workbook = edited('invoice.xlsx', 'xl/worksheets/sheet1.xml', (xml) =>
      xml
        .replace('<v>228.08</v>', '<v>12345678901234567891</v>')
        .replace(/<c r="E2".*?<\/c>/, '<c r="E2" t="e"><f>1/0</f><v>#DIV/0!</v></c>'),
    );
    expect(await read('a.xlsx', workbook)).toMatchObject(textWith('"12345678901234567891","#DIV/0!"]'));
  });

  test('a Word document keeps its table cells, header and footer', async () => {
    expect(await read('invoice.docx')).toEqual(
      text(
        '[Page header]',
        'Example Office Supplies GmbH',
        '',
        '# Invoice RE-2027-0042',
        '',
        '| Item | Note | Amount |',
        '| Office supplies | Chairs ¶ and toner | 1.200,42 € |',
        '| VAT 19 % | | 228,08 € |',
        '| Total due | | 1.428,50 € |',
        '',
        'Please pay by 14 April 2027.',
        '',
        '[Page footer]',
        'VAT ID DE000000000',
      ),
    );
  });
});

describe('markup', () => {
  test('an XML invoice keeps its values and drops embedded files', async () => {
    const reading = await read('invoice.xml');
    expect(reading).toEqual(textWith('<cbc:PayableAmount currencyID="EUR">1428.50<'));
    expect(reading).toEqual(textWith('filename="delivery.csv">[embedded file left out]<'));
  });

  test('XML is read in the encoding it declares', async () => {
    const xml = latin1('<?xml version="1.0" encoding="windows-1252"?><a>Büro 5 \x80</a>');
    expect(await read('a.xml', xml)).toEqual(textWith('<a>Büro 5 €</a>'));
  });

  test('a web page gives what a reader sees', async () => {
    const page = latin1(
      '<meta charset="iso-8859-1"><title>T</title><style>p{}</style><script>x()</script><h1>Größe</h1><p>5 &euro;',
    );
    expect(await read('a.html', page)).toEqual(text('Größe', '', '5 €'));
  });
});

describe('mail', () => {
  test('a mail gives its headers, body and attachments', async () => {
    const reading = await read('invoice.eml');
    expect(reading).toMatchObject(
      textWith(
        [
          'From: Example Office Supplies GmbH <billing@example.com>',
          'To: accounts@example.com',
          'Date: Mon, 15 Mar 2027 09:30:00 +0100',
          'Subject: Rechnung RE-2027-0042 über 1.428,50 €',
          '',
          'Guten Tag,',
          '',
          'anbei die Rechnung für März.',
          '',
          '[Attachment "Rechnung März.pdf"]',
        ].join('\n'),
      ),
    );
    expect(reading).toHaveProperty('text', expect.stringMatching(/Total due +1\.428,50 €/));
  });

  test('a mail in Windows-1252 keeps its euro signs', async () => {
    const mail =
      'Subject: =?windows-1252?Q?5_=80?=\nContent-Type: text/plain; charset=windows-1252\n\nf\xfcr 5 \x80';
    expect(await read('a.eml', latin1(mail))).toEqual(text('Subject: 5 €', '', 'für 5 €'));
  });

  test('forwarded mails are followed three deep', async () => {
    const mail = 'Subject: Fwd\nContent-Type: message/rfc822\n\n'.repeat(4) + 'Subject: First\n\nHello';
    expect(await read('a.eml', mail)).toMatchObject(textWith('is nested more than 3 mails deep'));
  });
});

const oldOffice = Buffer.from('d0cf11e0a1b11ae1'.padEnd(1024, '0'), 'hex');

test.each([
  ['empty.pdf', '', 'is empty'],
  ['blank.txt', ' \n', 'contains no text'],
  ['cut.pdf', fixture('summe.pdf').subarray(0, 300), 'is damaged'],
  ['cut.docx', fixture('invoice.docx').subarray(0, 3000), 'is damaged'],
  ['cut.xlsx', fixture('invoice.xlsx').subarray(0, 3000), 'is damaged'],
  ['cut.xml', fixture('invoice.xml').subarray(0, 600), 'is not well-formed XML'],
  ['words.png', 'no picture', 'not a picture'],
  ['locked.xlsx', oldOffice, 'password'],
  ['old.doc', oldOffice, 'Save it as .docx'],
  ['old.xls', oldOffice, 'Save it as .xlsx'],
  ['outlook.msg', oldOffice, 'is damaged'],
  ['photo.heic', '\0\0\0\x18ftypheic\0\0\0\0mif1heic', 'Export it as JPEG'],
])('%s is refused with its cause', async (name, content, reason) => {
  expect(await read(name, content)).toEqual(refusal(reason));
});

describe('a refusal leaves the reader process', () => {
  test.each([
    ['a.txt', '', '„a.txt“ ist leer. Laden Sie die vollständige Datei hoch.'],
    ['a.pdf', '%PDF-1.7 torn', '„a.pdf“ ist beschädigt oder keine gültige PDF-Datei.'],
    ['a.rtf', '{\\rtf1 Hello}', 'Speichern Sie die Datei als .docx oder PDF.'],
  ])('with its German for %s', async (name, content, german) => {
    expect(await read(name, content)).toHaveProperty('reason.de', expect.stringContaining(german));
  });

  test('in English alone where it becomes a part of the text', async () => {
    const mail = ['From: a@example.com', 'Content-Type: application/pdf; name="a.pdf"', '', '%PDF-1.7 torn'];
    expect(await read('a.eml', mail.join('\r\n'))).toMatchObject(textWith('[Attachment "a.pdf" is damaged'));
  });
});

describe('limits', () => {
  test('text is read up to the limit and refused beyond it, never cut', async () => {
    expect(await read('a.txt', 'a'.repeat(2_000_000))).toHaveProperty('text.length', 2_000_000);
    expect(await read('a.txt', 'a'.repeat(2_000_001))).toEqual(refusal('limit of 2,000,000 characters'));
  });

  test.each([
    [{ seconds: 60, memoryMiB: 150 }, 'limit of 150 MiB of memory', '150 MiB Arbeitsspeicher'],
    [
      { seconds: 60, cpuSeconds: 0.2, memoryMiB: 1024 },
      'limit of 0.2 seconds of work',
      '0,2 Sekunden Rechenzeit',
    ],
    [{ seconds: 0.2, memoryMiB: 1024 }, 'limit of 0.2 seconds', '0,2 Sekunden'],
  ])('a file that unpacks beyond %j is stopped', async (budget, english, german) => {
    const bytes = edited('invoice.docx', 'word/document.xml', (xml) =>
      xml.replace('<w:body>', `<w:body>${'<w:p/>'.repeat(1_000_000)}`),
    );
    const job = { task: 'read', name: 'a.docx', args: [{ name: 'a.docx', type: '', bytes }] };
    expect(await runInChildProcess({ ...job, budget: { ...budget, pages: 0, ocrPages: 0 } }, '')).toEqual({
      kind: 'unreadable',
      reason: { en: expect.stringContaining(english), de: expect.stringContaining(german) },
      exceeded: 'resources',
    });
  });

  test('a small file is read before large ones that came earlier', async () => {
    const ended: string[] = [];
    const noting = async (name: string, content: string) => {
      await read(name, content);
      ended.push(name);
    };
    // They are refused, so that each has to start a process, as the small one does.
    const large = Array.from({ length: 4 }, (_, index) => noting(`${index}.txt`, 'a'.repeat(2_500_000)));
    await Promise.all([...large, noting('small.csv', 'number,gross\nR-1,119\n')]);
    expect(ended.indexOf('small.csv')).toBeLessThan(3);
  });
});

test.each([
  ['notes.csv', 'application/vnd.ms-excel', 'text/csv'],
  ['Größenübersicht März.PDF', 'application/octet-stream', 'application/pdf'],
  ['mail.eml', undefined, 'message/rfc822'],
  ['scan', 'Image/PNG; x=1', 'image/png'],
  ['pdf', 'not a type', 'application/octet-stream'],
])('%s declared as %s is stored as %s', (name, declaredType, stored) => {
  expect(mediaTypeOf({ name, declaredType })).toBe(stored);
});
