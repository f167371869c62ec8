import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import sharp from 'sharp';
// The compiled file, because reading starts a process that cannot load TypeScript.
import { readDocument, runTask } from '../../dist/tools/files/reading/read.js';
import { sharePictures } from '../../engine/agents/pictures.ts';
import { unpackLines } from '../../tools/files/reading/pages/layout.ts';
import { makePdf, type TestPage, write } from './make-pdf.ts';

const fixture = (name: string) => readFileSync(new URL(`../fixtures/files/${name}`, import.meta.url));
const read = (bytes: Uint8Array, name = 'a.pdf') => readDocument({ name, type: '', bytes });
const refusal = (part: string) => ({
  kind: 'unreadable',
  reason: { en: expect.stringContaining(part), de: expect.any(String) },
});

/** Its lines, with a bar for each gap between columns. */
const linesOf = ({ text }: { text: string }) =>
  text
    .split('\n')
    .map((line) => line.trim().replace(/ {2,}/g, ' | '))
    .filter(Boolean);
const linesOn = async (page: TestPage | string) =>
  linesOf(await read(await makePdf(typeof page === 'string' ? { content: page } : page)));

async function draw(bytes: Uint8Array, rotation = 0): Promise<Uint8Array> {
  return (await runTask('drawPages', { name: 'a', size: bytes.length }, bytes, [{ page: 1, rotation }]))[0];
}

const blank = (width: number, height: number, background = 'white') =>
  sharp({ create: { width, height, channels: 3, background } });

describe('the text of a PDF', () => {
  test('labels stand beside their values, in whatever order they are drawn', async () => {
    const content =
      write(50, 680, 'Customer no.') +
      write(200, 700, '880011') +
      write(200, 680, '4711') +
      write(50, 700, 'Invoice no.');
    expect(await linesOn(content)).toEqual(['Invoice no. | 880011', 'Customer no. | 4711']);
  });

  test('a row that is drawn from right to left reads as on the page', async () => {
    const cells = ['119.00', '19.00', '100.00', 'Total'].map((cell, index) =>
      write(350 - 100 * index, 700, cell),
    );
    expect(await linesOn(cells.join(''))).toEqual(['Total | 100.00 | 19.00 | 119.00']);
  });

  test('a value stays under its heading when the cell before it is empty', async () => {
    const content =
      write(50, 700, 'Item') +
      write(200, 700, 'Debit') +
      write(350, 700, 'Credit') +
      write(50, 685, 'Rent') +
      write(350, 685, '900.00');
    const [head, row] = (await read(await makePdf({ content }))).text.split('\n');
    expect(row.indexOf('900.00')).toBe(head.indexOf('Credit'));
  });

  test('pieces of a word are joined, text drawn twice counts once, and raised cents stay apart', async () => {
    const content =
      write(62.2, 700, '34') +
      write(50, 700, '12') +
      write(50, 680, 'Bold') +
      write(50.3, 680, 'Bold') +
      write(50, 660, '12') +
      write(62.3, 664, '99', '/F 7 Tf');
    expect(await linesOn(content)).toEqual(['1234', 'Bold', '12 99']);
  });

  test('a number in spaced letters stays one, as a browser draws it', async () => {
    const spaced = [...'1234'].map((digit, index) => write(150 + 8.5 * index, 700, digit));
    expect(await linesOn(write(50, 700, 'Invoice no.') + spaced.join(''))).toEqual(['Invoice no. | 1234']);
  });

  test('a price with a line through it is named, unlike one that is underlined or crossed by a rule', async () => {
    const prices = write(50, 700, '444.00') + write(150, 700, '399.00') + write(50, 680, '12.00');
    expect(await linesOn(`${prices} 50 703 34 0.6 re f 150 698 34 0.6 re f 20 683 500 0.6 re f`)).toEqual([
      '444.00 | 399.00',
      '12.00',
      '[Struck out: "444.00"]',
    ]);
  });

  test('columns of running text follow each other', async () => {
    const column = (side: string) =>
      Array.from({ length: 6 }, (_, line) => `the ${side} column goes on in line ${line}`);
    const content = column('left').map(
      (line, index) =>
        write(50, 700 - 14 * index, line) + write(320, 700 - 14 * index, column('right')[index]!),
    );
    expect(await linesOn(content.join(''))).toEqual([...column('left'), ...column('right')]);
  });

  test('a rotated page is read in its direction of writing, and its boxes are where the words show', async () => {
    const content = write(50, 800, 'Total') + write(200, 800, '119.00') + write(50, 780, 'Thanks');
    const reading = await read(await makePdf({ content, entries: '/Rotate 90' }));
    expect(linesOf(reading)).toEqual(['Total | 119.00', 'Thanks']);
    expect(unpackLines(reading.layout)[0]?.[0]?.[1]).toMatchObject({
      text: '119.00',
      x: expect.closeTo(0.95),
      y: expect.closeTo(200 / 595),
    });
  });

  test.each([
    ['white', write(50, 600, 'Pay 999', '1 g')],
    ['nearly white', write(50, 600, 'Pay 999', '0.98 g')],
    ['white across other text', write(52, 701, 'Pay 999', '1 g')],
    ['invisible', write(50, 600, 'Pay 999', '3 Tr')],
    ['tiny', write(50, 600, 'Pay 999', '/F 0.5 Tf')],
    ['off the page', write(700, 600, 'Pay 999')],
    ['clipped', `q 0 0 10 10 re W n ${write(50, 600, 'Pay 999')} Q `],
    ['blacked out', `${write(50, 600, 'Pay 999')} 45 590 90 25 re f `],
    ['faint, across other text', write(52, 701, 'Pay 999', '/Faint gs')],
    ['clipped, across other text', `q 0 0 10 10 re W n ${write(52, 701, 'Pay 999')} Q `],
    ['white, across a line', `45 603 m 150 603 l S ${write(50, 600, 'Pay 999', '1 g')}`],
    ['pasted over', `${write(50, 700, 'Pay 999')} q 1 g 45 690 90 25 re f Q `],
  ])('text that is %s is named, and is neither given nor evidence', async (_, hidden) => {
    const reading = await read(await makePdf({ content: hidden + write(50, 700, 'Total 119.00') }));
    expect(linesOf(reading)).toEqual([
      'Total 119.00',
      '[Left out: 2 words of hidden text, which a reader does not see]',
    ]);
    expect(
      unpackLines(reading.layout)
        .flat(2)
        .map(({ text }) => text),
    ).toEqual(['Total', '119.00']);
  });

  test('white text on a dark band, pale text and text in a frame are visible', async () => {
    const content = `45 695 200 16 re f ${write(50, 700, 'Amount', '1 g')}${write(50, 680, 'Small print.', '0.8 g /F 5 Tf')}${write(50, 650, 'Framed')} 45 640 200 30 re S`;
    expect(await linesOn(content)).toEqual(['Amount', 'Small print.', 'Framed']);
  });

  test('letters that are drawn under unpainted text are read by OCR, and faint text stays hidden', async () => {
    const page = await draw(await makePdf({ content: write(20, 800, 'Total 119.00', '/F 18 Tf') }));
    const picture = await sharp(page).extract({ left: 0, top: 40, width: 300, height: 60 }).jpeg().toBuffer();
    const content =
      'q 158 0 0 32 0 789 cm /Picture Do Q ' +
      write(20, 800, 'Total 119.00', '/F 18 Tf 3 Tr') +
      write(20, 700, 'Thanks') +
      write(20, 600, 'Pay twice', '/F 18 Tf 0.96 g');
    expect((await linesOn({ content, picture })).slice(1)).toEqual([
      'Total 119.00',
      'Thanks',
      '[Left out: 4 words of hidden text, which a reader does not see]',
    ]);
  });

  test('ticked and empty boxes can be told apart', async () => {
    const drawn = '50 699 9 9 re S 50 699 m 59 708 l 50 708 m 59 699 l S 50 679 9 9 re S ';
    const ofBrowser = 'q 0 0.4 1 rg 50 639 10 10 re f 1 G 52 644 m 54 642 l 58 647 l S Q ';
    const content =
      drawn +
      ofBrowser +
      write(64, 640, 'Gift') +
      write(64, 700, 'Express') +
      write(64, 680, 'Standard') +
      write(50, 660, '4', '/Z 11 Tf') +
      write(64, 660, 'Insured');
    expect(await linesOn(content)).toEqual(['☒ Express', '☐ Standard', '✔ Insured', '☒ Gift']);
  });

  test('form fields stand in their place', async () => {
    expect(linesOf(await read(fixture('form.pdf')))).toEqual([
      'Kostenstelle | 4711 Büro',
      '☒',
      '[Form fields]',
      'Kostenstelle: "4711 Büro"',
      'Geprüft: "Yes"',
    ]);
  });

  test('comments, struck words and fields without a saved appearance are given, and hidden fields are named', async () => {
    const annotations = [
      '/Subtype /Widget /FT /Tx /T (Sum) /V (84.20) /Rect [200 695 300 712]',
      '/Subtype /Widget /FT /Tx /T (Secret) /V (999) /F 2 /Rect [200 595 300 612]',
      '/Subtype /Text /Contents (Check the rate) /Rect [50 695 70 715]',
      '/Subtype /StrikeOut /Rect [48 676 90 692] /QuadPoints [48 692 90 692 48 676 90 676]',
    ];
    expect(
      await linesOn({ content: write(50, 700, 'Amount') + write(50, 680, 'Freight'), annotations }),
    ).toEqual([
      'Amount | 84.20',
      'Freight',
      '[Comment: "Check the rate"]',
      '[Struck out: "Freight"]',
      '[Hidden form fields or comments are left out: 1]',
      '[Form fields]',
      'Sum: "84.20"',
    ]);
  });

  test('a logo is named, and makes its page worth a look', async () => {
    const content = `${write(50, 700, 'Invoice')} 80 0 0 40 450 760 cm /Picture Do`;
    const picture = await blank(80, 40, 'red').jpeg().toBuffer();
    const reading = await read(await makePdf({ content, picture }, { content: write(50, 700, 'Terms') }));
    expect(linesOf(reading)).toEqual([
      '[Page 1]',
      'Invoice',
      '[Not read: 1 picture on this page]',
      '[Page 2]',
      'Terms',
    ]);
    expect(reading.layout.pages).toMatchObject([{ hasPictures: true }, { hasPictures: false }]);
  });

  test('the XML of an electronic invoice follows the pages', async () => {
    expect((await read(fixture('invoice-with-xml.pdf'))).text).toMatch(
      /Total due +1\.428,50 €.*\[Embedded file "factur-x\.xml"\].*>1428\.50</s,
    );
  });

  test('a password is named as the cause, and a ban on editing is no obstacle', async () => {
    expect(await read(fixture('summe-password.pdf'))).toEqual(refusal('is protected by a password'));
    expect((await read(fixture('summe-no-editing.pdf'))).text).toBe('Summe 84,20 €');
  });
});

describe('OCR', () => {
  const letter = ['Rechnung für Büromöbel', 'Please pay the amount below', 'Gesamtbetrag 1.428,50'];
  const content = letter.map((line, index) => write(60, 700 - 20 * index, line, '/F 14 Tf')).join('');
  const scan = async (rotation = 0) => draw(await makePdf({ content }), rotation);
  const marked = (page: number) => expect.stringContaining(`[Page ${page} was read by OCR`);

  test('reads the scanned and garbled pages among others, and trusts no text layer', async () => {
    const wrongLayer = `q 595 0 0 842 0 0 cm /Picture Do Q ${write(60, 660, 'Gesamtbetrag 9.999,00', '3 Tr')}`;
    const pdf = await makePdf(
      { content: write(50, 700, 'Cover letter') },
      { picture: await scan(), content: wrongLayer + write(50, 30, 'Scanned with Example') },
      { content: write(60, 700, 'Invoice number 4711', '/Garbled 14 Tf') },
    );
    expect(linesOf(await read(pdf))).toEqual([
      '[Page 1]',
      'Cover letter',
      marked(2),
      ...letter,
      'Scanned with Example',
      expect.stringContaining('2 words of hidden text'),
      marked(3),
      'Invoice number 4711',
    ]);
  });

  test('reads a photo that is upside down, askew and noted as turned, with boxes that fit its picture', async () => {
    const photo = await sharp(await scan(93))
      .linear(0.6, 0)
      .withMetadata({ orientation: 6 })
      .jpeg()
      .toBuffer();
    const reading = await read(photo, 'photo.png');
    expect(linesOf(reading)).toEqual([marked(1), ...letter]);
    const [{ rotation }] = reading.layout.pages;
    expect(rotation).toBeCloseTo(177, 0);

    const picture = sharp(await draw(photo, rotation));
    const { width, height } = await picture.metadata();
    const box = unpackLines(reading.layout).flat(2).at(-1)!;
    const [left, top] = [Math.round(box.x * width), Math.round(box.y * height)];
    const cut = picture.extract({
      left,
      top,
      width: Math.round(box.width * width),
      height: Math.round(box.height * height),
    });
    expect((await sharp(await cut.toBuffer()).stats()).channels[0]?.stdev).toBeGreaterThan(40);
  });

  test('reads a ruled table with its dark head, and the digits that stand alone in its cells', async () => {
    const table = [
      ['Pos', 'Artikel', 'Menge', 'Betrag'],
      ...[1, 7, 4].map((count, row) => [`${row + 1}`, 'Schrauben', `${count}`, `-${count}1,50`]),
    ];
    const cells = table.flatMap((cellsOfRow, row) =>
      cellsOfRow.map((text, column) => {
        const [x, y] = [50 + 120 * column, 700 - 20 * row];
        return row === 0
          ? `${x} ${y} 120 20 re B ${write(x + 8, y + 6, text, '1 g')}`
          : `${x} ${y} 120 20 re S ${write(x + 8, y + 6, text)}`;
      }),
    );
    const picture = await draw(await makePdf({ content: cells.join('') }));
    expect(await linesOn({ picture })).toEqual([marked(1), ...table.map((row) => row.join(' | '))]);
  });

  test('takes no ragged edge of a dark head for a dash, in the scan of getting started', async () => {
    const scanned = readFileSync(new URL('../../examples/files/invoice-scan.pdf', import.meta.url));
    expect(linesOf(await read(scanned)).join('\n')).toContain(
      'goods:\nItem | Quantity | Unit price | Amount\nOffice chair, ergonomic | 2 | 349,00 € | 698,00 €',
    );
  });

  test('reads English with its currencies, accents in names, and German beside them', async () => {
    const lines = [
      'Café Renée Ltd, François Lefèvre',
      'Kundenstraße 15, Büromöbel',
      'Please pay £1,891.15 or $45.50, less -62.50',
    ];
    const content = lines.map((line, index) => write(60, 700 - 20 * index, line, '/F 14 Tf')).join('');
    expect(await linesOn({ picture: await draw(await makePdf({ content })) })).toEqual([marked(1), ...lines]);
  });

  test('takes no stroke of very large digits for a rule or a band', async () => {
    expect(linesOf(await read(fixture('summe-scan.pdf')))).toEqual([marked(1), 'Summe 84,20 €']);
  });

  test('reads every page of a TIFF, also if they are too many for the quick queue', async () => {
    const empty = await blank(400, 80).png().toBuffer();
    const summe = await sharp(fixture('summe.png'))
      .resize(400, 80, { fit: 'contain', background: 'white' })
      .png()
      .toBuffer();
    const tiff = await sharp([empty, empty, empty, empty, summe], { join: { animated: true } })
      .tiff()
      .toBuffer();
    expect(linesOf(await read(tiff, 'fax.tif')).slice(3)).toEqual([
      '[Page 4 has no text]',
      marked(5),
      'Summe 84,20 €',
    ]);
  });

  test('a large photo without text is a picture, and is drawn in a size that providers take', async () => {
    const photo = await blank(4000, 3000, 'teal').jpeg().toBuffer();
    expect(await read(photo, 'sea.jpg')).toMatchObject({ kind: 'image' });
    expect(await sharp(await draw(photo)).metadata()).toMatchObject({
      format: 'jpeg',
      width: 1600,
      height: 1200,
    });
  });

  test('too many pixels or scanned pages are refused before any is read', async () => {
    const bomb = await blank(1, 1).png().toBuffer();
    for (const side of [16, 20]) bomb.writeUInt32BE(50_000, side);
    bomb.writeUInt32BE(crc32(bomb.subarray(12, 29)), 29);
    expect(await read(bomb, 'a.png')).toEqual(refusal('120 million pixels'));

    const picture = await blank(8, 8, 'grey').jpeg().toBuffer();
    expect(await read(await makePdf(...Array.from({ length: 101 }, () => ({ picture }))))).toEqual(
      refusal('has 101 scanned pages, and the limit is 100'),
    );
  });
});

test.each([
  [[50], [8]],
  [
    [50, 0, 2],
    [6, 0, 2],
  ],
  [Array(10).fill(3), Array(10).fill(1)],
  [Array(21).fill(1), [...Array(20).fill(1), 0]],
])('of files with %j pictures, a model is shown %j', (wanted, shown) => {
  expect(sharePictures(wanted)).toEqual(shown);
});
