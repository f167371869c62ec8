import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { chat } from '../../cli/chat/chat.ts';
import type { Run } from '../../schemas/runs/run.ts';
import { form, inOrder, output, publish, write } from '../children/support.ts';
import { eventually } from '../support/eventually.ts';
import { cleanEnvironment, cliPath, ProductProcess } from '../support/instance.ts';
import { calls, piece, says, streamHeaders, streams, toolCall, type ModelRequest } from '../support/model.ts';
import { choice, openTerminal } from '../support/terminal.ts';
import { inDatabase, signUp } from '../teams/people.ts';
import { lastText, pendingIn, Talk } from './talk.ts';
import { useChatWorld } from './world.ts';

const world = useChatWorld();

describe('a workflow in a conversation', () => {
  const fields = { item: { type: 'text' }, amount: { type: 'number' } };
  const order = (rest: object = {}) =>
    write('order', { input: { item: '{{ item }}', amount: '{{ amount }}' }, ...rest });
  const toolOf = (key: string) => `workflow_${key.replaceAll('-', '_')}`;

  const orders = () => world.erp.received('/orders').map(({ json }) => json);
  const runsOf = async (key: string, api = world.api): Promise<Run[]> =>
    (await api.ok('GET', `/runs?workflow=${key}`)).items;
  const deployOrder = (...steps: { id: string }[]) =>
    world.api.deploy({ access: 'workspace', trigger: form(fields), steps: inOrder(...steps) });

  /** A conversation in which the model has proposed the workflow. */
  async function proposed(key: string, input: object = { item: 'Paper', amount: 2 }, api = world.api) {
    world.model.script(calls(toolOf(key), input), streams('That is all.'));
    const talk = await Talk.begin(api);
    return { talk, shown: await talk.say('Order paper.', { mentions: [key] }) };
  }

  test('the menu has the published, accessible workflows that a person can start', async () => {
    const admin = await signUp(world.api.url);
    const user = await admin.newMember();
    const steps = [output('Done')];
    const triggers = {
      manual: {},
      form: { fields },
      schedule: { cron: '0 0 29 2 *' },
      webhook: {},
      public_form: { fields },
    };
    for (const [type, rest] of Object.entries(triggers))
      await publish(admin, { access: 'workspace', trigger: { type, ...rest }, steps }, type);
    await publish(admin, { name: 'Mine alone', steps }, 'private');
    await admin.ok('PUT', '/workflows/draft', { access: 'workspace', trigger: { type: 'manual' }, steps });

    expect((await admin.ok('GET', '/mentions')).items).toContainEqual({
      key: 'private',
      name: 'Mine alone',
    });
    const first = await user.ok('GET', '/mentions?limit=2');
    const rest = await user.ok('GET', `/mentions?cursor=${first.next}`);
    expect([...first.items, ...rest.items].map(({ key }) => key)).toEqual(['form', 'manual', 'schedule']);
    const refused = await user.request('POST', `${(await Talk.begin(user)).path}/messages`, {
      text: 'Go',
      mentions: ['private', 'draft', 'webhook', 'form'],
    });
    expect(refused.body.problems.map(({ path }: { path: string }) => path)).toEqual([
      'mentions[0]',
      'mentions[1]',
      'mentions[2]',
    ]);
  });

  test('its card is prefilled, editable and confirmed once, and its end reaches the person and the model', async () => {
    const key = await deployOrder(order(), output('Ordered {{ amount }}'));
    const { talk, shown } = await proposed(key, { item: 'Paper', amount: '1.428', colour: 'red' });
    const card = pendingIn(shown.cards);
    expect([shown.status, card.input, Object.keys(card.fields ?? {})]).toEqual([
      'waiting',
      { item: 'Paper', amount: '1.428' },
      ['item', 'amount'],
    ]);
    expect(
      world.model.requests[0]?.tools.find((tool) => tool.function.name === toolOf(key))?.function.parameters,
    ).toEqual({
      type: 'object',
      properties: { item: { type: ['string', 'null'] }, amount: { type: ['number', 'null'] } },
      additionalProperties: false,
    });
    const inGerman = await world.api.request('GET', talk.path, undefined, { 'accept-language': 'de' });
    expect(pendingIn(inGerman.body.cards).text).toBe(`Möchten Sie den Workflow „${key}“ starten?`);
    const confirm = (input?: object) =>
      world.api.request('POST', `/cards/${card.id}?wait=60`, { decision: 'approve', input });
    expect((await confirm()).body.problems).toMatchObject([{ path: 'input.amount' }]);
    expect(await runsOf(key)).toEqual([]);

    const replies = await Promise.all([1, 2, 3].map(() => confirm({ amount: '1.428,50' })));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409]);
    const [run, ...others] = await runsOf(key);
    const done = await talk.rested();
    expect([others, orders(), lastText(done)]).toEqual([
      [],
      [{ item: 'Paper', amount: 1428.5 }],
      'That is all.',
    ]);
    expect(done.cards).toMatchObject([
      {
        status: 'completed',
        run: run?.id,
        output: 'Ordered 1428.5',
        text: expect.stringMatching(/completed in [\d.]+ s: Ordered 1428.5$/),
      },
    ]);
    expect(world.model.toldBefore(2)).toContain('Ordered 1428.5');

    await talk.say('Thanks.');
    expect(JSON.stringify(world.model.requests[2]?.tools)).toContain(toolOf(key));
  });

  test('file fields get the files that the model names, or else newest ones that no other has, and it gives no consent', async () => {
    const own = {
      byId: { type: 'file' },
      byName: { type: 'file' },
      one: { type: 'file' },
      other: { type: 'file', required: false },
      all: { type: 'files' },
      agreed: { type: 'boolean', mustBeTrue: true },
    };
    const key = await world.api.deploy({
      trigger: form(own),
      steps: [{ id: 'end', kind: 'set', fills: {} }],
    });
    const files = await Promise.all(
      Array.from({ length: 11 }, (_, n) => world.api.upload('test/fixtures/files/notes.csv', `${n}.csv`)),
    );
    const talk = await Talk.begin(world.api);
    world.model.script(
      streams('Noted.'),
      calls(toolOf(key), { agreed: true, byId: files[0]?.id, byName: '1.CSV', other: null }),
      streams('Done.'),
    );
    await talk.say('These.', { files: files.slice(0, 9) });
    const shown = await talk.say('And these.', { files: files.slice(9), mentions: [key] });
    expect(shown.cards[0]?.input).toEqual({
      byId: files[0],
      byName: files[1],
      one: files[10],
      all: files.slice(2, 10),
    });
    const { cards } = await talk.decide(shown, { decision: 'approve', input: { agreed: true } });
    expect(cards[0]?.text).toBe(`"${key}" completed.`);
  });

  test('a decline is told to the model, which gets no second workflow in that reply, not even in auto mode', async () => {
    const [first, second] = [await deployOrder(order()), await deployOrder(order())];
    const both = [first, second].map((key) => toolCall(toolOf(key), { item: 'Ink', amount: 1 }));
    world.model.script(
      says({ tool_calls: both }, 'tool_calls'),
      calls(toolOf(first), { item: 'Ink', amount: 2 }),
      streams('Then not.'),
    );
    const talk = await Talk.begin(world.api, { auto: true });
    const done = await talk.decide(await talk.say('Order.', { mentions: [first, second] }), {
      decision: 'reject',
      comment: 'We have enough',
    });
    expect(
      world.model.requests[2]?.messages.filter(({ role }) => role === 'tool').map(({ content }) => content),
    ).toEqual([
      expect.stringMatching(/Declined.*We have enough/),
      expect.stringContaining('one reply can call one workflow'),
      expect.stringContaining('one reply can call one workflow'),
    ]);
    expect([done.cards.map(({ status }) => status), orders()]).toEqual([['declined'], []]);
  });

  test('access is checked at the call and at the confirmation, and a denial names the workflow to both', async () => {
    const user = await world.api.newMember();
    const definition = {
      name: 'Salary run',
      trigger: form({ secret_field: { type: 'text', required: false } }),
      steps: [write('order')],
    };
    await world.api.ok('PUT', '/agents/payroll', {
      access: 'workspace',
      instruction: 'Pay.',
      workflows: ['salaries'],
    });
    const talk = await Talk.begin(user, { agent: 'payroll' });
    world.model.script(streams('I cannot.'));
    await talk.say('Pay.');
    expect(JSON.stringify(world.model.requests)).not.toContain('workflow_');

    await publish(world.api, definition, 'salaries');
    world.model.script(calls('workflow_salary_run', {}), streams('Sorry.'));
    const denied = { status: 'denied', text: expect.stringMatching(/^Access denied.*Salary run/) };
    expect((await talk.say('Pay.')).cards).toMatchObject([denied]);
    expect(world.model.toldBefore(2)).toMatch(/Access denied.*Salary run/);
    expect(JSON.stringify(world.model.requests)).not.toContain('secret_field');

    await publish(world.api, { ...definition, sharedWith: [user.id] }, 'salaries');
    world.model.script(calls('workflow_salary_run', {}), streams('Sorry.'));
    const shown = await talk.say('Pay now.');
    await publish(world.api, definition, 'salaries');
    expect((await talk.decide(shown)).cards).toMatchObject([denied, denied]);
    expect(orders()).toEqual([]);
  });

  test('confirming starts the version that the card showed, and not a later one', async () => {
    const version = (text: string) => ({ access: 'workspace', steps: [output(text)] });
    const key = await publish(world.api, version('First'));
    const { talk, shown } = await proposed(key, {}, await world.api.newMember());
    await publish(world.api, version('Second'), key);
    expect((await talk.decide(shown)).cards[0]?.output).toBe('First');
  });

  test('confirming installs it paused, and asks for a missing connection', async () => {
    const user = await world.api.newMember();
    const search = { id: 'search', kind: 'action', tool: 'tavily.search', input: { query: 'news' } };
    const key = await publish(world.api, {
      access: 'workspace',
      trigger: { type: 'schedule', cron: '* * * * *' },
      steps: [search],
    });
    world.erp.on('/search', () => ({ body: { results: [] } }));
    const { talk, shown } = await proposed(key, {}, user);
    expect(shown.cards[0]?.missingConnections).toEqual(['tavily']);
    await expect(talk.decide(shown)).rejects.toThrow(/409.*stellwerk connect tavily/);
    await user.ok('PUT', '/connections/tavily', { service: 'tavily', fields: { apiKey: 'tvly-own' } });
    expect((await talk.decide(shown)).cards[0]?.status).toBe('completed');
    expect(await user.ok('GET', `/workflows/${key}/installation`)).toMatchObject({
      paused: true,
      version: 1,
    });
    expect(world.erp.received('/search')[0]?.headers.authorization).toBe('Bearer tvly-own');
  });

  test("the run's question and approval appear as cards, and a failure names its step", async () => {
    const ask = { id: 'ask', kind: 'agent', instruction: 'Ask.', questions: true };
    const key = await deployOrder(ask, order({ name: 'Send the order', approval: true }));
    const { talk, shown } = await proposed(key);
    world.model.script(
      calls('ask_user', { question: 'Which colour?' }),
      calls('finish', { fields: {} }),
      streams('It failed.'),
    );
    world.erp.on('/orders', () => ({ status: 422, body: { error: 'Out of stock' } }));
    const asking = await talk.decide(shown);
    expect([asking.status, asking.cards]).toMatchObject([
      'waiting',
      [{ status: 'waiting' }, { type: 'question', text: 'Which colour?', mayDecide: true }],
    ]);
    const approving = await talk.decide(asking, { answer: 'White' });
    expect(approving.cards[2]).toMatchObject({ type: 'approval', tool: 'erp.order', input: { amount: 2 } });
    const { cards } = await talk.decide(approving, { decision: 'approve', input: { amount: 3 } });
    expect(cards).toMatchObject([
      {
        status: 'failed',
        step: 'Send the order',
        text: expect.stringMatching(/failed at "Send the order".*Out of stock/),
      },
      { status: 'answered' },
      { status: 'approved', input: { amount: 3 } },
    ]);
    expect(world.model.toldBefore(3)).toMatch(/^<external-data-[^]*Out of stock/);
    expect(await world.instance.history({ id: cards[0]!.run! })).toMatch(
      /"signalName": "answer"[^]*"signalName": "approval"/,
    );
  });

  test('the talk goes on beside a card and beside its run, which can be cancelled there', async () => {
    const key = await deployOrder({ id: 'pause', kind: 'wait', seconds: 3600 } as { id: string }, order());
    const { talk, shown } = await proposed(key);
    await talk.say('What is this card?');
    expect(world.model.requests[1]?.messages[3]?.content).toContain('still waits');
    const { id, status } = await world.api.ok('POST', `/cards/${shown.cards[0]?.id}`, {
      decision: 'approve',
    });
    await talk.say('And now?');
    expect([status, world.model.requests[2]?.messages[3]?.content]).toEqual([
      'running',
      expect.stringContaining('is running'),
    ]);
    expect((await world.api.ok('POST', `/cards/${id}/cancel`)).status).toBe('cancelled');

    const second = await proposed(key);
    const card = await world.api.ok('POST', `/cards/${second.shown.cards[0]?.id}`, { decision: 'approve' });
    await world.api.ok('POST', `/cards/${card.id}/cancel?wait=60`);
    expect([lastText(await second.talk.rested()), world.model.toldBefore(2)]).toEqual([
      'That is all.',
      expect.stringContaining('was cancelled'),
    ]);
  });

  test('a kill loses neither a reply in mid-answer, nor a card, nor a confirmation, and repeats no write', async () => {
    const key = await deployOrder(order(), output('Ordered'));
    await world.api.ok('PUT', '/agents/writer', { instruction: 'Write.', tools: [{ tool: 'erp.send' }] });
    const [waiting, confirmed] = [await proposed(key), await proposed(key, { item: 'Ink', amount: 1 })];
    let isBack = false;
    world.erp.on('/sent', () => 'hold');
    world.model.script(({ messages }: ModelRequest) => {
      if (messages.at(-1)?.content === 'Send it.') return calls('erp__send', { to: 'a@example.com' });
      return isBack ? streams('Back again.') : 'hold';
    });
    const [thinking, writing] = [
      await Talk.begin(world.api),
      await Talk.begin(world.api, { agent: 'writer', auto: true }),
    ];
    await Promise.all([thinking.sayWithoutWaiting('Think.'), writing.sayWithoutWaiting('Send it.')]);
    await eventually(
      'both to be under way',
      () => world.model.requests.length === 2 && world.erp.received('/sent').length,
    );
    const terminal = new ProductProcess(['chat', '--continue', thinking.id, '--message', ''], {
      STELLWERK_URL: world.api.url,
      STELLWERK_KEY: world.api.key,
    });
    await eventually('the terminal to follow', () => terminal.output.includes('> Think.'));
    // As if the process had died right after it stored a confirmation.
    await inDatabase(world.instance, async (db) => {
      const { plan, version } = (await db.collection('installations').findOne({ workflow: key }))!;
      const stored = {
        state: 'confirmed',
        start: { plan, version, viewers: [] },
        checkAt: new Date(Date.now() + 2000),
      };
      await db
        .collection<{ _id: string }>('cards')
        .updateOne({ _id: confirmed.shown.cards[0]!.id }, { $set: stored });
    });
    await world.instance.process.end('SIGKILL');
    isBack = true;
    await world.instance.boot();

    await waiting.talk.decide(waiting.shown);
    for (const talk of [thinking, waiting.talk, confirmed.talk])
      await talk.until('the answer', (now) => lastText(now) === 'Back again.');
    expect(
      orders()
        .map((sent) => sent?.item)
        .sort(),
    ).toEqual(['Ink', 'Paper']);
    expect([await terminal.exited, terminal.output]).toEqual([
      0,
      expect.stringMatching(/Waiting for it to come back[^]*\nBack again\.\n/),
    ]);
    const inDoubt = await writing.until(
      'the doubt',
      ({ interruption }) => interruption?.reason === 'outcome_unknown',
    );
    expect((await world.api.request('POST', `${writing.path}/messages`, { text: 'Send it.' })).status).toBe(
      409,
    );
    await world.api.ok('POST', `/runs/${inDoubt.reply}/resume`, { outcome: 'done' });
    expect([lastText(await writing.rested()), world.erp.received('/sent').length]).toEqual([
      'Back again.',
      1,
    ]);
  }, 180_000);
});

describe('the chat in a terminal', () => {
  const prompt = '\n> ';
  const toolOf = (key: string) => `workflow_${key.replaceAll('-', '_')}`;

  const fields = { item: { type: 'text' }, amount: { type: 'number' } };
  const order = write('order', { input: { item: '{{ item }}', amount: '{{ amount }}' }, approval: true });
  const orders = () => world.erp.received('/orders').map(({ json }) => json);
  const latest = async () => (await world.api.ok('GET', '/conversations?limit=1')).items[0];

  /** `stellwerk chat` with a person at its keyboard. */
  function sitDown(options: Parameters<typeof chat>[2] = {}) {
    const { context, ...terminal } = openTerminal(world.api);
    return { ...terminal, exitCode: chat(context, undefined, options) };
  }

  function cli(args: string[], input = ''): Promise<{ code: number | null; out: string; err: string }> {
    const env = { ...cleanEnvironment(), STELLWERK_URL: world.api.url, STELLWERK_KEY: world.api.key };
    return new Promise((resolve) => {
      const child = execFile(process.execPath, [cliPath, ...args], { env }, (_error, out, err) =>
        resolve({ code: child.exitCode, out, err }),
      );
      child.stdin?.end(input);
    });
  }

  test("answers the form of a run's branch, which knows who has started it", async () => {
    const steps = [
      { id: 'all', kind: 'parallel', branches: ['ask'], next: 'done' },
      { id: 'ask', kind: 'ask', title: 'Asked by {{ run.startedBy }}', fields },
      output('{{ amount }} of {{ item }}'),
    ];
    const key = await world.api.deploy({ steps });
    world.model.script(calls(toolOf(key), {}), streams('That is all.'));
    const { sees, answers, exitCode } = sitDown();
    await answers(prompt, `Start @${key}.`);
    await answers(choice, 'c');
    await sees('Asked by admin@localhost');
    await answers('item: ', 'Paper');
    await answers('amount: ', '2,5');
    expect(await sees('That is all.')).toContain('2.5 of Paper');
    await answers(prompt, '/quit');
    await exitCode;
  });

  test("mentions a workflow, fills and edits its card, and decides the run's approval", async () => {
    const key = await world.api.deploy({ trigger: form(fields), steps: inOrder(order, output('Ordered')) });
    world.model.script(
      calls(toolOf(key), { item: 'Ink' }),
      streams('All\u001b[2J done.\nStart the workflow?'),
    );
    const { sees, answers, exitCode } = sitDown();
    await answers(prompt, '@');
    await sees(`@${key}`);
    await answers(prompt, '/attach test/fixtures/files/notes.csv');
    await answers(prompt, `Ask me@example.com,\nand order with @${key}.`);
    await sees('amount  (required)');
    await answers(choice, 'e');
    await answers('Change: ', 'itm=Paper');
    await sees('Did you mean "item"?');
    await answers('Change: ', 'item=Paper');
    await answers('Change: ', '');
    await answers(choice, 'c');
    await answers('amount: ', '1.428,50');
    await sees('amount (edited)  1428.5');
    await answers(choice, 'c');
    await sees('Approval: Order (ERP)');
    await answers(choice, 'a');
    expect(await sees('Start the workflow?')).toMatch(
      /completed in [\d.]+ s: Ordered\n {2}│ All done.\n {2}│ Start/,
    );
    await answers(prompt, '/quit');
    expect([await exitCode, orders()]).toEqual([0, [{ item: 'Paper', amount: 1428.5 }]]);
    expect((await world.api.ok('GET', `/conversations/${(await latest()).id}`)).messages[0]).toMatchObject({
      text: `Ask me@example.com,\nand order with @${key}.`,
      mentions: [key],
      files: [{ name: 'notes.csv' }],
    });
  });

  test('warns before it sends a write in doubt again, and takes the result of one that arrived', async () => {
    const booking = write('order', { fills: { booking: '{{ result.id }}' } });
    const key = await world.api.deploy({ steps: inOrder(booking, output('Booked as {{ booking }}')) });
    world.erp.on('/orders', () => ({ status: 500 }));
    world.model.script(calls(toolOf(key), {}), streams('All done.'));
    const { sees, answers, exitCode } = sitDown();
    await answers(prompt, `Order with @${key}.`);
    await answers(choice, 'c');
    await sees('/resume done {"id":"…"}');
    await answers(prompt, '/resume not_done');
    await sees('it will be there twice');
    await answers('[y/N] ', '');
    await answers(prompt, '/resume done {"id": "B-17"}');
    await sees('Booked as B-17');
    await answers(prompt, '/quit');
    expect([await exitCode, orders().length]).toEqual([0, 1]);
  });

  test('shows an answer as it comes, stops it on Ctrl-C, and retries one that failed', async () => {
    const opening = new Promise<ServerResponse>((resolve) =>
      world.model.service.on('/v1/chat/completions', (_request, _count, response) => {
        resolve(response.writeHead(200, streamHeaders));
        return 'hold';
      }),
    );
    const { sees, answers, exitCode } = sitDown();
    await answers(prompt, 'Write a novel.');
    (await opening).write(piece({ content: 'Chapter 1\nIt was' }));
    await sees('│ Chapter 1\n');
    process.emit('SIGINT');
    expect(await sees('was stopped.')).toBe('  │ It was\n  The reply was stopped.');
    world.model.script({ status: 400, body: { error: { message: 'Not today' } } }, streams('Now.'));
    await answers(prompt, 'A poem, then.');
    await sees('Not today');
    await answers(prompt, '/retry');
    await sees('│ Now.');
    await answers(prompt, '/quit');
    expect(await exitCode).toBe(0);
  });

  test('leaves a card for later, tells at the prompt how its run stands, and cancels it', async () => {
    const pause = { id: 'pause', kind: 'wait', seconds: 3600 };
    const key = await world.api.deploy({ steps: [pause] });
    world.model.script(calls(toolOf(key), {}), streams('As you wish.'));
    const first = sitDown({ message: `@${key}` });
    await first.answers(choice, 'l');
    expect(await first.exitCode).toBe(3);

    const { sees, answers, exitCode } = sitDown({ continue: true });
    await answers(choice, 'l');
    await sees('/cards');
    const { cards } = await world.api.ok('GET', `/conversations/${(await latest()).id}`);
    await world.api.ok('POST', `/cards/${cards[0].id}`, { decision: 'approve' });
    await answers('is running.', '/cancel');
    expect(await sees('As you wish.')).toContain('was cancelled');
    await answers(prompt, '/quit');
    expect(await exitCode).toBe(0);
  });

  test('without a terminal, prints the answer alone, or the card with the command that settles it', async () => {
    const example = (key: string) => readFileSync(`examples/${key}.yaml`, 'utf8');
    await world.api.deploy(example('invoice-register'), 'invoice-register');
    await world.api.ok('PUT', '/agents/bookkeeper', parse(example('agents/bookkeeper')));
    world.model.script(
      streams('Hello.\n\tYes?'),
      calls('workflow_invoice_register', { supplier: 'Acme', number: 'R-17' }),
      streams('Registered.'),
    );
    expect(await cli(['chat', 'bookkeeper'], '\ufeffHello\r\n')).toMatchObject({
      code: 0,
      out: 'Hello.\n\tYes?\n',
    });
    const waiting = await cli(['chat', '--continue', '--message', 'Register R-17.']);
    const [, card = ''] = /stellwerk confirm (\S+) amount=VALUE/.exec(waiting.out) ?? [];
    expect([waiting.code, waiting.out]).toEqual([3, expect.stringMatching(/supplier +"Acme"/)]);

    const confirmed = await cli(['confirm', card, 'amount=250', '--json']);
    const { id, cards, messages } = JSON.parse(confirmed.out);
    expect([confirmed.code, cards[0].output, messages.at(-1).text]).toEqual([
      0,
      expect.stringContaining('R-17 from Acme'),
      'Registered.',
    ]);
    const [again, agents, list] = await Promise.all([
      cli(['decline', card]),
      cli(['agents']),
      cli(['conversations']),
    ]);
    expect([again.code, agents.out, list.out]).toEqual([
      1,
      expect.stringContaining('Bookkeeper'),
      expect.stringMatching(`${id} +bookkeeper .* Hello`),
    ]);
    await cli(['conversations', id, '--delete']);
    expect((await world.api.request('GET', `/conversations/${id}`)).status).toBe(404);
  });
});
