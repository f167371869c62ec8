import { describe, expect, test } from '@jest/globals';
import type { ToolContract } from '../../schemas/definitions/tools.ts';
import { answerOf } from '../../tools/http/answers.ts';
import { isAutomatic } from '../../tools/mail/automatic.ts';

describe('an HTTP answer', () => {
  const secret = 'secret-key';
  /** Each character of `body` is one byte. */
  const answer = (body: string, headers: Record<string, string>, { readOnly = true, status = 200 } = {}) =>
    answerOf(
      { name: 'erp.get', readOnly } as ToolContract,
      { status, headers, body: Buffer.from(body, 'latin1') },
      {
        url: new URL('https://erp.example/api/export.php'),
        secrets: [secret],
        saveFile: async ({ name, type, bytes }) => ({ id: bytes.toString('latin1'), name, type, size: 0 }),
      },
    );

  test.each([
    ['text/plain; charset=windows-1252', '5 \x80', '5 €'],
    ['text/csv; charset="ISO-8859-2"', '\xa3\xf3d\xbc', 'Łódź'],
    ['application/xml', '<?xml version="1.0" encoding="ISO-8859-15"?><a>\xa4</a>', '<a>€</a>'],
    ['text/html', '<html><meta charset=koi8-r>\xc4\xc1', 'да'],
    ['application/octet-stream', '{"a":"\xc3\xa4"}', '"ä"'],
    ['text/plain; charset=us-ascii', 'M\xc3\xa4rz', 'März'],
    ['application/json; charset=binary', '"M\xc3\xa4rz"', 'März'],
    ['application/vnd.ms-excel', 'a;b\r\n', 'a;b'],
    ['application/toml', 'a = 1', 'a = 1'],
  ])('of the type %s is read in its encoding', async (type, body, text) => {
    expect((await answer(body, { 'content-type': type })).body).toContain(text);
  });

  test('that does not fit its encoding fails a read, and leaves a write done', async () => {
    const headers = { 'content-type': 'application/json' };
    await expect(answer('"M\xe4rz"', headers)).rejects.toThrow('is not UTF-8 text');
    await expect(answer('\xe4', { 'content-type': 'text/plain; charset=us-ascii' })).rejects.toThrow(
      'is not UTF-8',
    );
    await expect(answer('M\xe4rz', headers, { status: 400 })).rejects.toThrow('400: M?rz');
    expect(await answer('"M\xe4rz"', headers, { readOnly: false })).toMatchObject({
      body: '',
      lost: {
        en: expect.stringContaining('is not UTF-8 text'),
        de: expect.stringContaining('kein UTF-8-Text'),
      },
    });
  });

  test.each([
    ['application/pdf; charset=utf-8', undefined, '%PDF-1.4', 'export.php.pdf'],
    ['application/vnd.openxmlformats-officedocument.spreadsheetml.sheet', undefined, 'PK', 'export.php.xlsx'],
    ['application/octet-stream', 'attachment; filename="../Gr\xc3\xb6\xc3\x9fe.csv"', '\xe4;b', 'Größe.csv'],
    ['text/html; charset=iso-8859-1', undefined, '%PDF-1.4', 'export.php.pdf'],
    ['image/png', "inline; filename*=UTF-8''%E2%82%AC.png", '\x89PNG', '€.png'],
    ['application/pdf', 'attachment; filename=RE 17.pdf', '%PDF', 'RE 17.pdf'],
    ['application/pdf', 'attachment; filename=pdf', '%PDF', 'pdf.pdf'],
    ['', undefined, '\x00\xff', 'export.php'],
  ])('of the type %j becomes a file', async (type, disposition, body, name) => {
    const headers = { 'content-type': type, ...(disposition && { 'content-disposition': disposition }) };
    expect(JSON.parse((await answer(body, headers)).body)).toMatchObject({ id: body, name });
  });

  test('that is text stays text although it has a file name', async () => {
    const headers = {
      'content-type': 'application/octet-stream',
      'content-disposition': 'attachment; filename=a.json',
    };
    expect(await answer('[1]', headers)).toMatchObject({ body: '[1]', isJson: true });
  });

  test('names its next page, and keeps the credential out of that and of a file', async () => {
    const link = `</api/items?page=9>; rel="last", <items?page=2&ids=1,2&key=${secret}>; rel="next"`;
    expect(await answer('[1]', { link })).toMatchObject({
      body: '[1]',
      nextPage: 'https://erp.example/api/items?page=2&ids=1,2&key=[secret]',
    });
    expect(await answer('[1]', { link: 'broken' })).not.toHaveProperty('nextPage');
    expect((await answer(`\x00${secret}`, {})).body).not.toContain(secret);
  });
});

test.each([
  [{ from: 'Mail Delivery System <MAILER-DAEMON@mx.example>' }, true],
  [{ from: 'MAILER-DAEMON' }, true],
  [{ 'return-path': '<>' }, true],
  [{ 'content-type': 'multipart/report; report-type=delivery-status' }, true],
  [{ precedence: 'list' }, true],
  [{ precedence: 'Bulk' }, true],
  [{ 'list-id': '<news.example>' }, true],
  [{ 'auto-submitted': 'auto-replied' }, true],
  [{ 'auto-submitted': 'no', precedence: 'first-class', 'return-path': '<jo@example.com>' }, false],
  [{ from: 'Jo <not-the-postmaster@example.com>' }, false],
])('a mail with the headers %j is automatic: %s', (headers: Record<string, string | undefined>, expected) => {
  expect(isAutomatic((name) => headers[name])).toBe(expected);
});
