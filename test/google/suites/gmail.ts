import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import type { mongo } from 'mongoose';
import { inDatabase } from '../../teams/people.ts';
import { Failure } from '../fake/api.ts';
import { attempt, call, deployCall, download, refusal, uploadBytes, type GoogleWorld } from '../support.ts';

const pdf = readFileSync('test/fixtures/files/summe.pdf');

export function gmailTests(world: GoogleWorld): void {
  const { gmail } = world.google;

  test('a search reads every page, or says that it stopped', async () => {
    for (let n = 1; n <= 23; n++) await gmail.receive({ subject: `Paged ${n}`, text: 'R&D' });
    const all = await call(world.api, 'gmail.search', { subject: 'Paged', limit: 23 });
    expect([all.items.length, all.complete]).toEqual([23, true]);
    expect(all.items[0]).toMatchObject({
      subject: 'Paged 23',
      snippet: 'R&D',
      from: 'Lieferant <billing@supplier.example>',
    });
    const some = await call(world.api, 'gmail.search', { query: 'Paged' });
    expect([some.items.length, some.complete]).toEqual([20, false]);
  });

  test('a subject brings no operator into a search', async () => {
    const found = await call(world.api, 'gmail.search', {
      subject: 'x" OR from:"boss',
      from: 'a@example.com',
    });
    expect(found).toEqual({ items: [], complete: true });
    const query = world.google.called('messages.list').at(-1)?.query.get('q');
    expect(query).toBe('from:"a@example.com" subject:"x OR from: boss"');
  });

  test.concurrent('a mail is read as its recipient saw it, and an empty attachment is named', async () => {
    const { id } = await gmail.receive({
      subject: 'Rechnung für März',
      replyTo: 'accounts@supplier.example',
      text: 'See the HTML part',
      html: '<p>Summe: 84,20&nbsp;&euro;</p><img src="cid:logo">',
      attachments: [
        { filename: 'logo.png', cid: 'logo', content: readFileSync('test/fixtures/files/summe.png') },
        { filename: 'Größe.pdf', content: pdf },
        { filename: 'empty.txt', content: '' },
      ],
    });
    const mail = await call(world.api, 'gmail.read', { id });
    expect(mail).toMatchObject({
      subject: 'Rechnung für März',
      from: 'billing@supplier.example',
      replyTo: 'accounts@supplier.example',
      text: expect.stringMatching(/^Summe: 84,20\s€$/),
      attachments: [{ name: 'Größe.pdf', type: 'application/pdf' }],
      pictures: [{ name: 'logo.png' }],
      omitted: [{ name: 'empty.txt', reason: expect.stringContaining('empty') }],
    });
    expect(await download(world.api, mail.attachments[0])).toEqual(pdf);
  });

  test.concurrent('the euro sign of an old mail program survives', async () => {
    const raw =
      'Subject: =?windows-1252?Q?5_=80?=\r\nContent-Type: text/plain; charset=iso-8859-1\r\n\r\nGr\xfc\xdfe, 5 \x80';
    const { id } = await gmail.receive(Buffer.from(raw, 'latin1'));
    expect(await call(world.api, 'gmail.read', { id })).toMatchObject({ subject: '5 €', text: 'Grüße, 5 €' });
  });

  const level = (n: number) => `Content-Type: multipart/mixed; boundary=b${n}x\r\n\r\n--b${n}x\r\n`;
  test.concurrent.each([
    ['is nested too deeply', Array.from({ length: 1000 }, (_, n) => level(n)).join('')],
    ['has no line feeds', 'From: a@example.com\rSubject: Hi\r\rHello'],
  ])('a mail that %s says so, and gives no empty text', async (_flaw, raw) => {
    const mail = await gmail.receive({ subject: 'Damaged' });
    mail.raw = Buffer.from(raw);
    const read = await call(world.api, 'gmail.read', { id: mail.id });
    expect(read).toMatchObject({ text: null, omitted: [{ name: 'the whole mail' }] });
  });

  test.concurrent('a reply and a draft join the thread of their mail', async () => {
    const { id, threadId } = await gmail.receive({
      subject: 'Größe?',
      messageId: '<b@x>',
      references: '<a@x>',
    });
    const letter = { to: 'billing@supplier.example', text: 'XL' };
    expect(await call(world.api, 'gmail.reply', { ...letter, id })).toMatchObject({ threadId });
    expect(await call(world.api, 'gmail.create_draft', { ...letter, answers: id })).toMatchObject({
      threadId,
    });
    const answer = { parsed: { inReplyTo: '<b@x>', references: '<a@x> <b@x>' } };
    expect(gmail.labelled('SENT', 'Re: Größe?')).toMatchObject([answer]);
    expect(gmail.labelled('DRAFT', 'Re: Größe?')).toMatchObject([answer]);
  });

  test.concurrent(
    'a large attachment arrives whole, and a line break in the subject adds no header',
    async () => {
      const bytes = randomBytes(1_000_000);
      const letter = {
        to: '"Müller, Jo" <jo@example.com>; b@example.com',
        bcc: ['c@example.com'],
        subject: 'Large\r\nBcc: x@example.com',
        attachments: '{{ file }}',
      };
      const { id } = await call(
        world.api,
        'gmail.send',
        letter,
        await uploadBytes(world.api, 'data.bin', bytes),
      );
      const sent = gmail.messages.get(id)?.parsed;
      expect(sent).toMatchObject({
        to: [{ name: 'Müller, Jo', address: 'jo@example.com' }, { address: 'b@example.com' }],
        bcc: [{ address: 'c@example.com' }],
        subject: 'Large Bcc: x@example.com',
      });
      expect(bytes.equals(new Uint8Array(sent?.attachments[0]?.content as ArrayBuffer))).toBe(true);
    },
  );

  test.concurrent('labels are named as people type them', async () => {
    const mail = await gmail.receive({ subject: 'Labelled' });
    await call(world.api, 'gmail.label', { id: mail.id, add: ' gepru\u0308ft ', remove: ['unread'] });
    expect(mail.labelIds).toEqual(['INBOX', 'Label_7']);
  });

  test.concurrent.each([
    ['gmail.label', { id: 'a', add: 'Geprüfd' }, 'Geprüft'],
    ['gmail.label', { id: 'a', add: 'trash' }, 'does not add TRASH'],
    ['gmail.send', { to: ' ', subject: 'No' }, 'needs an address'],
    ['gmail.read', { id: 'a' }, 'no mail with that id'],
    ['gmail.send', { to: 'jo at example.com', subject: 'No' }, 'is no list of email addresses'],
    [
      'gmail.send',
      { to: 'a@example.com', subject: 'No', attachments: '/etc/hostname' },
      'no file of this run',
    ],
  ])('%s refuses %j', async (tool, input, cause) => {
    expect(await refusal(world.api, tool, input)).toContain(cause);
    expect([...gmail.labelled('SENT', 'No'), ...gmail.labelled('DRAFT', 'No')]).toEqual([]);
  });

  test('a draft that its owner sends by hand while a limit is waited out is not sent again', async () => {
    world.google.meddle = (request) => {
      if (request.name !== 'drafts.send') return undefined;
      world.google.meddle = () => undefined;
      gmail.sendDraft(request);
      return new Failure(403, 'dailyLimitExceeded');
    };
    const { id } = await call(world.api, 'gmail.send', { to: 'a@example.com', subject: 'By hand' });
    expect(gmail.labelled('SENT', 'By hand').map((mail) => mail.id)).toEqual([id]);
  });

  test('a cancel during a quick read leaves no draft of the mail that was to follow', async () => {
    const { api, instance } = world;
    const search = { id: 'search', kind: 'action', tool: 'gmail.search', next: 'send' };
    const input = { to: 'a@example.com', subject: 'Called off' };
    const send = { id: 'send', kind: 'action', tool: 'gmail.send', input, approval: false };
    const key = await api.deploy({ steps: [{ ...search, input: { subject: 'None such' } }, send] });
    const started = api.start(key);
    world.google.meddle = async () => {
      world.google.meddle = () => undefined;
      await api.ok('POST', `/runs/${(await started).id}/cancel`);
      return undefined;
    };
    await instance.executionEnded(await started);
    expect([...gmail.labelled('DRAFT', 'Called off'), ...gmail.labelled('SENT', 'Called off')]).toEqual([]);
  });

  test('a repeat does not send the draft of a worker that lost the claim', async () => {
    const letter = { to: 'a@example.com', subject: 'Raced' };
    const started = world.api.start(await deployCall(world.api, 'gmail.send', letter));
    const keepAnotherDraft = async (db: mongo.Db) => {
      const { draftId, threadId } = await call(world.api, 'gmail.create_draft', letter);
      const draft = { id: draftId, message: { id: gmail.labelled('DRAFT', 'Raced')[0]?.id, threadId } };
      const journal = db.collection<{ _id: string; content: object }>('journal');
      const first = await journal.findOne({ run: (await started).id, type: 'memory' });
      const content = { json: JSON.stringify({ draft, digest: null, earlier: [] }) };
      await journal.insertOne({ ...first, _id: first!._id.replace(/1$/, '2'), content });
    };
    world.google.meddle = async ({ name }) => {
      if (name !== 'drafts.send') return undefined;
      world.google.meddle = () => undefined;
      gmail.discardDraft('Raced');
      await inDatabase(world.instance, keepAnotherDraft);
      return new Failure(500, 'backendError');
    };
    const run = await world.api.rested(await started);
    expect(run.interruption?.reason).toBe('outcome_unknown');
    expect([gmail.labelled('DRAFT', 'Raced').length, gmail.labelled('SENT', 'Raced')]).toEqual([1, []]);
  });

  test('a mail whose answer is lost is found, and not sent again', async () => {
    world.google.meddle = ({ name }) => (name === 'drafts.send' ? 'drop' : undefined);
    const run = await attempt(world.api, 'gmail.send', {
      to: 'a@example.com',
      subject: 'Dropped',
      text: 'Hi',
    });
    expect(gmail.labelled('SENT', 'Dropped')).toHaveLength(1);
    expect(run.fields.answer).toMatchObject({ value: { id: gmail.labelled('SENT', 'Dropped')[0]?.id } });
  });
}
