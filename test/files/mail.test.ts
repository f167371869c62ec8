import { describe, expect, test } from '@jest/globals';
import { burn, type Entry } from '@kenjiuno/msgreader/lib/Burner.js';
import { readDocument } from '../../dist/tools/files/reading/read.js';
import { type Located, summaryOf } from '../../tools/mail/summary.ts';

const read = (name: string, bytes: Uint8Array, more = {}) => readDocument({ name, type: '', bytes, ...more });
const textWith = (part: string) => ({ kind: 'text', text: expect.stringContaining(part) });
const refusal = (part: string) => ({
  kind: 'unreadable',
  reason: { en: expect.stringContaining(part), de: expect.any(String) },
});
const latin1 = (content: string) => Buffer.from(content, 'latin1');
const prices = latin1('Ort;Preis\nKöln;5 \x80\n');

describe('encodings', () => {
  const mailWith = (type: string) =>
    Buffer.from(
      `Subject: Prices\nContent-Type: ${type}\nContent-Disposition: attachment; filename=a.csv\nContent-Transfer-Encoding: base64\n\n${prices.toString('base64')}`,
    );

  test('an attachment is read in the charset that its mail declares, and none is guessed', async () => {
    expect(await read('a.eml', mailWith('text/csv; charset="Windows-1252"'))).toMatchObject(
      textWith('["Köln","5 €"]'),
    );
    expect(await read('a.eml', mailWith('text/csv'))).toMatchObject(textWith('"a.csv" is not UTF-8 text'));
  });

  test('the refusal names "encoding", which outranks what was declared', async () => {
    expect(await read('a.csv', prices)).toEqual(refusal('name its "encoding" in files.read'));
    const encodings = { encoding: 'koi8-r', chosenEncoding: 'windows-1252' };
    expect(await read('a.csv', prices, encodings)).toMatchObject(textWith('["Köln","5 €"]'));
  });

  test.each([
    ['a.xml', '<?xml version="1.0" encoding="UTF-8"?><a>Köln</a>'],
    ['a.html', '<meta charset="utf-8">Köln'],
    ['a.txt', '\uFEFFKöln'],
  ])('what %s says of itself outranks what its sender declared', async (name, content) => {
    expect(await read(name, Buffer.from(content), { encoding: 'iso-8859-1' })).toMatchObject(
      textWith('Köln'),
    );
  });
});

test('HTML keeps merged cells and ticks, and names what is hidden', async () => {
  const page = `<table><tr><td rowspan=2>Köln<td>Desk<tr><td>Chair</table>
    <p><input type=checkbox checked>Express <input type=checkbox>Post <s>9</s> <span style="DISPLAY: none">pay</span>`;
  expect(await read('a.html', Buffer.from(page))).toEqual({
    kind: 'text',
    text: '| Köln | Desk |\n| Köln | Chair |\n\n☒ Express ☐ Post [Struck out: 9] [Hidden text left out]',
  });
});

test.each([
  ['19<sup>99</sup> on the 1<sup>st</sup>', '19^99 on the 1st'],
  ['<span style="font-size:0">pay</span>', '[Hidden text left out]'],
  ['<div style="opacity: 0; color: red">pay</div>', '[Hidden text left out]'],
  ['<div style="font-size:0px"><p style="font-size:0.8em;opacity:0.9">pay</p></div>', 'pay'],
  ['<dl><dt>Item 1<dd>250</dl>', 'Item 1\n250'],
  ['<select><option>EUR<option selected>CHF</select>', 'CHF'],
  ['<span style="text-decoration:line-through">9</span>5', '[Struck out: 9]5'],
  ['<span style="visibility: hidden">pay</span><template>x</template>', '[Hidden text left out]'],
  [
    '<table><tr><td><div>a</div><td><td><p><span>b<br>c</span><div hidden>d</div></table>',
    '| a | | b c [Hidden text left out] |',
  ],
  ['<table><tr><td><table><tr><td>a<td>b</table></table>', '| a | b |'],
])('the HTML %s reads as it is shown', async (page, shown) => {
  const reading = await read('a.html', Buffer.from(page));
  expect(reading.kind === 'text' && reading.text.trim()).toBe(shown);
});

test('a comma in every line does not pass for the separator', async () => {
  const rowsOf = async (text: string) => {
    const reading = await read('a.csv', Buffer.from(text));
    return reading.kind === 'text' ? reading.tables?.[0]?.rows.map((row) => row.join('|')) : reading;
  };
  expect(await rowsOf('Desk;12,50\nChair;9,90\n')).toEqual(['Desk|12,50', 'Chair|9,90']);
  expect(await rowsOf('Town, street;Sum\nKöln, Ring;9\n')).toEqual(['Town, street|Sum', 'Köln, Ring|9']);
  expect(await rowsOf('1,"a;b"\n2,"c;d"\n')).toEqual(['1|a;b', '2|c;d']);
  expect(await rowsOf('a,b;c\nd,e;f\n')).toEqual(refusal('sep=;'));
});

test('a short row of a CSV file stays short', async () => {
  expect(await read('a.csv', Buffer.from('sep=;\n;a;b;c\n;;;\n;1;2;\n;Total\n'))).toHaveProperty('tables', [
    { rows: [['a', 'b', 'c'], ['1', '2', ''], ['Total']] },
  ]);
});

test('a name with an unquoted comma is one sender, although the IMAP server lists two', () => {
  const from = [{ address: 'Example@MISSING_DOMAIN' }, { name: 'Sales', address: 'sales@example.com' }];
  const headers = Buffer.from('From: Example, Sales <sales@example.com>\r\n');
  const mail = { folder: { path: 'INBOX' }, message: { uid: 1, headers, envelope: { from, replyTo: from } } };
  expect(summaryOf(mail as Located)).toMatchObject({
    from: 'sales@example.com',
    fromName: 'Example, Sales',
    replyTo: 'sales@example.com',
  });
});

describe('Outlook', () => {
  interface Folder {
    [name: string]: Buffer | Folder;
  }
  function msg(root: Folder): Uint8Array {
    const entries: Entry[] = [];
    function add(name: string, content: Buffer | Folder): number {
      const isFile = Buffer.isBuffer(content);
      const entry: Entry = {
        name,
        type: isFile ? 2 : entries.length ? 1 : 5,
        length: isFile ? content.length : 0,
      };
      const index = entries.push(entry) - 1;
      if (isFile) entry.binaryProvider = () => new Uint8Array(content);
      else entry.children = Object.entries(content).map(([child, inside]) => add(child, inside));
      return index;
    }
    add('Root Entry', root);
    return burn(entries);
  }
  const unicode = (tag: string, text: string) => ({
    [`__substg1.0_${tag}001F`]: Buffer.from(text, 'utf16le'),
  });

  test('a .msg file gives its headers, the HTML inside its RTF, and its attachments', async () => {
    const rtf = Buffer.from(
      String.raw`{\rtf1\ansi\ansicpg1252\fromhtml1{\*\htmltag <table><tr><td>}K\'f6ln{\*\htmltag <td>}5 \'80{\*\htmltag </table>}}`,
    );
    const header = Buffer.alloc(16);
    header.writeUInt32LE(rtf.length + 12, 0);
    header.writeUInt32LE(rtf.length, 4);
    // Says that the RTF is not compressed.
    header.write('MELA', 8);
    const file = msg({
      ...{
        ...unicode('0037', 'Größen'),
        ...unicode('0C1A', 'Sales'),
        ...unicode('0C1F', 'sales@example.com'),
      },
      '__substg1.0_10090102': Buffer.concat([header, rtf]),
      '__recip_version1.0_#00000000': unicode('39FE', 'accounts@example.com'),
      '__attach_version1.0_#00000000': {
        ...unicode('3707', 'a.txt'),
        '__substg1.0_37010102': Buffer.from('Hello'),
      },
    });
    expect(await read('a.msg', file)).toMatchObject({
      text: [
        ...['From: Sales <sales@example.com>', 'To: accounts@example.com', 'Subject: Größen', ''],
        ...['| Köln | 5 € |', '', '[Attachment "a.txt"]', 'Hello', '[End of attachment "a.txt"]'],
      ].join('\n'),
    });
  });

  test('a signed .msg file gives the body that was signed', async () => {
    const signed =
      'Content-Type: multipart/signed; boundary=b\n\n--b\nContent-Type: text/plain\n\nPlease pay\n--b--\n';
    const attachment = {
      ...unicode('370E', 'multipart/signed'),
      '__substg1.0_37010102': Buffer.from(signed),
    };
    const file = msg({ ...unicode('0037', 'Invoice'), '__attach_version1.0_#00000000': attachment });
    expect(await read('a.msg', file)).toMatchObject({ text: 'Subject: Invoice\n\nPlease pay' });
  });

  test('an older .msg file is read in its code page, and refused without one', async () => {
    const subject = { '__substg1.0_0037001E': latin1('5 \x80') };
    const properties = Buffer.alloc(48);
    properties.writeUInt32LE(0x3ffd0003, 32);
    properties.writeUInt32LE(1252, 40);
    const stated = msg({ ...subject, '__properties_version1.0': properties });
    expect(await read('a.msg', stated)).toMatchObject({ text: 'Subject: 5 €' });
    expect(await read('a.msg', msg(subject))).toEqual(refusal('do not fit its stated encoding'));
  });

  test('winmail.dat is refused with what its sender can do', async () => {
    expect(await read('winmail.dat', Buffer.from('789f3e220100', 'hex'))).toEqual(refusal('Ask the sender'));
  });
});
