import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { run } from '../../cli/runs/start.ts';
import { locateServer } from '../../cli/server/locate.ts';
import { approve } from '../../cli/waits/inbox.ts';
import { eventually } from '../support/eventually.ts';
import { cleanEnvironment, cliPath, embeddedServers, freePort } from '../support/instance.ts';
import { calls, finishes } from '../support/model.ts';
import { choice, openTerminal } from '../support/terminal.ts';
import { cancelOpenRuns, useBareWorld, useErpTools } from '../support/world.ts';

const world = useBareWorld(embeddedServers);

describe('commands', () => {
  afterAll(() => cancelOpenRuns(world.api));
  useErpTools(world, { book: { method: 'POST', path: '/book' } });
  const folder = mkdtempSync(join(tmpdir(), 'stellwerk-cli-'));
  afterAll(() => rmSync(folder, { recursive: true }));

  function launch(args: string[], environment: Record<string, string> = {}) {
    const server = { STELLWERK_URL: world.api.url, STELLWERK_KEY: world.api.key };
    const env = { ...cleanEnvironment(), ...server, ...environment };
    const child = spawn(process.execPath, [cliPath, ...args], { cwd: folder, env });
    const seen = { out: '', err: '' };
    child.stdout.setEncoding('utf8').on('data', (text) => (seen.out += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (seen.err += text));
    return { child, seen, ended: once(child, 'close').then(([code]) => ({ code, ...seen })) };
  }

  const cli = (...args: Parameters<typeof launch>) => launch(...args).ended;

  async function json(args: string[], environment?: Record<string, string>) {
    const { code, out } = await cli([...args, '--json'], environment);
    return { code, body: JSON.parse(out) };
  }

  function file(name: string, content: string | Buffer | object): string {
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content));
    return name;
  }

  test('try-code runs one step of a file, and fails with the line of an error', async () => {
    const code = 'console.log("read", order);\nreturn { gross: round(order.net * 1.19, 2) }';
    const steps = [{ id: 'tax', kind: 'code', reads: ['order'], code, fills: { gross: { type: 'number' } } }];
    const trying = ['try-code', file('tax.json', { key: 'tax', trigger: { type: 'manual' }, steps }), 'tax'];
    const [good, bad] = await Promise.all([
      cli([...trying, '--values', '{"order":{"net":10.5}}']),
      cli(trying),
    ]);
    expect(good).toMatchObject({
      code: 0,
      out: expect.stringMatching(/read \{"net":10.5\}\n.*gross.*12\.5/),
    });
    expect(bad).toMatchObject({ code: 1, out: expect.stringContaining('in line 2') });
  });

  const saying = (key: string, value: unknown) => ({
    key,
    trigger: { type: 'manual' },
    steps: [{ id: 'say', kind: 'output', value }],
  });
  const booking = {
    id: 'book',
    kind: 'action',
    tool: 'erp.book',
    input: { line: { amount: 5, text: 'Ink' } },
  };
  const nowhere = async () => ({ STELLWERK_URL: `http://127.0.0.1:${await freePort()}` });

  test('download overwrites nothing, and files, rerun and members heed their options', async () => {
    const making = {
      id: 'make',
      kind: 'action',
      tool: 'files.write',
      input: { name: 'Grüße.txt', text: 'Hi' },
    };
    const { id, files } = await world.api.run(await world.api.deploy({ steps: [making] }));
    expect((await cli(['download', files![0]!.id])).code).toBe(0);
    expect(readFileSync(join(folder, 'Grüße.txt'), 'utf8')).toBe('Hi');

    const form = new FormData();
    form.append('file', new Blob(['a,b']), 'spare.csv');
    const spare = await world.api.ok('POST', '/files', form);
    const member = await world.api.newMember();
    const first = await world.api.request('POST', `/runs/${id}/rerun`, {}, { 'idempotency-key': 'once' });
    const [again, deleted, repeated, raised] = await Promise.all([
      cli(['download', files![0]!.id]),
      json(['files', '--delete', spare.id]),
      json(['rerun', id, '--idempotency-key', 'once']),
      json(['members', member.id, '--limit', '5', '--resume']),
    ]);
    expect(again.err).toContain('exists already');
    expect(deleted).toEqual({ code: 0, body: { id: spare.id, deleted: true } });
    expect((await world.api.request('GET', `/files/${spare.id}`)).status).toBe(404);
    expect(repeated).toMatchObject({ code: 0, body: { id: first.body.id, number: 2 } });
    // The server gives a count only if it was asked to resume.
    expect(raised).toMatchObject({ code: 0, body: { monthlyLimitEur: 5, resumed: 0 } });
  });

  test('installation shows and changes what apply has installed, and only it prints a webhook address', async () => {
    const signed = (value: number) => ({
      ...saying('hook', value),
      trigger: { type: 'webhook', signature: 'github' },
    });
    const examples = ['repair-request', 'scheduled-report'].map((key) => resolve(`examples/${key}.yaml`));
    const { id: operator } = await world.api.newMember();
    const applied = await cli(['apply', file('hook.json', signed(1)), ...examples, '--operators', operator]);
    expect(applied.out).toMatch(/Form: http:\S+\/forms\/\w+\n/);
    expect(applied.out).toContain('Next run: ');
    expect(applied.out).toContain('until it has its secret');
    expect(applied.out).not.toContain('/hooks/');

    await world.api.ok('PUT', '/workflows/hook', signed(2));
    await world.api.ok('POST', '/workflows/hook/publish');
    const first = await json(['installation', 'hook', '--pause', '--signing-secret-from', 'HOOK'], {
      HOOK: 's3',
    });
    expect(first.body).toMatchObject({ version: 1, paused: true, hasSigningSecret: true, times: [] });
    const second = await json(['installation', 'hook', '--unpause', '--use', '2', '--rotate']);
    expect(second.body).toMatchObject({ version: 2, paused: false, hasSigningSecret: true });
    expect(second.body.operators).toEqual([operator]);
    expect(second.body.webhookUrl).not.toBe(first.body.webhookUrl);
    expect((await cli(['installation', 'hook'])).out).toContain(second.body.webhookUrl);

    const slip = await cli(['installation', 'hook', '--signing-secret-from', 'the-secret-itself']);
    expect(slip).toMatchObject({ code: 2, err: expect.not.stringContaining('the-secret-itself') });
    expect((await json(['installation', 'scheduled-report'])).body.times).toHaveLength(5);
    expect((await cli(['installation', 'scheduled-report', '--remove'])).code).toBe(0);
    expect((await json(['installation', 'scheduled-report', '--pause'])).body.error.status).toBe(404);
  });

  describe('definitions', () => {
    test('check needs no server, and gives each problem its line', async () => {
      const offline = await nowhere();
      expect(await cli(['check', resolve('examples')], offline)).toMatchObject({ code: 0, err: '' });

      const second =
        'key: b\ntrigger: { type: manual }\nsteps:\n  - { id: book, kind: action, tool: erp.book }\n';
      file('two.yaml', `${JSON.stringify(saying('a', 1))}\n---\n${second}`);
      file('latin.yaml', Buffer.from('name: Grüße', 'latin1'));
      const { code, out } = await cli(['check', 'two.yaml', 'latin.yaml', 'absent.yaml'], offline);
      expect(code).toBe(1);
      expect(out).toContain('two.yaml:6: steps[0].tool: "erp.book" is an unknown tool');
      expect(out).toContain('"latin.yaml" is not UTF-8 text');
      expect(out).toContain('There is no file "absent.yaml"');
      expect(await json(['check', 'two.yaml'])).toMatchObject({
        code: 0,
        body: { ok: true, usedServer: true },
      });
    });

    test('apply changes nothing while a secret is unset, and then only what changed', async () => {
      const auth = { type: 'bearer', token: '${SHOP_TOKEN}' };
      const tools = { order: { method: 'POST', path: '/order' } };
      const steps = [{ id: 'order', kind: 'action', tool: 'shop.order', approval: false }];
      const apply = [
        'apply',
        file('order.json', { ...saying('order', ''), steps }),
        file('shop.json', { key: 'shop', baseUrl: world.erp.url, auth, tools }),
      ];
      const unset = await cli(apply);
      expect(unset).toMatchObject({ code: 1, out: expect.stringContaining('SHOP_TOKEN is not set') });
      expect((await world.api.request('GET', '/workflows/order')).status).toBe(404);

      const results = async () => (await json(apply, { SHOP_TOKEN: 'shop-secret' })).body.files;
      expect(await results()).toMatchObject([{ result: 'created' }, { result: 'published', version: 1 }]);
      expect(await results()).toMatchObject([{ result: 'unchanged' }, { result: 'unchanged', version: 1 }]);
      await world.api.ok('DELETE', '/workflows/order/installation');
      expect(await results()).toMatchObject([{}, { result: 'installed', version: 1 }]);
      await world.api.run('order');
      expect(world.erp.received('/order')[0]?.headers.authorization).toBe('Bearer shop-secret');
    });

    test('a workflow with problems is saved but not published', async () => {
      const { code, out } = await cli(['apply', file('rough.json', saying('rough', '{{ nothing }}'))]);
      expect([code, out]).toEqual([1, expect.stringContaining('saved as a draft, but not published')]);
      expect(await world.api.ok('GET', '/workflows/rough')).toMatchObject({ version: null });
    });

    test('apply takes an export unchanged, which holds no secret', async () => {
      const odd = {
        zip: '01067',
        long: 'LONG',
        '<<': 'a\n---\n\tb\n',
        hidden: 'a\u202e\u009b\u001bb\u{e0041}',
      };
      const source = JSON.stringify(saying('odd', odd)).replace('"LONG"', '12345678901234567890');
      await world.api.deploy(source, 'odd');
      const { out } = await cli(['export', 'odd', 'erp']);
      expect(out).toContain('token: ${ERP_TOKEN}');
      expect(out).not.toMatch(/[\u202e\u009b]/);
      await cli(['export', 'odd', 'erp', '--out', 'exported']);
      for (const exported of [file('all.yaml', out), 'exported']) {
        const { body } = await json(['apply', exported], { ERP_TOKEN: 'another' });
        expect(body.files).toMatchObject([{ result: 'unchanged' }, { result: 'unchanged' }]);
      }
    });

    test('apply fills variables in addresses, check only warns without them, and export hides the secret', async () => {
      const auth = { type: 'oauth2', tokenUrl: '${SHOP}/token', clientId: 'us', clientSecret: '${SECRET}' };
      const shop = file('shop.json', { key: 'shop', baseUrl: '${SHOP}/api', auth, tools: {} });
      expect((await json(['check', shop])).body).toMatchObject({ ok: true });
      const refused = (await json(['apply', shop], { SECRET: 'a secret' })).body.files[0].problems;
      expect(refused).toMatchObject([{ path: 'baseUrl' }, { path: 'auth.tokenUrl' }]);
      await cli(['apply', shop], { SHOP: 'https://shop.example', SECRET: 'a secret' });
      const { out } = await cli(['export', 'shop']);
      for (const line of [
        'baseUrl: https://shop.example/api',
        'https://shop.example/token',
        '${SHOP_CLIENT_SECRET}',
      ])
        expect(out).toContain(line);
    });
  });

  describe('runs', () => {
    test('files are uploaded, long integers keep their digits, and long output is not cut off', async () => {
      const fields = { scans: { type: 'files' }, data: { type: 'json' }, text: { type: 'text' } };
      const key = await world.api.deploy({
        steps: saying('', '{{ data }}').steps,
        trigger: { type: 'form', fields },
      });
      const text = 'x'.repeat(500_000);
      const scans = [`scans=${file('a.txt', 'A')}`, `scans=${file('b.txt', 'B')}`];
      const input = ['--input', `@${file('input.json', { text })}`, '--idempotency-key', 'once', '--json'];
      const args = ['run', key, ...scans, 'data={"id":12345678901234567890}', ...input];
      const { code, out } = await cli(args);
      expect([code, out]).toEqual([0, expect.stringContaining('"output":{"id":12345678901234567890}')]);
      expect(JSON.parse(out).input).toMatchObject({ text, scans: [{ name: 'a.txt' }, { name: 'b.txt' }] });
      expect(JSON.parse((await cli(args)).out).id).toBe(JSON.parse(out).id);
    });

    test('without a terminal a run stops at its approval, which a misspelt edit does not settle', async () => {
      const { code, out } = await cli(['run', await world.api.deploy({ steps: [booking] })]);
      const id = /npx stellwerk approve (\w+)/.exec(out)?.[1] ?? '';
      expect(code).toBe(3);
      expect((await cli(['inbox'])).out).toContain(id);
      const misspelt = await cli(['approve', id, '--set', 'line.amout=7']);
      expect(misspelt).toMatchObject({
        code: 1,
        err: expect.stringContaining('Did you mean "line.amount"?'),
      });

      const { body } = await json(['approve', id, '--set', 'line.amount=7,50']);
      expect(await json(['runs', body.run, '--follow'])).toMatchObject({
        code: 0,
        body: { status: 'completed' },
      });
      expect(world.erp.received('/book')).toMatchObject([{ json: { line: { amount: 7.5, text: 'Ink' } } }]);
      expect(await json(['reject', id])).toMatchObject({ code: 1, body: { error: { status: 409 } } });
    });

    test('a failed run is retried, resumed and deleted', async () => {
      world.erp.on('/book', (_, count) => ({ status: count === 1 ? 400 : 500 }));
      const key = await world.api.deploy({ steps: [{ ...booking, approval: false }] });
      const { code, body: run } = await json(['run', key]);
      expect([code, run.status]).toEqual([1, 'failed']);
      expect((await cli(['try-template', run.id, 'No. {{ run.number }}'])).out).toContain('No. 1');
      await cli(['retry', run.id]);
      const doubted = await cli(['runs', run.id, '--follow']);
      expect(doubted).toMatchObject({
        code: 3,
        out: expect.stringContaining(`resume ${run.id} --outcome done`),
      });
      await cli(['resume', run.id, '--outcome', 'done', '--result', '{"id":1}']);
      await world.api.until(run, 'completed');
      expect((await cli(['runs', run.id, '--journal'])).out).toMatch(/outcome\.status +"done"/);
      expect((await cli(['delete', run.id])).code).toBe(0);
      expect((await json(['runs', '--workflow', key])).body.items).toEqual([]);
    });

    test('following goes on over a restart, and Ctrl-C leaves the run going', async () => {
      world.model.script('hold');
      const step = { id: 'think', kind: 'agent', instruction: 'Think.', fills: { idea: { type: 'text' } } };
      const run = await world.api.start(await world.api.deploy({ steps: [step] }));
      const { child, seen, ended } = launch(['runs', run.id, '--follow']);
      const other = launch(['runs', run.id, '--follow']);
      await eventually('both to follow', () => seen.out && other.seen.out && world.model.requests.length);
      await world.instance.process.end('SIGKILL');
      await eventually('the outage to show', () => seen.err.includes('Waiting for it to come back'));
      child.kill('SIGINT');
      expect(await ended).toMatchObject({ code: 3, out: expect.stringContaining(`runs ${run.id} --follow`) });

      await world.instance.boot();
      expect((await cli(['cancel', run.id])).code).toBe(0);
      expect(await other.ended).toMatchObject({ code: 1, out: expect.stringContaining('was cancelled') });
    });

    test('a question is answered, and its control characters never reach the screen', async () => {
      world.model.script(
        calls('ask_user', { question: 'Which\u001b[2J\u202e one?' }),
        finishes({ idea: 'x' }),
      );
      const step = {
        id: 'ask',
        kind: 'agent',
        instruction: 'Ask.',
        questions: true,
        fills: { idea: { type: 'text' } },
      };
      const trigger = { type: 'form', fields: { note: { type: 'text', required: false } } };
      const { out } = await cli(['run', await world.api.deploy({ trigger, steps: [step] })]);
      expect(out).toContain('│ Which\\u001b[2J\\u202e one?\n');
      const { body } = await json(['answer', /answer (\w+)/.exec(out)?.[1] ?? '', 'The', 'blue']);
      await world.api.until({ id: body.run }, 'completed');
      expect(world.model.toldBefore(2)).toBe('The blue');
    });
  });

  describe('finding the server', () => {
    test('each failure has a cause, a remedy and an exit code, but no stack', async () => {
      const failure = (text: RegExp) => ({ code: 1, out: '', err: expect.stringMatching(text) });
      expect(await cli(['inbox'], await nowhere())).toEqual(failure(/^.*cannot be reached.*npm start.*\n$/));
      expect(await cli(['inbox'], { STELLWERK_KEY: 'wrong' })).toEqual(
        failure(/^.*refuses the API key.*\n$/),
      );
      expect(await cli(['inbox'], { STELLWERK_KEY: '' })).toEqual(
        failure(/^.*no API key.*STELLWERK_KEY.*\n$/),
      );
      expect(await json(['runs', '--limit', '0'])).toMatchObject({ code: 2, body: { error: {} } });
      expect(await cli(['approve', '--help'])).toMatchObject({
        code: 0,
        out: expect.stringContaining('Example'),
      });
    });

    test("the data folder's key is only for loopback and the folder's own server", () => {
      mkdirSync(join(folder, 'data'));
      file('data/url', 'https://own.example\n');
      file('data/admin.key', 'folder-key\n');
      const locate = (url?: string, environment = {}) =>
        locateServer(url, { STELLWERK_DATA: join(folder, 'data'), ...environment });
      const credentials = { key: 'folder-key' };
      expect(locate()).toMatchObject({ url: 'https://own.example', credentials });
      expect(locate('https://own.example/api/v1/')).toMatchObject({
        url: 'https://own.example',
        credentials,
      });
      expect(locate(undefined, { PORT: '5000' })).toMatchObject({
        url: 'http://127.0.0.1:5000',
        credentials,
      });
      expect(locate('http://127.0.0.1.other.example').credentials).toHaveProperty('missing');
      expect(locate(undefined, { STELLWERK_URL: 'https://other.example' }).credentials).toHaveProperty(
        'missing',
      );
      expect(locate('https://other.example', { STELLWERK_KEY: 'mine' }).credentials).toMatchObject({
        key: 'mine',
      });
    });
  });

  describe('openapi', () => {
    const specification = async () => (await world.api.request('GET', '/openapi.json')).text;

    test('it makes an integration that can be applied and called, and overwrites no file', async () => {
      const source = file('own-api.json', await specification());
      expect((await cli(['openapi', source])).out).toMatch(
        /post_workflows_key_runs +POST \/workflows\/\{key\}\/runs/,
      );
      const args = [
        'openapi',
        source,
        'POST /workflows/{key}/runs',
        '--key',
        'twin',
        '--base-url',
        world.erp.url,
        '--out',
        'twin.yaml',
      ];
      expect((await cli(args)).code).toBe(0);
      expect(await cli(args)).toMatchObject({ code: 1, err: expect.stringContaining('exists already') });
      expect((await cli(['apply', 'twin.yaml'], { TWIN_TOKEN: 'twin-token' })).code).toBe(0);

      const input = { key: 'a b', wait: 5, 'Idempotency-Key': 'once', input: { n: 1 } };
      const steps = [
        { id: 'start', kind: 'action', tool: 'twin.post_workflows_key_runs', input, approval: false },
      ];
      expect((await world.api.run(await world.api.deploy({ steps }))).status).toBe('completed');
      expect(world.erp.requests).toMatchObject([
        {
          url: '/workflows/a%20b/runs?wait=5',
          headers: { authorization: 'Bearer twin-token', 'idempotency-key': 'once' },
          text: '{"input":{"n":1}}',
        },
      ]);
      await world.api.ok('DELETE', '/integrations/twin');
    });

    test('the API lists and converts an upload, for builders only', async () => {
      const upload = (content: string) => {
        const form = new FormData();
        form.append('file', new Blob([content]), 'api.json');
        return form;
      };
      const own = upload(await specification());
      const { operations } = await world.api.ok('POST', '/openapi/operations', own);
      expect(operations).toContainEqual(expect.objectContaining({ name: 'get_inbox', path: '/inbox' }));
      const path =
        '/openapi/integration?key=twin&operation=get_inbox&operation=get_me&baseUrl=https://twin.example';
      const { integration } = await world.api.ok('POST', path, own);
      expect([integration.auth, Object.keys(integration.tools)]).toEqual([
        { type: 'bearer' },
        ['get_inbox', 'get_me'],
      ]);
      const swagger = await world.api.request('POST', path, upload('swagger: "2.0"'));
      expect([swagger.status, swagger.body.detail]).toEqual([
        422,
        expect.stringContaining('This is Swagger'),
      ]);
      expect((await (await world.api.newMember()).request('POST', path, own)).status).toBe(403);
    });
  });
});

describe('the dialogue', () => {
  useErpTools(world, { book: { method: 'POST', path: '/book' } });

  const trigger = {
    type: 'form',
    fields: { text: { type: 'text' }, amount: { type: 'number', label: 'Amount' } },
  };
  const book = {
    id: 'book',
    kind: 'action',
    tool: 'erp.book',
    input: { text: '{{ text }}', amount: '{{ amount }}' },
  };
  const bookings = () => world.erp.received('/book').map(({ json }) => json);

  /** `stellwerk run` with a person at its keyboard. */
  async function sitAt(steps: object[], words = ['text=Ink', 'amount=5']) {
    const key = await world.api.deploy({ trigger, steps });
    const { context, ...terminal } = openTerminal(world.api);
    return {
      ...terminal,
      exitCode: run(context, key, words, { wait: true }),
      latestRun: async () => (await world.api.ok('GET', `/runs?workflow=${key}`)).items[0],
    };
  }

  test('missing and refused fields are asked for, and an edited value is what is sent', async () => {
    const { answers, sees, exitCode } = await sitAt([book], ['amount=1.428']);
    await answers('text: ', '');
    await sees('This is required');
    await answers('text: ', 'Ink');
    await sees('has two readings');
    await answers('Amount: ', '1428');
    await answers(choice, 'e');
    await answers('Change: ', 'amount=lots');
    await answers('Change: ', 'amount=1.300,50');
    await answers('Change: ', '');
    await sees('amount (edited)  1300.5');
    await answers(choice, 'a');
    expect(await exitCode).toBe(0);
    expect(bookings()).toEqual([{ text: 'Ink', amount: 1300.5 }]);
  });

  test('a value that is not in the document takes a second answer, also with its id alone', async () => {
    const fills = { amount: { type: 'number' } };
    const key = await world.api.deploy({
      trigger: { type: 'form', fields: { text: { type: 'file' } } },
      steps: [
        { id: 'read', kind: 'agent', instruction: 'Read it.', reads: ['text'], fills, next: 'book' },
        { ...book, input: { amount: '{{ amount }}' } },
      ],
    });
    world.model.script(finishes({ amount: 191 }));
    const { context, answers, sees } = openTerminal(world.api);
    const pledge = 'not in the document [y/N]: ';
    const started = run(context, key, ['text=examples/files/xrechnung.xml'], { wait: true });
    await answers(choice, 'a');
    await answers(pledge, '');
    await answers(choice, 'l');
    expect(await started).toBe(3);

    const [{ id }] = (await world.api.ok('GET', `/runs?workflow=${key}`)).items[0].pending;
    const declined = approve(context, [id], {});
    await sees('Amount: 191');
    await answers(pledge, 'n');
    expect([await declined, bookings()]).toEqual([3, []]);
    const approved = approve(context, [id], {});
    await answers(pledge, 'y');
    expect(await approved).toBe(0);
    await eventually('the booking', () => bookings().length === 1);
  });

  test('neither typing ahead, an empty line nor the end of input approves', async () => {
    const { keyboard, answers, sees, exitCode, latestRun } = await sitAt([book]);
    keyboard.write('a\n');
    await answers(choice, '');
    await sees(choice);
    keyboard.end();
    expect(await exitCode).toBe(3);
    await sees('--follow');
    expect(await latestRun()).toMatchObject({ status: 'waiting' });
  });

  test('a value cannot pass for another line of the approval, and a rejection carries its comment', async () => {
    const text = `Ink\n  ! amount  1${' '.repeat(90)}amount  2\u001b[1A\u202e`;
    const { keyboard, answers, sees, exitCode, latestRun } = await sitAt(
      [{ ...book, approval: { show: ['text'] } }],
      [`text=${text}`, 'amount=5'],
    );
    const lines = (await sees(choice)).split('\n');
    expect(lines.filter((line) => /^[ !]*amount/.test(line))).toEqual(['  ! amount  5']);
    expect(lines.filter((line) => line.length > 80)).toEqual([]);
    expect(lines.join('\n')).toMatch(
      /2\\u001b\[1A\\u202e"[^]*For reference[^]*came from outside: sent in at the start/,
    );
    keyboard.write('r\n');
    await answers('Comment (optional): ', 'Looks forged');
    expect(await exitCode).toBe(1);
    expect((await latestRun()).reason).toContain('Looks forged');
    expect(bookings()).toEqual([]);
  });

  test('a prompt that someone else settles goes away, and what was typed does not reach the next', async () => {
    const { keyboard, answers, sees, exitCode, latestRun } = await sitAt([
      { ...book, next: 'again' },
      { ...book, id: 'again' },
    ]);
    await sees(choice);
    keyboard.write('a');
    await world.api.decide(await latestRun());
    await sees('settled elsewhere');
    await answers(choice, '');
    await answers(choice, 'l');
    expect(await exitCode).toBe(3);
    expect(bookings()).toHaveLength(1);
  });

  test("someone else's approval is shown and waited for", async () => {
    const boss = await world.api.newMember();
    const { sees, exitCode, latestRun } = await sitAt([{ ...book, approval: { approvers: [boss.id] } }]);
    await sees('This approval is for someone else');
    await boss.ok('POST', `/approvals/${(await latestRun()).pending[0].id}`, { decision: 'approve' });
    expect(await exitCode).toBe(0);
  });

  test('an interruption that ends by itself is waited out, and a question is answered', async () => {
    const overloaded = { status: 429, headers: { 'retry-after': '2' } };
    world.model.script(
      overloaded,
      calls('ask_user', { question: 'Which colour?' }),
      finishes({ colour: 'blue' }),
    );
    const fills = { colour: { type: 'text' } };
    const { answers, sees, exitCode } = await sitAt([
      { id: 'ask', kind: 'agent', instruction: 'Ask.', questions: true, fills },
    ]);
    await sees('It goes on by itself at');
    await sees('Which colour?');
    await answers('Your answer: ', 'Blue');
    expect(await exitCode).toBe(0);
    expect(world.model.toldBefore(3)).toBe('Blue');
  });
});
