import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { strFromU8, unzipSync } from 'fflate';
import { renderFileText } from '../../compiler/templates/render.ts';
import { readDocument, runTask } from '../../dist/tools/files/reading/read.js';
import { checkShape } from '../../schemas/check.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { en } from '../../schemas/phrase.ts';
import { describeProblems } from '../../schemas/problems.ts';
import { FileToWrite } from '../../schemas/written-files.ts';
import { unpackLines, type Word } from '../../tools/files/reading/pages/layout.ts';
import { parseMarkdown, type Node } from '../../tools/files/writing/pdf/markdown.ts';
import { paragraphOf, spansOf, textOf, type Span } from '../../tools/files/writing/pdf/spans.ts';

async function write(input: object, locale = 'en'): Promise<Buffer> {
  const checked = checkShape(FileToWrite, input);
  if (!checked.ok) throw new Error(en(describeProblems(checked.problems)));
  const subject = { name: checked.value.name, size: 0 };
  const made = await runTask('write', subject, checked.value, { locale, timezone: 'Europe/Berlin' });
  if (made.reason) throw new Error(en(made.reason));
  return Buffer.from(made);
}

function render(name: string, template: string, values: JsonObject): string {
  const fields = Object.fromEntries(
    Object.entries(values).map(([key, value]) => [key, { value, origins: [] }]),
  );
  return renderFileText(template, name, {
    fields,
    locale: 'en',
    timezone: 'UTC',
    now: new Date(0),
  }) as string;
}

describe('a CSV file', () => {
  test.each([
    ['en', 'name,net\r\nMüller; Söhne,-1428.5\r\n'],
    ['de-DE', 'name;net\r\n"Müller; Söhne";-1428,5\r\n'],
    ['de-CH', 'name;net\r\n"Müller; Söhne";-1428.5\r\n'],
  ])('has the separator and decimal mark of %s', async (locale, expected) => {
    const rows = [{ name: 'Müller; Söhne', net: -1428.5 }];
    expect(String(await write({ name: 'a.csv', rows }, locale))).toBe(`\uFEFF${expected}`);
  });

  test('holds no formula and no exponent', async () => {
    const rows = [['=1+1', '+49', '-x', '@a', 'a;=b', 1e-7, 12345678901234567890n, null]];
    expect(String(await write({ name: 'a.CSV', rows }))).toBe(
      `\uFEFF'=1+1,'+49,'-x,'@a,"a;=b",0.0000001,12345678901234567890,\r\n`,
    );
  });

  test('leaves a negative amount that is given as text as it is', async () => {
    const rows = [['-12,50', '-', '-1+1']];
    expect(String(await write({ name: 'a.csv', rows }, 'de'))).toBe(`\uFEFF-12,50;-;'-1+1\r\n`);
  });

  test('has a column for every key of any row, unless `columns` names them', async () => {
    const rows = [{ a: 1 }, { b: 2, a: 3 }];
    expect(String(await write({ name: 'a.csv', rows }))).toBe('\uFEFFa,b\r\n1,\r\n3,2\r\n');
    expect(String(await write({ name: 'a.csv', rows, columns: ['b', 'a'] }))).toBe(
      '\uFEFFb,a\r\n,1\r\n2,3\r\n',
    );
    expect(String(await write({ name: 'a.csv', rows: [], columns: ['b'] }))).toBe('\uFEFFb\r\n');
  });
});

test.each([
  [-1428.5, '><v>-1428.5</v>'],
  ['2027-04-03', 's="4"><v>46480</v>'],
  ['2027-04-03T10:00:00Z', 's="5"><v>46480.5</v>'],
  ['2027-02-30', '>2027-02-30</t>'],
  ['01067', '>01067</t>'],
  ['=1<2', '>=1&#60;2</t>'],
  [1234567890123456, '>1234567890123456</t>'],
  ['_x0041_\u0001', '>_x005F_x0041__x0001_</t>'],
])('a workbook stores %j as %s', async (cell, stored) => {
  const parts = unzipSync(await write({ name: 'a.xlsx', rows: [[cell]] }));
  expect(strFromU8(parts['xl/worksheets/sheet1.xml']!)).toContain(stored);
});

test('a workbook shows a column with cents with two decimals, and rounds no other', async () => {
  const parts = unzipSync(
    await write({
      name: 'a.xlsx',
      rows: [
        [84.2, 0.125, 3],
        [100, 1.5, 4],
      ],
    }),
  );
  const styles = strFromU8(parts['xl/worksheets/sheet1.xml']!).match(/(?<= s=")\d/g);
  expect(styles?.join(' ')).toBe('6 0 3 6 0 3');
});

describe('a letter', () => {
  const pagesOf = (pdf: Buffer) => pdf.toString('latin1').match(/\/Type \/Page\n/g)?.length;
  const blocksOf = (nodes: Node[]): string[] =>
    nodes.flatMap(({ type, children }) =>
      type === 'inline' ? textOf(spansOf(children)) : [`<${type}>`, ...blocksOf(children)],
    );

  test('begins a page at each break but the last, and has the same bytes each time', async () => {
    const text = 'Łódź, Αθήνα, Київ\n\\newpage\nȘ ≤ 5 € → ẞ\n\\newpage\n';
    const pdf = await write({ name: 'a.pdf', text });
    expect(pagesOf(pdf)).toBe(2);
    expect(pdf.equals(await write({ name: 'a.pdf', text }))).toBe(true);
  });

  test('has its recipient in the window of an envelope, its footer on each page, and shows ticks and emoji', async () => {
    const bytes = await write({
      name: 'a.pdf',
      sender: 'Example AG\nBerlin\n\nPhone',
      recipient: '*Müller*\r\n\nDresden',
      footer: 'Bank',
      text: 'Paid ✓ 🎉\n\\newpage\nMore',
    });
    const { text, layout } = await readDocument({ name: 'a.pdf', type: 'application/pdf', bytes });
    expect(text).toMatch(
      /Phone\s+Example AG · Berlin\s+\*Müller\*\s+Dresden\s+Paid\s+✓\s+🎉[^]*Bank[^]*More[^]*Bank/u,
    );
    const words = unpackLines(layout)[0]!.flat();
    // The window shows what is 20 to 110 mm from the left, and 45 to 90 mm from the top.
    const isInWindow = ({ x, y, width, height }: Word) =>
      x * 210 > 20 && (x + width) * 210 < 110 && y * 297 > 45 && (y + height) * 297 < 90;
    expect(
      words
        .filter(isInWindow)
        .map((word) => word.text)
        .join(' '),
    ).toBe('Example AG · Berlin *Müller* Dresden');
  });

  test('sets a long paragraph in short parts, which end at line breaks and lose nothing', () => {
    const partsOf = (text: string) =>
      (paragraphOf([{ text }]) as { stack: { text: Span[] }[] }).stack.map((part) => textOf(part.text));
    for (const [unit, end] of [
      ['some words\n\n', '\n'],
      ['words ', ' '],
    ] as const) {
      const parts = partsOf(unit.repeat(3000));
      expect(parts.join('')).toBe(unit.repeat(3000));
      expect(parts.filter((part) => part.length > 5300 || !part.endsWith(end))).toEqual([]);
    }
  });

  test('shows any value as the text that it is', () => {
    const pieces = [...'\\`*_[]()<>|~&#!+-=:.;1a \n', '\\newpage', '&amp;', '---'];
    const values = fc
      .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 8 })
      .map((all) => all.join(''));
    const template =
      'To\n{{ v }}\n\n{{ v }}\n\n# {{ v }}\n\n| a |\n|---|\n| {{ v }} |\n\n**{{ v }}** `{{ v }}`';
    const blocksWith = (v: string) => blocksOf(parseMarkdown(render('a.pdf', template, { v })));
    const usual = blocksWith('VALUE');
    fc.assert(
      fc.property(values, (v) => {
        expect(blocksWith(v)).toEqual(usual.map((block) => block.replaceAll('VALUE', () => v)));
      }),
      { seed: 19, numRuns: 500 },
    );
  });

  test('takes a value as Markdown only if it is marked raw, also where it is the whole text', () => {
    const v = '# 5*3*2 [Pay](https://a.example)';
    expect(blocksOf(parseMarkdown(render('a.pdf', '{{ v }}', { v })))).toEqual(['<paragraph>', v]);
    expect(render('a.pdf', '{{ v | raw }}', { v })).toBe(v);

    expect(render('a.pdf', '{{ v | raw }}!', { v: '# Hi' })).toBe('# Hi!');
  });

  test('escapes a captured value once', () => {
    const template =
      '{% capture c %}**{{ v }}**{% endcapture %}{% if c != blank and c contains "A" %}{{ c }}{% endif %}';
    expect(render('a.pdf', template, { v: 'A & B' })).toBe('**A &#38; B**');
  });

  test('keeps a table whole across the blank lines of a loop, and two tables apart', () => {
    const table = '| a |\n|---|\n{% for n in (1..2) %}\n| {{ n }} |\n{% endfor %}\n';
    const blocks = blocksOf(parseMarkdown(render('a.pdf', `${table}\n${table}`, {})));
    expect(blocks.filter((block) => !/^<(t[rdh]|thead|tbody)>$/.test(block)).join('')).toBe(
      '<table>a12<table>a12',
    );
  });

  test('shows the address of a link or a picture', () => {
    const text = '[Pay](https://a.example) ![Logo](https://b.example/x.png) <img src="x">';
    expect(blocksOf(parseMarkdown(text))[1]).toBe(
      'Pay (https://a.example) Logo (https://b.example/x.png) <img src="x">',
    );
  });
});

test('a value stays text in XML and JSON', () => {
  const v = '"</a>&\n';
  expect(render('a.xml', '<a>{{ v }}</a>', { v })).toBe('<a>&quot;&lt;/a&gt;&amp;\n</a>');
  expect(JSON.parse(render('a.json', '["{{ v }}", {{ v | json }}]', { v }))).toEqual([v, v]);
  expect(render('a.xml', '{% echo v %}{% cycle v %}', { v: '<' })).toBe('&lt;&lt;');
  expect(render('a.json', '{{ v }}', { v: { n: 1 } })).toBe('{"n":1}');
  expect(render('a.xml', '{{ v }}', { v: '<a/>' })).toBe('&lt;a/&gt;');
  expect(render('a.json', '{{ v | raw }}', { v: '{"a":1}' })).toBe('{"a":1}');
  expect(() => render('a.xml', '<a><![CDATA[{{ v }}]]></a>', { v })).toThrow('Leave out the CDATA');
  expect(render('a.txt', 'To {{ v }}', { v })).toBe(`To ${v}`);
});

test('a slash in a name makes no folder', () => {
  expect(FileToWrite.parse({ name: 'RE 2027/14.txt', text: 'a' }).name).toBe('RE 2027-14.txt');
});

test.each([
  ['must end in .csv', { name: 'a.docx', text: 'a' }],
  ['is made from "rows"', { name: 'a.csv', text: 'a' }],
  ['is needed for a .pdf', { name: 'a.pdf' }],
  ['is empty', { name: 'a.txt', text: ' ' }],
  ['both objects and lists', { name: 'a.csv', rows: [{}, []] }],
  ['the column "nett"', { name: 'a.csv', rows: [{ net: 1 }], columns: ['nett'] }],
  [
    '1,000,000 cells',
    { name: 'a.csv', rows: [Array(1001).fill(1), ...Array.from({ length: 999 }, () => [])] },
  ],
  ['in cell B1', { name: 'a.xlsx', rows: [[1, 'x'.repeat(32_768)]] }],
  ['"株" (U+682A)', { name: 'a.pdf', text: 'Sato 株' }],
  ['so long a "recipient"', { name: 'a.pdf', text: 'a', recipient: 'line\n'.repeat(9) }],
  ['only for a .pdf', { name: 'a.txt', text: 'a', footer: 'a' }],
  ['finished XML as {{ text | raw }}', { name: 'a.xml', text: '&lt;a/&gt;' }],
  ['more cells than its header', { name: 'a.pdf', text: '| a |\n|---|\n| 1 | 2 |' }],
  ['500,000 characters', { name: 'a.pdf', text: 'x'.repeat(limits.letterCharacters + 1) }],
  ['not be well-formed XML', { name: 'a.xml', text: '<a>&</a>' }],
  ['declares ISO-8859-1', { name: 'a.xml', text: '<?xml version="1.0" encoding="ISO-8859-1"?><a/>' }],
  ['not be valid JSON', { name: 'a.json', text: '{a: 1}' }],
])('a file is refused with the cause: %s', async (cause, input) => {
  await expect(write(input)).rejects.toThrow(cause);
});
