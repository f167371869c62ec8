import { readFile } from 'node:fs/promises';
import { request } from 'node:http';
import { describe, expect, test } from '@jest/globals';
import { eventually } from '../support/eventually.ts';
import { calls } from '../support/model.ts';
import { useWorld } from '../support/world.ts';
import { inDatabase } from '../teams/people.ts';
import { deployAt, installationOf, post, runsOf, saying } from './support.ts';

const world = useWorld(
  { order: { method: 'POST', path: '/orders' } },
  { STELLWERK_PROXIES: '1', STELLWERK_LOG_LEVEL: 'debug' },
);

const deploy = (fields: object, rest: object = {}, trigger: object = {}) =>
  deployAt(world.api, {
    trigger: { type: 'public_form', fields, ...trigger },
    steps: saying('kept inside'),
    ...rest,
  });
const pageAt = async (url: string) => (await fetch(url)).text();
const storedFiles = () => inDatabase(world.instance, (db) => db.collection('files.files').countDocuments());
const note = { note: { type: 'text' } };
const scan = (name = 'scan.txt', content: string | Uint8Array = 'Summe 84,20 €') => new File([content], name);

/** Sends the page's form as a browser does: as multipart, with its hidden fields. */
function submit(url: string, page: string, values: Record<string, string | File | File[]>) {
  const form = new FormData();
  for (const [, name = '', value = ''] of page.matchAll(/type="hidden" name="(.*?)" value="(.*?)"/g))
    form.append(name, value);
  for (const [name, value] of Object.entries(values))
    for (const item of [value].flat()) form.append(name, item);
  return post(url, form, { accept: 'text/html' });
}

test('a list gets more items without starting a run, and a program is told which item is wrong', async () => {
  const items = { name: { type: 'text' }, paid: { type: 'boolean' } };
  const { key, url } = await deploy({ lines: { type: 'list', items } });
  const typed = { 'lines.0.name': '', 'lines.9.name': '<Pen>' };
  const longer = await submit(url, await pageAt(url), { ...typed, _more: 'lines' });
  expect(longer.text).toMatch(/name="lines\.0\.name"[^>]* value="&lt;Pen&gt;"[^]*name="lines\.10\.name"/);
  const refused = await post(url, JSON.stringify({ lines: [{ paid: true }] }), {
    'content-type': 'application/json',
  });
  expect(JSON.parse(refused.text).problems).toEqual([{ path: 'lines[0].name', message: 'is required' }]);
  expect(await runsOf(world.api, key)).toEqual([]);

  await submit(url, longer.text, typed);
  expect((await runsOf(world.api, key))[0]?.input).toEqual({ lines: [{ name: '<Pen>', paid: false }] });
});

test('every type of field arrives as its type, and the visitor sees nothing of the run', async () => {
  const { api } = world;
  const types = ['text', 'number', 'boolean', 'date', 'email', 'json', 'file', 'files'];
  const fields = {
    ...Object.fromEntries(types.map((type) => [type, { type }])),
    größe: { type: 'choice', options: ['S', 'M'] },
    unticked: { type: 'boolean' },
    unused: { type: 'file', required: false },
  };
  const { key, url } = await deploy(fields, {}, { thanks: 'We will be in touch.' });
  const page = await pageAt(url);
  for (const name of Object.keys(fields)) expect(page).toContain(`<label for="field-${name}">`);
  const reply = await submit(url, page, {
    text: 'two\r\nlines',
    number: '1.428,50',
    boolean: 'yes',
    date: '2027-04-03',
    email: 'a@example.com',
    json: '{"a": [1]}',
    file: scan('Größenübersicht "März".txt'),
    files: [scan('a.txt'), scan('b.txt')],
    größe: 'M',
    unused: scan('', ''),
  });
  expect([reply.status, reply.text]).toEqual([200, expect.stringContaining('We will be in touch.')]);

  const [run] = await runsOf(api, key);
  expect(run?.input).toEqual({
    text: 'two\nlines',
    number: 1428.5,
    boolean: true,
    date: '2027-04-03',
    email: 'a@example.com',
    json: { a: [1] },
    file: expect.objectContaining({ name: 'Größenübersicht "März".txt' }),
    files: ['a.txt', 'b.txt'].map((name) => expect.objectContaining({ name })),
    größe: 'M',
    unticked: false,
  });
  expect(run?.fields.text).toMatchObject({ external: true });
  expect((await api.request('GET', `/files/${(run?.input?.file as { id: string }).id}`)).text).toBe(
    'Summe 84,20 €',
  );
  expect(page + reply.text + reply.url + JSON.stringify([...reply.headers])).not.toMatch(/run_|kept inside/);
});

test('a double click and a reload make one run; another person, a change or a new page make their own', async () => {
  const { key, url } = await deploy({ ...note, file: { type: 'file' } });
  const [page, filesBefore] = [await pageAt(url), await storedFiles()];
  const values = { note: 'same', file: scan() };
  const clicks = [
    ...(await Promise.all([1, 2, 3].map(() => submit(url, page, values)))),
    await submit(url, page, values),
  ];
  expect(clicks.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
  expect(await pageAt(clicks[0]?.url ?? '')).toContain('Thank you');
  expect([(await runsOf(world.api, key)).length, await storedFiles()]).toEqual([1, filesBefore + 1]);

  await submit(url, await pageAt(url), values);
  await submit(url, page, { ...values, note: 'changed' });
  await submit(url, page, { ...values, file: scan('scan.txt', 'other content') });
  expect(await runsOf(world.api, key)).toHaveLength(4);
});

describe('problems', () => {
  const fields = {
    ...note,
    amount: { type: 'number' },
    name: { type: 'text' },
    size: { type: 'choice', options: ['S', 'M'] },
    file: { type: 'file' },
    consent: { type: 'boolean', mustBeTrue: true },
  };
  const flawed = { note: 'as typed', amount: '1.428', name: ' ', size: 'M', file: scan() };
  const notesOf = (page: string, name: string) =>
    new RegExp(`id="notes-field-${name}">(.*?)</div>`).exec(page)?.[1];

  test('stand beside their fields, what was typed is kept, and nothing is stored', async () => {
    const { key, url } = await deploy(fields);
    const filesBefore = await storedFiles();
    const { status, text } = await submit(url, await pageAt(url), flawed);
    expect(status).toBe(422);
    expect(['note', 'amount', 'name', 'file', 'consent'].map((name) => notesOf(text, name))).toEqual([
      '',
      ...['two readings', 'fill this in', 'choose this again', 'tick this box'].map((words) =>
        expect.stringContaining(words),
      ),
    ]);
    for (const kept of ['value="as typed"', 'value="1.428"', 'value="M" selected'])
      expect(text).toContain(kept);
    expect([await runsOf(world.api, key), await storedFiles()]).toEqual([[], filesBefore]);
  });

  test('are in German for a German locale', async () => {
    const { url } = await deploy(fields, { locale: 'de-AT' });
    const { text } = await submit(url, await pageAt(url), flawed);
    expect(text).toMatch(/<html lang="de">[^]*„1\.428“ ist nicht eindeutig[^]*Absenden/);
    expect(text).not.toMatch(/Please|readings|This /);
  });

  test('with files name the limit', async () => {
    const { key, url } = await deploy({ files: { type: 'files' } });
    const large = (mebibytes: number) => scan('large.bin', new Uint8Array(mebibytes * 1024 * 1024));
    const cases: [File[], number, RegExp][] = [
      [Array.from({ length: 11 }, () => scan()), 422, /at most 10 files/],
      [[scan('empty.txt', '')], 422, /is empty/],
      [[large(26)], 422, /larger than the limit of 25 MiB/],
      [[large(20), large(20), large(20)], 413, /too large.*50 MiB/],
    ];
    for (const [files, status, text] of cases)
      expect(await submit(url, '', { files })).toMatchObject({ status, text: expect.stringMatching(text) });
    expect(await runsOf(world.api, key)).toEqual([]);
  });
});

test("the author's and the visitor's text stays text", async () => {
  const markup = '"></textarea><b>{{ title }}';
  const fields = {
    short: { type: 'text', label: markup, description: markup },
    long: { type: 'text', multiline: true },
    size: { type: 'choice', options: [markup] },
    amount: { type: 'number' },
  };
  const { url } = await deploy(
    fields,
    { name: markup, description: markup },
    { thanks: markup, privacyUrl: 'https://example.com/"><b>' },
  );
  const values = { short: markup, long: markup, size: markup, amount: markup };
  const pages = [
    (await submit(url, '', { ...values, '<b>': 'unknown' })).text,
    (await submit(url, '', { ...values, amount: '1' })).text,
  ];
  for (const page of pages) expect(page).toContain('&lt;b&gt;{{ title }}');
  expect(pages.join('')).not.toContain('<b>');
});

test("a program needs no page, and cannot name one of the owner's files", async () => {
  const { api } = world;
  const { key, url } = await deploy({ ...note, file: { type: 'file', required: false } });
  expect((await post(url, new URLSearchParams({ note: 'urlencoded' }))).status).toBe(200);
  expect((await submit(url, '', { note: 'multipart' })).status).toBe(200);
  for (const key of ['first', 'first', 'second']) {
    const reply = await post(url, { note: 'JSON' }, { 'idempotency-key': key });
    expect([reply.status, Object.keys(reply.body)]).toEqual([202, ['thanks']]);
  }
  const { id } = await api.upload('LICENSE');
  expect((await post(url, { file: id, other: 1 })).body.problems).toMatchObject(
    ['other', 'note', 'file'].map((path) => ({ path })),
  );
  expect((await post(url, 'plain text')).status).toBe(415);
  expect((await runsOf(api, key)).map(({ input }) => input?.note)).toEqual([
    'urlencoded',
    'multipart',
    'JSON',
    'JSON',
  ]);
});

test('one visitor is limited, whatever address they claim, and others are not held up', async () => {
  const { key, url } = await deploy(note);
  const from = (forwardedFor: string) =>
    post(url, new URLSearchParams({ note: 'hello' }), { 'x-forwarded-for': forwardedFor });
  const replies = await Promise.all(
    Array.from({ length: 35 }, (_, index) => from(`192.0.2.${index}, 198.51.100.1`)),
  );
  const refused = replies.filter(({ status }) => status === 429);
  expect(refused).toHaveLength(5);
  expect([refused[0]?.headers.has('retry-after'), refused[0]?.text]).toEqual([
    true,
    expect.stringContaining('wait a minute'),
  ]);
  expect((await from('198.51.100.2')).status).toBe(200);
  expect(await runsOf(world.api, key)).toHaveLength(31);
});

test('a paused form says so, and an old address shows nothing', async () => {
  const { api } = world;
  const { key, url } = await deploy(note, { name: 'Feedback' });
  await api.ok('PUT', installationOf(key), { paused: true });
  expect(await pageAt(url)).toContain('paused');
  expect((await submit(url, '', { note: 'late' })).status).toBe(409);
  await api.ok('POST', `${installationOf(key)}/rotate`);
  const gone = await submit(url, '', { note: 'late' });
  expect([gone.status, gone.text.includes('Feedback'), await runsOf(api, key)]).toEqual([404, false, []]);
});

test('a case that does not belong is skipped, and the visitor is thanked all the same', async () => {
  const { key, url } = await deploy(note, {}, { responsibility: 'Repairs only.' });
  world.model.script(calls('decide', { responsible: false, reason: 'It is advertising.' }));
  expect((await submit(url, '', { note: 'Cheap watches' })).text).toContain('Thank you');
  await eventually(
    'the skip',
    async () => (await world.api.ok('GET', `/runs?workflow=${key}&status=skipped`)).items.length,
  );
  expect(world.model.toldBefore(1)).toContain('Cheap watches');
});

test('the example keeps a request', async () => {
  const { api } = world;
  const { key, url } = await deployAt(
    api,
    await readFile('examples/repair-request.yaml', 'utf8'),
    'repair-request',
  );
  const values = {
    name: 'Flat 4',
    email: 'a@example.com',
    area: 'Water',
    details: 'A tap drips.',
    consent: 'yes',
  };
  await submit(url, await pageAt(url), values);
  const runs = await Promise.all((await runsOf(api, key)).map((run) => api.rested(run)));
  expect(runs).toMatchObject([{ output: 'Water, reported by Flat 4' }]);
});

test('uploads beyond the memory set aside for them get 429, and the room comes back', async () => {
  const { url } = await deploy({ file: { type: 'file' } });
  const headers = { 'content-type': 'multipart/form-data; boundary=b' };
  const unfinished = Array.from({ length: 11 }, () => request(url, { method: 'POST', headers }));
  const bytes = Buffer.alloc(49 * 1024 * 1024);
  const refusal = await new Promise((resolve) => {
    for (const upload of unfinished)
      upload
        .on('response', resolve)
        .on('error', () => {})
        .write(bytes);
  });
  expect(refusal).toMatchObject({ statusCode: 429, headers: { 'retry-after': '10' } });
  for (const upload of unfinished) upload.destroy();
  const page = await pageAt(url);
  const large = scan('large.txt', new Uint8Array(24 * 1024 * 1024));
  await eventually('room', async () => (await submit(url, page, { file: large })).status === 200);
});
