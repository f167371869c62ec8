import { readFileSync } from 'node:fs';
import { beforeEach, expect, test } from '@jest/globals';
import PostalMime from 'postal-mime';
import { mailPassword } from './credentials.ts';
import { Mailbox } from './mailbox.ts';
import type { Stage } from './stage.ts';

const pdf = readFileSync('test/fixtures/files/summe.pdf');

export function mailCases(stage: Stage): void {
  let mailbox: Mailbox;
  beforeEach(async () => void (mailbox = await Mailbox.connect(stage)));
  const download = async ({ id }: { id: string }) =>
    Buffer.from(await (await stage.api.fetch(`/files/${id}`)).arrayBuffer());
  const subjectsOf = async (query: object) =>
    (await stage.call('mail.search', query)).items.map(({ subject }: { subject: string }) => subject);

  test('a password that is left blank is kept, unless the server or its security changes', async () => {
    const { fields } = await stage.api.ok('GET', '/connections/mail');
    const save = (change: object) =>
      stage.api.request('PUT', '/connections/mail', { fields: { ...fields, password: '', ...change } });
    for (const change of [{ smtpHost: 'localhost' }, { imapPort: stage.tap.port }, { imapSecurity: 'none' }])
      expect((await save(change)).body.detail).toContain(`again when "${Object.keys(change)[0]}" changes`);
    expect((await save({ copyToSent: false })).body.fields).toEqual({ ...fields, copyToSent: false });
    expect(await subjectsOf({})).toEqual([]);
  });

  test('a mail is not sent if its connection is removed while the worker signs in', async () => {
    stage.relay.greet = async () => {
      stage.relay.greet = async () => undefined;
      await stage.api.ok('DELETE', '/connections/mail');
    };
    const run = await stage.run('mail.send', { to: 'late@example.org', subject: 'Late', text: 'Hi' });
    expect([run.interruption?.reason, stage.relay.mails]).toEqual(['reconnect', []]);
  });

  test('a name and a subject with umlauts survive upload, approval, sending and reading', async () => {
    const [name, subject] = ['Größenübersicht März.pdf', 'Rückfrage: 5 € ✓'];
    const input = {
      to: mailbox.address,
      bcc: 'archive@example.com',
      subject: '{{ subject }}',
      html: '<p>{{ note }}</p>',
      attachments: '{{ file }}',
    };
    const key = await stage.api.deploy({
      trigger: {
        type: 'form',
        fields: { file: { type: 'file' }, subject: { type: 'text' }, note: { type: 'text' } },
      },
      steps: [{ id: 'send', kind: 'action', tool: 'mail.send', input, fills: { sent: '{{ result }}' } }],
    });
    const file = await stage.api.upload('test/fixtures/files/summe.pdf', name);
    const waiting = await stage.api.run(key, { file, subject, note: '<b>Grüße</b>' });
    expect([waiting.status, stage.relay.mails]).toEqual(['waiting', []]);
    const run = await stage.api.decide(waiting);

    expect(stage.relay.mails).toMatchObject([{ to: [mailbox.address, 'archive@example.com'], secure: true }]);
    const sent = await PostalMime.parse(stage.relay.mails[0]!.raw);
    expect(sent).toMatchObject({ subject, from: { name: 'Büro' }, attachments: [{ filename: name }] });
    expect(sent.html).toContain('<p>&lt;b&gt;Grüße&lt;/b&gt;</p>');
    expect(stage.relay.mails[0]!.raw.toString()).not.toContain('archive@');
    expect(run.fields.sent).toMatchObject({
      value: { messageId: sent.messageId, refused: [], copied: true },
    });
    expect(await mailbox.mailsIn('Gesendet')).toMatchObject([{ subject, flags: ['\\Seen'] }]);
    expect(await stage.instance.plainHistory(run)).not.toContain(mailPassword);

    const { items } = await stage.call('mail.search', { subject: 'rückfrage: 5 €' });
    const read = await stage.call('mail.read', { id: items[0].id });
    expect(read).toMatchObject({
      subject,
      text: '<b>Grüße</b>',
      attachments: [{ name, type: 'application/pdf' }],
    });
    expect((await download(read.attachments[0])).equals(pdf)).toBe(true);
    expect(await mailbox.mailsIn('INBOX')).toMatchObject([{ flags: [] }]);
  });

  test('an approver who mistypes an address is told, and can still approve', async () => {
    const input = { to: 'a@example.com', subject: 'Offer', text: 'Hello' };
    const key = await stage.api.deploy({ steps: [{ id: 'send', kind: 'action', tool: 'mail.send', input }] });
    const waiting = await stage.api.run(key);
    const sendTo = (to: string) => stage.api.decide(waiting, { decision: 'approve', input: { to } });
    await expect(sendTo('b at example.com')).rejects.toThrow(
      /422[^]*input\.to[^]*no list of email addresses/,
    );
    expect((await sendTo('b@example.com')).status).toBe('completed');
    expect(stage.relay.mails.map(({ to }) => to)).toEqual([['b@example.com']]);
  });

  test('no value becomes a header, a recipient or a file of the server', async () => {
    const mail = {
      to: 'a@example.com',
      subject: 'Hello\r\nBcc: thief@example.org\r\n\r\nText',
      text: 'Hi\n.\nQUIT',
    };
    await stage.call('mail.send', mail);
    expect(
      await stage.failure('mail.send', { ...mail, to: 'a@example.com\r\nBcc: thief@example.org' }),
    ).toMatch(/to: .*no list of email addresses/);
    const attachments = [{ id: 'none', path: 'package.json' }];
    expect(await stage.failure('mail.send', { ...mail, attachments })).toMatch(/no file of this run/);
    expect(await stage.failure('mail.send', { ...mail, cc: 'unknown@example.com' })).toMatch(
      /nothing was sent.*550/,
    );

    expect(stage.relay.mails.map(({ to }) => to)).toEqual([['a@example.com']]);
    const sent = await PostalMime.parse(stage.relay.mails[0]!.raw);
    expect([sent.subject, sent.bcc, sent.text?.trim()]).toEqual([
      'Hello Bcc: thief@example.org Text',
      undefined,
      mail.text,
    ]);
  });

  test("a stranger's choice of recipient or folder needs an approval", async () => {
    for (const [tool, input] of [
      ['mail.send', { to: 'a@example.com', bcc: '{{ event.from }}', subject: 'Hello' }],
      ['mail.reply', { id: '{{ event.id }}', to: '{{ event.replyTo }}' }],
      ['mail.move', { id: '{{ event.id }}', folder: '{{ event.subject }}' }],
    ] as const) {
      const { problems } = await stage.api.ok('PUT', '/workflows/steered', {
        trigger: { type: 'integration', event: 'mail.new_mail' },
        steps: [{ id: 'write', kind: 'action', tool, input, approval: false }],
      });
      expect(JSON.stringify(problems)).toContain('allowExternal');
    }
  });

  test('a reply and a draft join the thread, whatever its headers hold', async () => {
    const headers =
      'Subject: =?utf-8?q?Rechnung=0D=0ABcc=3A_thief=40example.org?=\r\nMessage-ID: <2@example.org>';
    const [id] = await mailbox.receive([
      Buffer.from(`${headers}\r\nReferences: <1@example.org>\r\n junk\r\n\r\nHi`),
    ]);
    const thread = {
      subject: 'Re: Rechnung Bcc: thief@example.org',
      inReplyTo: '<2@example.org>',
      references: '<1@example.org> <2@example.org>',
    };
    await stage.call('mail.reply', { id, to: 'a@example.org', text: 'Thanks' });
    const draft = await stage.call('mail.draft', {
      inReplyTo: id,
      to: 'a@example.org',
      bcc: 'b@example.org',
      text: 'Maybe',
    });

    expect(stage.relay.mails.map(({ to }) => to)).toEqual([['a@example.org']]);
    expect(await PostalMime.parse(stage.relay.mails[0]!.raw)).toMatchObject(thread);
    expect(await mailbox.mailsIn('Entwürfe')).toMatchObject([
      { ...thread, bcc: [{ address: 'b@example.org' }], flags: ['\\Draft', '\\Seen'] },
    ]);
    expect(await stage.call('mail.read', { id: draft.id })).toMatchObject({ text: 'Maybe' });
  });

  test('a search combines its terms, says when it stopped, and takes commands as text', async () => {
    await mailbox.receive([{ subject: 'Old', date: new Date('2025-03-01T12:00Z') }], { flags: ['\\Seen'] });
    await mailbox.receive([
      { subject: 'Other', from: 'other@example.org', text: 'Überweisung' },
      { subject: 'New' },
    ]);
    expect(await stage.call('mail.search', { limit: 2 })).toMatchObject({
      items: [{ subject: 'New', from: 'supplier@example.org', fromName: 'Supplier' }, { subject: 'Other' }],
      complete: false,
    });
    const queries = [
      { from: 'SUPPLIER', unread: true },
      { since: '2025-03-01', before: '2025-03-02', flagged: false },
      { text: 'überweisung' },
      { subject: '" OR ALL\r\nA1 DELETE Gesendet' },
    ];
    expect(await Promise.all(queries.map(subjectsOf))).toEqual([['New'], ['Old'], ['Other'], []]);
    expect((await stage.call('mail.folders', {})).items).toContainEqual({ path: 'Gesendet', role: 'Sent' });
    expect(await stage.failure('mail.search', { folder: 'Gepruft' })).toContain('Did you mean "Geprüft"?');
  });

  test('reading decodes old encodings, keeps the bytes of files, and says what it left out', async () => {
    const euro = Buffer.from([0x35, 0x20, 0x80]);
    const oldText = (type: string, content: Buffer) => ({
      contentType: `${type}; charset=windows-1252`,
      content,
    });
    const ids = await mailbox.receive([
      {
        text: 'See the HTML',
        html: {
          raw: Buffer.concat([
            Buffer.from(
              'Content-Type: text/html; charset=windows-1252\r\n\r\n<meta charset="windows-1252"><p>',
            ),
            euro,
          ]),
        },
        attachments: [
          { filename: 'logo.png', cid: 'logo', content: readFileSync('test/fixtures/files/summe.png') },
          { filename: 'prices.txt', ...oldText('text/plain', euro), contentDisposition: 'inline' },
          { filename: 'empty.csv', content: Buffer.alloc(0) },
          { filename: false, contentType: 'message/rfc822', content: 'Subject: Inner\r\n\r\nInner text' },
        ],
      },
      Buffer.concat([
        Buffer.from('Auto-Submitted: auto-replied\r\nContent-Type: text/plain; charset=iso-8859-1\r\n\r\n'),
        euro,
      ]),
      Buffer.concat([Buffer.from('Content-Type: text/plain; charset=utf-8\r\n\r\n'), euro]),
      Buffer.from('Content-Type: multipart/mixed; boundary=missing\r\n\r\nText'),
      { text: 'Only here', html: ' ' },
    ]);
    const [mail, plain, garbled, damaged, emptyHtml] = await Promise.all(
      ids.map((id) => stage.call('mail.read', { id })),
    );
    expect(mail).toMatchObject({
      text: '5 €',
      automatic: false,
      attachments: [{ name: 'prices.txt' }, { name: 'attachment.eml' }],
      pictures: [{ name: 'logo.png' }],
      omitted: [{ name: 'empty.csv', reason: 'It is empty.' }],
    });
    expect((await download(mail.attachments[0])).equals(euro)).toBe(true);
    expect(plain).toMatchObject({
      text: '5 €',
      from: null,
      automatic: true,
    });
    expect(garbled.omitted).toMatchObject([{ reason: 'They do not fit its stated encoding.' }]);
    expect(damaged.omitted).toMatchObject([{ reason: 'Its parts are empty or damaged.' }]);
    expect(emptyHtml.text).toBe('Only here');
  });

  test('a mail is flagged and moved, and its old id then names no other mail', async () => {
    const [id] = await mailbox.receive([{ subject: 'First' }, { subject: 'Second' }]);
    await stage.call('mail.flag', { id, unread: false, flagged: true });
    const moved = await stage.call('mail.move', { id, folder: 'geprüft' });
    await stage.call('mail.flag', { id: moved.id, unread: true });
    expect(await stage.failure('mail.move', { id, folder: 'Sent' })).toMatch(/no longer in "INBOX"/);
    expect(await stage.failure('mail.flag', { id: 'INBOX/1/2', flagged: true })).toMatch(
      /no longer in "INBOX"/,
    );
    expect(await mailbox.mailsIn('Geprüft')).toMatchObject([{ subject: 'First', flags: ['\\Flagged'] }]);
    expect(await mailbox.mailsIn('INBOX')).toMatchObject([{ subject: 'Second', flags: [] }]);
  });
}
