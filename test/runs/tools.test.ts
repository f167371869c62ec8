import { readFile } from 'node:fs/promises';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { eventually } from '../support/eventually.ts';
import { calls, finishes } from '../support/model.ts';
import { Service } from '../support/service.ts';
import { cancelOpenRuns, erpToken, useBareWorld, useErpTools } from '../support/world.ts';
import { inDatabase } from '../teams/people.ts';
import { clientCredentials } from './client-credentials.ts';

const world = useBareWorld({ STELLWERK_PATIENCE_SECONDS: '1' });

const form = (fields: object) => ({ type: 'form', fields });
const output = (id: string, value: unknown) => ({ id, kind: 'output', value });
const runSteps = async (...steps: object[]) => world.api.run(await world.api.deploy({ steps }));

describe('HTTP tools', () => {
  afterAll(() => cancelOpenRuns(world.api));
  const tools = {
    get: { method: 'GET', path: '/items/{id}', readOnly: true },
    list: { method: 'GET', path: '/list', readOnly: true, timeoutSeconds: 1 },
    slow: { method: 'POST', path: '/slow', timeoutSeconds: 120 },
    form: { method: 'POST', path: '/form', body: 'form' },
  };
  useErpTools(world, tools);

  /** Also on loopback, but not among the allowed hosts. */
  let stranger: Service;
  beforeAll(async () => void (stranger = await Service.start()));
  afterAll(() => stranger.stop());

  const step = (tool: string, input: object = {}) => ({
    id: 'call',
    kind: 'action',
    tool: `erp.${tool}`,
    input,
    approval: false,
    fills: { answer: '{{ result }}' },
  });
  const call = async (tool: string, input?: object) =>
    world.api.run(await world.api.deploy({ steps: [step(tool, input)] }));

  describe('requests', () => {
    test('a path value is encoded, and the rest goes into the query', async () => {
      await call('get', { id: 'a/b?c#ü', tag: ['x y', 'z&'], none: null });
      expect(world.erp.requests[0]?.url).toBe('/items/a%2Fb%3Fc%23%C3%BC?tag=x+y&tag=z%26');
    });

    test('the path values "..", "." and "../admin" are refused', async () => {
      const trigger = { type: 'form', fields: { id: { type: 'text' } } };
      const key = await world.api.deploy({ trigger, steps: [step('get', { id: '{{ id }}' })] });
      for (const id of ['..', '.', '../admin'])
        expect((await world.api.run(key, { id })).error?.message).toContain('cannot be "." or ".."');
      expect(world.erp.requests).toEqual([]);
    });

    test('a form body is encoded as a form', async () => {
      await call('form', { text: 'a=b&c €', count: 2 });
      expect(world.erp.requests[0]).toMatchObject({
        text: 'text=a%3Db%26c+%E2%82%AC&count=2',
        headers: { 'content-type': 'application/x-www-form-urlencoded' },
      });
    });

    test.each([
      [{ type: 'header', name: 'X-Api-Key', value: 'header-secret' }, { 'x-api-key': 'header-secret' }],
      [
        { type: 'basic', username: 'clerk', password: 'basic-secret' },
        { authorization: `Basic ${btoa('clerk:basic-secret')}` },
      ],
    ])('credentials %j are sent, and never shown', async (auth, headers) => {
      world.erp.on('/list', (request) => ({ body: request.headers }));
      const saved = await world.putErp(tools, { auth });
      const run = await call('list');
      expect(world.erp.requests[0]?.headers).toMatchObject(headers);
      const shown = JSON.stringify([
        saved,
        run,
        await world.api.ok('GET', '/integrations'),
        await world.api.ok('GET', '/tools'),
      ]);
      for (const secret of ['-secret', ...Object.values(headers)]) expect(shown).not.toContain(secret);
    });

    test('an answer in Latin-1 or with a byte order mark reads as one in UTF-8', async () => {
      const latin1 = {
        headers: { 'content-type': 'application/json; charset=ISO-8859-1' },
        text: Buffer.from('"März"', 'latin1'),
      };
      world.erp.on('/list', (_request, count) => (count === 1 ? latin1 : { text: '\uFEFF"März"' }));
      for (const run of [await call('list'), await call('list')])
        expect(run.fields.answer).toMatchObject({ value: 'März' });
    });
  });

  describe('the guard', () => {
    test.each(['127.0.0.1', 'localhost'])('a private host (%s) is refused, with the remedy', async (host) => {
      await world.putErp(tools, { baseUrl: stranger.url.replace('127.0.0.1', host) });
      expect((await call('form')).error?.message).toMatch(/private address.*STELLWERK_ALLOW_HOSTS/);
      expect(stranger.requests).toEqual([]);
    });

    test('a read follows a redirect, but not to a private host', async () => {
      const { erp } = world;
      erp.on('/list', (_request, count) => ({
        status: 302,
        headers: { location: count === 1 ? '/moved' : `${stranger.url}/inside` },
      }));
      expect((await call('list')).status).toBe('completed');
      expect(erp.received('/moved')[0]?.headers.authorization).toBe(`Bearer ${erpToken}`);
      expect((await call('list')).error?.message).toContain('private address');
      expect(stranger.requests).toEqual([]);
    });
  });

  describe('a service in trouble', () => {
    test('a read that times out backs off, and waits for a person when patience runs out', async () => {
      const { api, erp } = world;
      erp.on('/list', () => 'hold');
      const run = await call('list');
      expect(run.interruption).toEqual({
        id: expect.any(String),
        reason: 'timeout',
        message: expect.stringContaining('stopped trying'),
      });
      erp.reset();
      expect((await api.ok('POST', `/runs/${run.id}/resume?wait=60`)).status).toBe('completed');
    });

    test('a failed and an interrupted run read German for those who ask for it, and English otherwise', async () => {
      const { api, erp } = world;
      const inGerman = (path: string) => api.request('GET', path, undefined, { 'accept-language': 'de' });
      erp.on('/form', () => ({ status: 400, body: 'closed' }));
      const failed = await call('form');
      const english = 'erp.form failed: the service answered 400: "closed".';
      const german = expect.stringMatching(/^erp\.form ist fehlgeschlagen: Der Dienst .*400.*closed/);
      const showing = (message: unknown) => ({
        error: { step: 'call', message },
        steps: [{ error: message }],
      });
      const eventIn = ({ text }: { text: string }) => JSON.parse(text.slice('data: '.length));
      const path = `/runs/${failed.id}`;
      expect(failed).toMatchObject(showing(english));
      expect(eventIn(await api.request('GET', `${path}/events`))).toMatchObject(showing(english));
      expect((await inGerman(path)).body).toMatchObject(showing(german));
      expect(eventIn(await inGerman(`${path}/events`))).toMatchObject(showing(german));
      expect((await api.ok('GET', `${path}/journal`)).items).toMatchObject([
        { content: { detail: 'the service answered 400: "closed"' } },
      ]);
      expect((await inGerman(`${path}/journal`)).body.items).toMatchObject([
        { content: { detail: expect.stringMatching(/^Der Dienst /) } },
      ]);

      erp.on('/form', () => ({ status: 500, body: 'broken' }));
      const { id, interruption } = await call('form');
      const doubt = expect.stringMatching(/^Ob erp\.form ausgeführt wurde, ist unklar: Der Dienst .*500/);
      expect(interruption?.message).toBe(
        'Whether erp.form took effect is unknown: the service answered 500: "broken". Check in the service whether it ' +
          'holds these values. Then resume with "done" or "not_done", or discard the run.',
      );
      expect((await inGerman(`/runs/${id}`)).body.interruption.message).toEqual(doubt);
      expect((await inGerman(`/inbox/${interruption?.id}`)).body.item.message).toEqual(doubt);
      expect((await inGerman('/runs/causes')).body.items).toContainEqual(
        expect.objectContaining({ message: doubt }),
      );
      for (const each of [`/runs/${id}/journal`, '/inbox', '/runs', '/runs/causes'])
        expect((await api.request('GET', each)).text).not.toContain('"de":');
    });

    test('a write that never connected is tried again, and is in no doubt', async () => {
      const { api, erp } = world;
      const port = Number(new URL(erp.url).port);
      const key = await api.deploy({ steps: [step('form')] });
      await erp.stop();
      const run = await api.run(key);
      world.erp = await Service.start(port);
      expect(run.interruption).toMatchObject({
        reason: 'overloaded',
        message: expect.stringContaining('ECONNREFUSED'),
      });
      expect((await api.ok('POST', `/runs/${run.id}/resume?wait=60`)).status).toBe('completed');
      expect(world.erp.requests).toHaveLength(1);
    });

    test('a tool that may be slow runs as a regular activity', async () => {
      const run = await call('slow');
      expect(run.status).toBe('completed');
      expect(await world.instance.history(run)).toContain('ACTIVITY_TASK_SCHEDULED');
    });

    test('many calls that hang on one host leave room for other runs', async () => {
      const { api, erp } = world;
      const releases: (() => void)[] = [];
      erp.on('/form', () => new Promise((resolve) => releases.push(() => resolve({}))));
      const [hanging, quick] = [
        await api.deploy({ steps: [step('form')] }),
        await api.deploy({ steps: [step('list')] }),
      ];
      const runs = await Promise.all(Array.from({ length: 30 }, () => api.start(hanging)));
      await eventually('all calls', () => releases.length === 30);
      expect((await api.run(quick)).status).toBe('completed');
      for (const release of releases) release();
      for (const run of runs) expect((await api.rested(run)).status).toBe('completed');
      expect(erp.received('/form')).toHaveLength(30);
    });
  });
});

describe("OAuth's client credentials", () => clientCredentials(world));

describe('files that a run makes or fetches', () => {
  useErpTools(world, {
    upload: { method: 'POST', path: '/upload', body: 'multipart' },
    put: { method: 'PUT', path: '/put', body: 'raw', bodyFrom: 'file' },
    get: { method: 'GET', path: '/get', readOnly: true },
  });
  const action = (id: string, tool: string, input: object, next?: string) => ({
    ...{ id, kind: 'action', tool, input, next },
    fills: { [id]: '{{ result }}' },
  });
  const download = async ({ id }: { id: string }, api = world.api) =>
    Buffer.from(await (await api.fetch(`/files/${id}`)).arrayBuffer());

  test('a letter needs no approval, keeps its origins, is uploaded as it was shown, and is rehearsed', async () => {
    const { api, erp } = world;
    const workflow = (text: string) => ({
      locale: 'de-DE',
      trigger: form({ name: { type: 'text' } }),
      steps: [
        action('letter', 'files.write', { name: 'Brief.pdf', text }, 'table'),
        action('table', 'files.write', { name: 'a.csv', rows: [{ net: 1.5, name: '{{ name }}' }] }, 'read'),
        action('read', 'files.read', { file: '{{ letter }}' }, 'put'),
        { ...action('put', 'erp.put', { file: '{{ table }}' }, 'upload'), approval: false },
        action('upload', 'erp.upload', { file: '{{ letter }}' }),
      ],
    });
    const key = await api.deploy(workflow('# Für {{ name }}'));
    const waiting = await api.run(key, { name: '*Łódź* Αθήνα Київ' });
    const [letter] = waiting.files!;
    expect(waiting.fields.letter).toMatchObject({ value: letter, origins: ['trigger'] });
    expect(waiting.fields.read).toMatchObject({
      value: { text: expect.stringContaining('Für *Łódź* Αθήνα Київ') },
    });
    expect(waiting.pending).toMatchObject([
      { input: { file: { name: 'Brief.pdf', type: 'application/pdf' } } },
    ]);
    expect((await api.decide(waiting)).status).toBe('completed');
    expect(erp.received('/put')[0]?.text).toBe('\uFEFFnet;name\r\n1,5;*Łódź* Αθήνα Київ\r\n');
    expect(erp.received('/upload')[0]?.bytes.includes(await download(letter!))).toBe(true);

    await api.ok('PUT', `/workflows/${key}`, workflow('# An {{ name }}'));
    const rehearsal = await api.ok('POST', `/workflows/${key}/rehearsals?wait=60`, {});
    expect(rehearsal.items[0].changes).toContainEqual(
      expect.objectContaining({ name: 'files.write', values: [expect.objectContaining({ path: 'text' })] }),
    );
  });

  test('an agent makes a file, and an approver can open the one that it names by its id', async () => {
    const { api, erp, model } = world;
    const approver = await api.newMember();
    const making = calls('files__write', { name: 'a.xlsx', rows: [['01067']] });
    model.script(making, making, ({ messages }) =>
      calls('erp__put', { file: /[0-9a-f]{24}/.exec(JSON.stringify(messages.at(-1)))?.[0] }),
    );
    const tools = [{ tool: 'files.write' }, { tool: 'erp.put', approval: { approvers: [approver.id] } }];
    const waiting = await runSteps({ id: 'work', kind: 'agent', instruction: 'Send a workbook.', tools });
    expect(waiting.files).toHaveLength(1);
    const [item] = (await approver.ok('GET', '/inbox')).items;
    expect(item.show['Files it sends'].value).toEqual(waiting.files);
    const shown = await download(waiting.files![0]!, approver);
    model.script(finishes({}));
    await approver.ok('POST', `/approvals/${item.id}`, { decision: 'approve' });
    await api.until(waiting, 'completed');
    expect(erp.received('/put')[0]?.bytes).toEqual(shown);
  });

  test('a file that was stored in part when its worker died is completed, and stays one file', async () => {
    const { api, erp } = world;
    const pdf = Buffer.alloc(600_000, '%PDF\u00ff');
    erp.on('/get', () => ({ headers: { 'content-type': 'application/pdf' }, text: pdf }));
    const waiting = await runSteps(
      action('first', 'erp.get', {}, 'pause'),
      action('pause', 'erp.upload', {}, 'again'),
      action('again', 'erp.get', {}),
    );
    const [file] = waiting.files!;
    await inDatabase(world.instance, async (db) => {
      const { _id } = (await db.collection('files.files').findOneAndDelete({ filename: 'get.pdf' }))!;
      await db.collection('files.chunks').deleteOne({ files_id: _id, n: 2 });
    });
    const run = await api.decide(waiting);
    expect([run.files, run.fields.again]).toMatchObject([[file], { value: file }]);
    expect((await download(file!)).equals(pdf)).toBe(true);
  });

  test('a model and the journal learn of the next page, and the result stays as it is', async () => {
    const { api, erp, model } = world;
    erp.on('/get', () => ({ headers: { link: '</get?page=2>; rel="next"' }, body: [1] }));
    model.script(calls('erp__get', {}), finishes({}));
    const run = await runSteps(action('page', 'erp.get', {}, 'work'), {
      ...{ id: 'work', kind: 'agent', instruction: 'Count.', tools: [{ tool: 'erp.get' }] },
    });
    const nextPage = `${erp.url}/get?page=2`;
    expect(run.fields.page).toMatchObject({ value: [1] });
    expect((await api.ok('GET', `/runs/${run.id}/journal`)).items[0].content.answer).toMatchObject({
      nextPage,
    });
    expect(JSON.stringify(model.requests.at(-1))).toContain(nextPage);
  });
});

describe('values', () => {
  useErpTools(world, {
    mail: { method: 'POST', path: '/mails' },
    list: { method: 'GET', path: '/list', readOnly: true },
  });

  test('publishing warns of a field that a branch does not fill', async () => {
    const rules = [{ field: 'long', op: 'eq', value: true, next: 'sum' }];
    await world.api.ok('PUT', '/workflows/branches', {
      trigger: form({ long: { type: 'boolean' } }),
      steps: [
        { id: 'check', kind: 'condition', rules, otherwise: 'send' },
        { id: 'sum', kind: 'set', fills: { summary: 'Short' }, next: 'send' },
        {
          id: 'send',
          kind: 'action',
          tool: 'erp.mail',
          input: { text: 'Info: {{ summary }}' },
          approval: false,
        },
      ],
    });
    const { warnings } = await world.api.ok('POST', '/workflows/branches/publish');
    expect(warnings).toMatchObject([{ path: 'steps[2].input.text' }]);
  });

  test('values stay values, with every digit, from form to service and back', async () => {
    const { api, erp } = world;
    erp.on('/mails', () => ({
      text: '{"id": 9007199254740993, "$set": {"a.b": 1}, "__proto__": {"x": 1}}',
    }));
    const key = await api.deploy({
      trigger: form({ constructor: { type: 'text' }, big: { type: 'number' } }),
      steps: [
        {
          id: 'constructor',
          kind: 'action',
          tool: 'erp.mail',
          approval: false,
          input: { text: '{{ constructor }}', big: '{{ big }}' },
          fills: { all: '{{ result }}' },
          next: 'end',
        },
        output('end', '{{ all }}'),
      ],
    });
    const input = '{"input": {"constructor": "\\"}, {{ big }} $& ✓", "big": 12345678901234567890}}';
    const { text } = await api.request('POST', `/workflows/${key}/runs?wait=60`, input);
    expect(erp.requests[0]?.text).toBe('{"text":"\\"}, {{ big }} $& ✓","big":12345678901234567890}');
    expect(text).toContain('"output":{"id":9007199254740993,"$set":{"a.b":1},"__proto__":{"x":1}}');
  });

  test('a result of many megabytes passes through, and one beyond the limit fails the step by name', async () => {
    const { api, erp } = world;
    erp.on('/list', (_request, count) => ({
      body: { text: 'x'.repeat(count === 1 ? 6_000_000 : 17 * 1024 * 1024) },
    }));
    const run = await runSteps(
      { id: 'read', kind: 'action', tool: 'erp.list', fills: { text: '{{ result.text }}' }, next: 'send' },
      { id: 'send', kind: 'action', tool: 'erp.mail', input: { text: '{{ text }}' }, approval: false },
    );
    expect([run.status, erp.received('/mails')[0]?.text.length]).toEqual(['completed', 6_000_011]);
    expect((await api.run(run.workflow)).error?.message).toContain('limit of 16 MiB');
  });
});

describe('files', () => {
  afterAll(() => cancelOpenRuns(world.api));
  useErpTools(world, { mail: { method: 'POST', path: '/mails', body: 'multipart' } });

  const fixture = (name: string) => `test/fixtures/files/${name}`;
  const trigger = { type: 'form', fields: { document: { type: 'file' } } };
  const agent = {
    id: 'read',
    kind: 'agent',
    instruction: 'Find the sum.',
    reads: ['document'],
    fills: { sum: { type: 'number' } },
  };

  async function runWith(file: string, step: object = agent) {
    const { api } = world;
    return api.run(await api.deploy({ trigger, steps: [step] }), {
      document: (await api.upload(fixture(file))).id,
    });
  }

  function formWith(bytes: Uint8Array, part = 'file'): FormData {
    const data = new FormData();
    data.append(part, new Blob([bytes]), 'upload.txt');
    return data;
  }

  test('a name with umlauts survives upload, download and sending, as does the subject', async () => {
    const { api, erp } = world;
    const [name, subject] = ['Größenübersicht März.pdf', 'Rückfrage: 5 € ✓'];
    const bytes = await readFile(fixture('summe.pdf'));
    const file = await api.upload(fixture('summe.pdf'), name.normalize('NFD'));
    expect(file).toEqual({ id: expect.any(String), name, type: 'application/pdf', size: bytes.length });

    const download = await api.fetch(`/files/${file.id}`);
    expect(download.headers.get('content-disposition')).toContain(
      `filename*=UTF-8''${encodeURIComponent(name)}`,
    );
    expect(bytes.equals(new Uint8Array(await download.arrayBuffer()))).toBe(true);

    const send = {
      id: 'send',
      kind: 'action',
      tool: 'erp.mail',
      input: { subject, attachment: '{{ document }}' },
      approval: false,
    };
    await api.run(await api.deploy({ trigger, steps: [send] }), { document: file });
    const [sent] = erp.requests;
    const parts = await new Response(sent?.bytes, {
      headers: { 'content-type': String(sent?.headers['content-type']) },
    }).formData();
    expect(parts.get('subject')).toBe(subject);
    expect(parts.get('attachment')).toMatchObject({ name, size: bytes.length });
  });

  test('a CSV with a byte order mark, semicolons and a two-line note has one row of three cells', async () => {
    const step = {
      id: 'read',
      kind: 'action',
      tool: 'files.read',
      input: { file: '{{ document }}' },
      fills: { rows: '{{ result.tables[0].rows }}' },
    };
    expect((await runWith('notes.csv', step)).fields.rows).toMatchObject({
      value: [
        ['Name', 'Notiz', 'Betrag'],
        [expect.any(String), expect.stringContaining('\n'), '12,50'],
      ],
    });
  });

  test('a CSV in Windows-1252 is read if its upload or the step says so, and is refused otherwise', async () => {
    const { api } = world;
    async function read(type: string, input: object = {}) {
      const data = new FormData();
      data.append('file', new Blob([Buffer.from('Ort;Preis\nKöln;5 \x80', 'latin1')], { type }), 'a.csv');
      const { id } = await api.ok('POST', '/files', data);
      const step = {
        ...{ id: 'read', kind: 'action', tool: 'files.read', input: { file: '{{ document }}', ...input } },
        fills: { row: '{{ result.tables[0].rows[1] }}' },
      };
      return api.run(await api.deploy({ trigger, steps: [step] }), { document: id });
    }
    const [declared, named, neither] = await Promise.all([
      read('text/csv; charset=windows-1252'),
      read('text/csv', { encoding: 'windows-1252' }),
      read('text/csv'),
    ]);
    expect([declared.fields.row, named.fields.row]).toMatchObject(Array(2).fill({ value: ['Köln', '5 €'] }));
    expect(neither.error?.message).toContain('name its "encoding"');
  });

  test('the text of a PDF reaches the model', async () => {
    world.model.script(finishes({ sum: '84,20 €' }));
    expect((await runWith('summe.pdf')).fields.sum).toMatchObject({ value: 84.2 });
    expect(world.model.toldBefore(1)).toContain('Summe 84,20 €');
  });

  test('an unreadable file gives no value with the reason, and no model may invent one', async () => {
    world.model.script(finishes({ sum: 1 }));
    expect(await runWith('summe-password.pdf')).toMatchObject({
      status: 'completed',
      fields: { sum: { noValue: expect.stringMatching(/password/) } },
    });
    expect(world.model.requests).toEqual([]);
  });

  test('a model that can ask is told why a file cannot be read', async () => {
    world.model.script(finishes({}, { sum: 'The PDF has a password.' }));
    await runWith('summe-password.pdf', { ...agent, questions: true });
    expect(world.model.toldBefore(1)).toMatch(/cannot be read.*password/);
  });

  test('a scan goes to a model as text and picture, and as text alone if its server takes no picture', async () => {
    const { model } = world;
    model.script(
      { status: 400, body: { error: { message: 'content must be a string' } } },
      finishes({ sum: 84.2 }),
    );
    const run = await runWith('summe-scan.pdf');
    expect(run.fields.sum).toMatchObject({ value: 84.2, evidence: { page: 1, text: '84,20' } });
    const [seeing, blind] = model.requests.map(({ messages }) => messages[1]?.content);
    const text = expect.stringMatching(/read by OCR.*Summe 84,20 €/s);
    expect(seeing).toContainEqual({ type: 'text', text });
    const url = expect.stringMatching(/^data:image\/jpeg;base64,\/9j\//);
    expect(seeing).toContainEqual({ type: 'image_url', image_url: { url } });
    expect(blind).toEqual(text);

    // What OCR has read is stored once, and is deleted with the file.
    const ofFile = { 'metadata.file': run.fields.document.value.id };
    const readings = () =>
      inDatabase(world.instance, (db) => db.collection('values.files').countDocuments(ofFile));
    expect(await readings()).toBe(1);
    await world.api.ok('DELETE', `/runs/${run.id}`);
    expect(await readings()).toBe(0);
  });

  test('files.read stores its reading of pages, for agents and evidence to use', async () => {
    const run = await runWith('summe.pdf', {
      ...{ id: 'read', kind: 'action', tool: 'files.read', input: { file: '{{ document }}' } },
      fills: { text: '{{ result.text }}' },
    });
    expect(run.fields.text.value).toContain('Summe 84,20 €');
    const ofFile = { 'metadata.file': run.fields.document.value.id };
    expect(
      await inDatabase(world.instance, (db) => db.collection('values.files').countDocuments(ofFile)),
    ).toBe(1);
  });

  test('an oversized, empty or misnamed upload is refused with the cause', async () => {
    const post = (body: unknown) => world.api.request('POST', '/files', body);
    const limit = 25 * 1024 * 1024;
    expect((await post(formWith(new Uint8Array(limit)))).status).toBe(201);
    expect(await post(formWith(new Uint8Array(limit + 1)))).toMatchObject({
      status: 413,
      body: { detail: expect.stringContaining('25 MiB') },
    });
    expect(await post(formWith(new Uint8Array(0)))).toMatchObject({
      status: 422,
      body: { detail: expect.stringContaining('empty') },
    });
    for (const body of [formWith(new Uint8Array(1), 'upload'), { file: 'text' }]) {
      expect(await post(body)).toMatchObject({
        status: 422,
        body: { detail: expect.stringContaining('part named "file"') },
      });
    }
  });

  test("a member can neither use nor download another's file, and a field takes ten files at most", async () => {
    const { api } = world;
    const foreign = await (await api.newMember()).upload(fixture('summe.pdf'));
    const own = await api.upload(fixture('summe.pdf'));
    const fields = { one: { type: 'file' }, many: { type: 'files' } };
    const key = await api.deploy({
      trigger: { type: 'form', fields },
      steps: [{ id: 'end', kind: 'output', value: 1 }],
    });
    const reply = await api.request('POST', `/workflows/${key}/runs`, {
      input: { one: foreign.id, many: Array(11).fill(own.id) },
    });
    expect(reply.body.problems).toMatchObject([
      { path: 'input.one' },
      { path: 'input.many', message: 'takes at most 10 files' },
    ]);
    expect((await api.request('GET', `/files/${foreign.id}`)).status).toBe(404);
  });
});

describe('records', () => {
  useErpTools(world, { list: { method: 'GET', path: '/list', readOnly: true } });
  const records = (id: string, tool: string, input: object, rest: object = {}) => ({
    id,
    kind: 'action',
    tool: `records.${tool}`,
    input,
    approval: false,
    fills: { [id]: '{{ result }}' },
    ...rest,
  });

  test('of ten copies at once, exactly one is new', async () => {
    const { api } = world;
    const add = records(
      'added',
      'add',
      { table: 'copies', values: { number: 'RE-7' }, unique: 'number' },
      { next: 'end' },
    );
    const key = await api.deploy({ steps: [add, output('end', '{{ added.created }}')] });
    const runs = await Promise.all(Array.from({ length: 10 }, () => api.run(key)));
    expect(runs.map(({ output }) => output).sort()).toEqual([...Array(9).fill(false), true]);
    expect((await api.ok('GET', '/records')).items).toContainEqual({ name: 'copies', rows: 1 });
  });

  test('a row is updated and found, keeps its origins, and cannot become a twin of another', async () => {
    const table = 'orders';
    const run = await runSteps(
      { id: 'read', kind: 'action', tool: 'erp.list', fills: { number: '{{ result.id }}' }, next: 'first' },
      records(
        'first',
        'add',
        { table, values: { number: '{{ number }}', state: 'open' }, unique: ['number'] },
        { next: 'second' },
      ),
      records(
        'second',
        'add',
        { table, values: { number: 'R-2', state: 'open' }, unique: ['number'] },
        { next: 'paid' },
      ),
      records(
        'paid',
        'update',
        { table, id: '{{ first.id }}', values: { state: 'paid' } },
        { next: 'found' },
      ),
      records('found', 'find', { table, where: { state: 'Paid' } }, { next: 'twin' }),
      records('twin', 'update', { table, id: '{{ second.id }}', values: { number: 'r-1' } }),
    );
    expect(run.fields.found).toMatchObject({
      value: { items: [{ values: { number: 'R-1', state: 'paid' } }], next: null },
      origins: ['erp.list'],
    });
    expect(run.error).toEqual({
      step: 'twin',
      message: 'records.update failed: another row has the same number.',
    });
  });
});

describe('searching rows', () => {
  const copies = 1500;

  async function call(tool: string, input: object, given: object = {}) {
    const step = { id: 'call', kind: 'action', tool, input: { table: 'bills', ...input }, approval: false };
    const key = await world.api.deploy({
      trigger: { type: 'form', fields: { asked: { type: 'json', required: false } } },
      steps: [
        { ...step, fills: { found: '{{ result }}' }, next: 'end' },
        { id: 'end', kind: 'output', value: '{{ found }}' },
      ],
    });
    return world.api.run(key, given);
  }

  async function find(input: object, given?: object) {
    const { output } = await call('records.find', input, given);
    const { items, next } = output as { items: { values: { number: string } }[]; next: string | null };
    return { numbers: items.map(({ values }) => values.number), next };
  }

  beforeAll(async () => {
    await call('records.add', { values: { status: 'open', number: 'R-1', gross: 20 } });
    await inDatabase(world.instance, async (db) => {
      const rows = db.collection<{ _id: string; table: string; uniqueKey?: string }>('records');
      const first = await rows.findOne({ table: 'bills' });
      const ids = Array.from({ length: copies }, (_, index) => `${first!._id}${index}`);
      await rows.insertMany(ids.map((_id) => ({ ...first!, _id, uniqueKey: _id })));
    });
    await call('records.add', { values: { status: 'open', number: 'R-2', gross: 119 } });
    await call('records.add', { values: { status: 'paid', number: 'R-3', gross: '1.428,50' } });
    await call('records.add', { values: { status: 'open', number: 'R-4' } });
  });

  test('an operator finds its rows, page by page and beside plain values', async () => {
    const where = { gross: { gt: 100 } };
    const first = await find({ where, limit: 1 });
    expect(first.numbers).toEqual(['R-2']);
    expect(await find({ where, cursor: first.next })).toEqual({ numbers: ['R-3'], next: null });
    expect((await find({ where: { ...where, status: 'Paid' } })).numbers).toEqual(['R-3']);
  });

  test('an unknown operator is refused by name', async () => {
    const { error } = await call('records.find', { where: { gross: { over: 100 } } });
    expect(error?.message).toMatch(/where.gross: "over" is no operator/);
  });

  test('a sender cannot slip an operator in through a template', async () => {
    const where = { number: '{{ asked }}' };
    expect((await find({ where }, { asked: { ne: 'none' } })).numbers).toEqual([]);
  });

  test.each([
    { status: 'open', number: 'R-2' },
    { number: 'R-2', status: 'open' },
  ])('one row by %j is found without reading the others', (where) =>
    inDatabase(world.instance, async (db) => {
      await db.command({ profile: 2, sampleRate: 1 });
      const { numbers } = await find({ where });
      await db.setProfilingLevel('off');
      const profile = db.collection('system.profile');
      const queries = await profile.find({ ns: /\.records$/ }).toArray();
      await profile.drop();
      expect(numbers).toEqual(['R-2']);
      expect(queries.length).toBeGreaterThan(0);
      expect(queries.reduce((sum, { keysExamined }) => sum + keysExamined, 0)).toBeLessThan(copies / 10);
    }),
  );
});
