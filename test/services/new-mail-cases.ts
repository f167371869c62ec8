import { readFileSync } from 'node:fs';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { Mailbox } from './mailbox.ts';
import { slackToken, type Stage } from './stage.ts';
import { subjectAsOutput, Watcher } from './watcher.ts';

const dayMs = 24 * 3600_000;

export function newMailCases(stage: Stage): void {
  let mailbox: Mailbox;
  let watcher: Watcher;
  beforeEach(async () => void (mailbox = await Mailbox.connect(stage)));
  afterEach(() => watcher.remove());

  test('a folder that is numbered anew loses no mail, repeats none and brings up no old one', async () => {
    // Not one that the server creates when asked for it: a poll could then take its name before the rebuilt one does.
    const folder = 'Rückfragen';
    await stage.dovecot.as(mailbox.address, (client) => client.mailboxCreate(folder));
    const longAgo = new Date(Date.now() - 30 * dayMs);
    await mailbox.receive([{ subject: 'Old 1' }, { subject: 'Old 2' }], {
      folder,
      at: new Date(Date.now() - 60_000),
    });
    watcher = await Watcher.install(stage.api, { folder });
    // The server keeps whole seconds.
    const at = new Date(Date.now() + 1000);
    await mailbox.receive([{ subject: 'Seen' }], { folder, at });
    await watcher.started(1);

    await stage.dovecot.as(mailbox.address, async (client) => {
      await client.mailboxCreate('Rebuilt');
      await mailbox.receive([{ subject: 'Unseen' }, { subject: 'Old, and copied badly', date: longAgo }], {
        folder: 'Rebuilt',
        at,
      });
      await client.mailboxOpen(folder);
      await client.messageCopy('1:*', 'Rebuilt');
      await client.mailboxClose();
      await client.mailboxRename(folder, 'Replaced');
      await client.mailboxRename('Rebuilt', folder);
    });
    expect(await watcher.outputs()).toEqual(['Seen', 'Unseen']);
  });

  test("a workflow's own mail and own move do not set it off, but a look-alike, another's mail and an answer do", async () => {
    const scan = (page: number) => Buffer.from(`Subject: Parked\r\n\r\nPage ${page}`);
    const [parked] = await mailbox.receive([scan(1)], { folder: 'Geprüft' });
    const action = { kind: 'action', approval: false };
    watcher = await Watcher.install(stage.api, {}, [
      {
        id: 'first',
        kind: 'condition',
        rules: [{ field: 'event.subject', op: 'eq', value: 'Start', next: 'send' }],
        otherwise: 'end',
      },
      {
        ...action,
        id: 'send',
        tool: 'mail.send',
        input: { to: mailbox.address, subject: 'Own', text: 'Hi' },
        next: 'move',
      },
      { ...action, id: 'move', tool: 'mail.move', input: { id: parked, folder: 'Inbox' }, next: 'end' },
      subjectAsOutput,
    ]);
    await mailbox.receive([{ subject: 'Start' }]);
    const [run] = await watcher.started(1);
    await stage.api.until(run!, 'completed');
    const [, own, moved] = await mailbox.mailsIn('INBOX');
    expect([own?.subject, moved?.subject]).toEqual(['Own', 'Parked']);

    await mailbox.receive([
      { subject: 'Answer', inReplyTo: own?.messageId, references: own?.messageId },
      scan(2),
    ]);
    await stage.call('mail.send', { to: mailbox.address, subject: 'From another workflow', text: 'Hi' });
    expect(await watcher.outputs()).toEqual(['Answer', 'From another workflow', 'Parked', 'Start']);
  });

  test('attachments are files of the run, mails with the same headers count each, and a monstrous one holds up no other', async () => {
    watcher = await Watcher.install(stage.api, { from: 'Supplier@', subject: 'märz' }, [
      {
        id: 'any',
        kind: 'condition',
        rules: [{ field: 'event.attachments', op: 'empty', next: 'end' }],
        otherwise: 'read',
      },
      {
        id: 'read',
        kind: 'action',
        tool: 'files.read',
        input: { file: '{{ event.attachments | first }}' },
        fills: { text: '{{ result.text }}' },
        next: 'sum',
      },
      { id: 'sum', kind: 'output', value: '{{ event.attachments[0].name }}: {{ text }}' },
      subjectAsOutput,
    ]);
    const levels = Array.from(
      { length: 300 },
      (_, level) => `Content-Type: multipart/mixed; boundary=b${level}x\r\n\r\n--b${level}x\r\n`,
    );
    const attachments = [
      { filename: 'Größenübersicht März.pdf', content: readFileSync('test/fixtures/files/summe.pdf') },
    ];
    await mailbox.receive([
      Buffer.from(`From: supplier@example.org\r\nSubject: Nested März\r\n${levels.join('')}\r\nHi`),
      ...['1', '2'].map((page) =>
        Buffer.from(`From: supplier@example.org\r\nSubject: Scan März\r\n\r\nPage ${page}`),
      ),
      { subject: 'April', attachments },
      { subject: 'März', from: 'other@example.org', attachments },
      { subject: 'Rechnung März', attachments },
    ]);
    expect(await watcher.outputs()).toEqual([
      expect.stringMatching(/^Größenübersicht März.pdf: .*Summe 84,20 €/s),
      'Nested März',
      'Scan März',
      'Scan März',
    ]);
  });

  test('the example announces an invoice, and answers it once that is approved', async () => {
    await stage.connect('slack', { token: slackToken });
    const source = readFileSync('examples/mail-to-slack.yaml', 'utf8');
    watcher = new Watcher(stage.api, await stage.api.deploy(source, 'mail-to-slack'));
    const attachments = [{ filename: '17.pdf', content: readFileSync('examples/files/invoice.pdf') }];
    await mailbox.receive([{ subject: 'Invoice 17', replyTo: 'billing@example.org', attachments }]);
    const [run] = await watcher.started(1);
    const waiting = await stage.api.rested(run!);
    expect(waiting.pending).toMatchObject([{ tool: 'mail.reply', input: { to: 'billing@example.org' } }]);
    expect((await stage.api.decide(waiting)).output).toBe('Confirmed to billing@example.org');
    expect(stage.relay.mails.map(({ to }) => to)).toEqual([['billing@example.org']]);
    expect((await stage.call('slack.read', { channel: '#invoices', limit: 1 })).items).toMatchObject([
      { text: 'supplier@example.org sent 17.pdf: Invoice 17' },
    ]);
  });
}
