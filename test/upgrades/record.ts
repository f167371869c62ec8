// Saves histories and a backup of today's product, for later versions to be tested against.
// It adds what is missing and never replaces a file: recording anew would hide a breaking change.
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import type { Run } from '../../schemas/runs/run.ts';
import { Account, app, codeIn, Microsoft } from '../msteams/microsoft.ts';
import { FakePipedrive } from '../pipedrive/fake.ts';
import { connectByKey } from '../support/connections.ts';
import { Embedder } from '../support/embedder.ts';
import { Talk } from '../chat/talk.ts';
import { eventually } from '../support/eventually.ts';
import { insertQueuedCopy } from '../support/history.ts';
import { Instance, ProductProcess } from '../support/instance.ts';
import { calls, finishes, says, ScriptedModel } from '../support/model.ts';
import { Service } from '../support/service.ts';
import { signed } from '../support/signals.ts';
import { invited, signUp, tokenOf } from '../teams/people.ts';

const erp = await Service.start();
const model = new ScriptedModel(await Service.start());
const pipedrive = await new FakePipedrive().start();
const microsoft = await Microsoft.start();
const instance = await Instance.start({
  ...pipedrive.environment,
  ...model.environment,
  ...microsoft.environment,
  STELLWERK_ALLOW_HOSTS: `${erp.host},${pipedrive.host},${microsoft.service.host}`,
});
const { api } = instance;

const order = (rest: object) => ({ id: 'order', kind: 'action', tool: 'erp.order', ...rest });
const runSteps = async (...steps: object[]) => api.run(await api.deploy({ steps }));
const post = (run: Run, verb: string, body?: object): Promise<Run> =>
  api.ok('POST', `/runs/${run.id}/${verb}?wait=60`, body);
const signal = (run: Run, name: string, payload: object) =>
  instance.temporal.cli(
    'workflow',
    'signal',
    '--workflow-id',
    run.id,
    '--name',
    name,
    '--input',
    JSON.stringify(payload),
  );

async function askingAgent(): Promise<Run> {
  model.script(
    calls('decide', { responsible: true, reason: 'It fits.' }),
    calls('ask_user', { question: 'Which colour?' }),
    calls('records__add', { values: { colour: 'green' } }),
    finishes({ colour: 'green' }),
  );
  const work = {
    id: 'work',
    kind: 'agent',
    instruction: 'Note it.',
    reads: ['file'],
    questions: true,
    fills: { colour: { type: 'text' } },
  };
  const key = await api.deploy({
    trigger: { type: 'form', responsibility: 'All.', fields: { file: { type: 'file' } } },
    steps: [
      { ...work, tools: [{ tool: 'records.add', fixed: { table: 'colours' } }], next: 'end' },
      { id: 'end', kind: 'output', value: '{{ colour }} in {{ file.name }}' },
    ],
  });
  return api.run(key, { file: await api.upload('test/fixtures/files/notes.csv') });
}

/** One of each thing that a team keeps beside its runs. */
async function furnishWorkspace(): Promise<void> {
  const { url, email } = await api.ok('POST', '/invitations', { email: 'member@example.com' });
  await signUp(api.url, email, tokenOf(url));
  await api.ok('PUT', '/connections/tavily', { fields: { apiKey: 'tvly-example' } });
  await api.ok('PUT', '/providers/far', {
    preset: 'openai',
    apiKey: 'sk-example',
    models: [{ name: 'any' }],
  });
  await api.ok('PUT', '/documents/rules', { text: 'Hotels may cost 120 euros.' });
  const workflows = [await api.deploy({ steps: [{ id: 'end', kind: 'output', value: 'Booked' }] }, 'book')];
  await api.ok('PUT', '/agents/travel', { instruction: 'Help.', documents: ['rules'], workflows });
  model.script(calls('workflow_book', {}));
  await (await Talk.begin(api, { agent: 'travel' })).say('Book a hotel.');
}

async function deployChild(): Promise<string> {
  return api.deploy({
    name: 'Child',
    steps: [{ id: 'note', kind: 'action', tool: 'records.add', input: { table: 'notes', values: { n: 1 } } }],
  });
}

async function supervised(): Promise<Run> {
  model.script(calls('workflow_child', { reason: 'It fits.', input: {} }), says({ content: 'Done.' }));
  return runSteps({
    id: 'route',
    kind: 'supervisor',
    goal: 'Note it.',
    workflows: [{ workflow: await deployChild() }],
  });
}

async function startEventOf(id: string) {
  return JSON.parse(await instance.history({ id })).events[0].workflowExecutionStartedEventAttributes;
}

async function supervisorOf(run: Run): Promise<{ id: string }> {
  return { id: (await startEventOf(run.children[0]!.id)).parentWorkflowExecution.workflowId };
}

function newestOfType(type: string): Promise<{ id: string }> {
  const list = ['workflow', 'list', '--query', `WorkflowType = "${type}"`, '--output', 'json'];
  const probe = async () => {
    const [newest] = JSON.parse(await instance.temporal.cli(...list));
    return newest && { id: newest.execution.workflowId as string };
  };
  return eventually(`an execution of ${type}`, probe, 90_000);
}

const scenarios: Record<string, () => Promise<{ id: string }>> = {
  'agent-with-question-and-approval': async () =>
    api.decide(await api.decide(await askingAgent(), { answer: 'green' })),
  'waiting-with-a-deadline': () => runSteps(order({ approval: { timeoutSeconds: 3600 } })),
  'expired-approval': async () =>
    api.until(await runSteps(order({ approval: { timeoutSeconds: 0.5 } })), 'rejected'),
  'cancelled-while-waiting': async () => post(await runSteps(order({})), 'cancel'),
  'failed-step': () => runSteps({ id: 'stop', kind: 'output', value: 'No', fail: true }),
  async 'direct-signal-and-slow-tool'() {
    const run = await runSteps(order({ tool: 'erp.slow' }));
    await signal(run, 'approval', signed('apr_none', { decision: 'approve' }));
    await signal(run, 'approval', signed(run.pending[0]?.id, { decision: 'approve' }));
    return api.until(run, 'completed');
  },
  async 'refused-signals-and-a-signed-one'() {
    const run = await runSteps(order({}));
    await signal(run, 'unheard-of', {});
    await signal(run, 'approval', { id: 'apr_none', token: 'forged' });
    await signal(run, 'approval', signed(run.pending[0]?.id, { decision: 'approve' }));
    return api.until(run, 'completed');
  },
  async 'backoff-and-unknown-outcome'() {
    erp.reset();
    erp.on('/orders', (_request, count) => [{ status: 429 }, { status: 500 }][count - 1] ?? {});
    return post(await runSteps(order({ approval: false })), 'resume', { outcome: 'not_done' });
  },
  'loop-continued-as-new': () =>
    runSteps(
      {
        id: 'count',
        kind: 'set',
        fills: { n: '{{ n | default: 0 | plus: 1 }}' },
        maxVisits: 600,
        next: 'more',
      },
      {
        id: 'more',
        kind: 'condition',
        maxVisits: 600,
        rules: [{ field: 'n', op: 'lt', value: 503, next: 'count' }],
      },
    ),
  async 'wait-and-call-for-each'() {
    const call = { id: 'all', kind: 'call', workflow: await deployChild(), each: [1, 2], concurrency: 1 };
    return api.decide(
      await api.decide(await runSteps({ id: 'pause', kind: 'wait', seconds: 0.5, next: 'all' }, call)),
    );
  },
  'child-run': async () => (await api.decide(await supervised())).children[0]!,
  'run-with-a-supervisor': async () => api.decide(await supervised()),
  'run-cancelled-with-its-supervisor': async () => post(await supervised(), 'cancel'),
  supervisor: async () => supervisorOf(await api.decide(await supervised())),
  'supervisor-waiting-for-a-child': async () => supervisorOf(await supervised()),
  async notices() {
    await api.ok('PUT', '/notifications', { webhookUrl: `${erp.url}/hook` });
    erp.on('/hook', (_request, count) => (count === 1 ? { status: 500 } : {}));
    await runSteps(order({}));
    await eventually('the second try', () => erp.received('/hook').length > 1);
    return newestOfType('notices');
  },
  async embedding() {
    const embedder = new Embedder(erp);
    await api.ok('PUT', '/providers/near', embedder.provider('small'));
    await api.ok('PUT', '/workspace', { embeddingModel: 'small' });
    await api.ok('PUT', '/documents/note', { text: 'A note.' });
    const execution = await newestOfType('embedding');
    await eventually('its end', async () =>
      (await instance.history(execution)).includes('EXECUTION_COMPLETED'),
    );
    return execution;
  },
  async 'delivery-to-teams'() {
    const account = new Account(microsoft, (await api.ok('PUT', '/msteams-bots/base', app)).endpoint);
    await account.say(codeIn(await (await invited(api)).browser.submit(await account.askForLink(), {})));
    model.script('hold');
    await account.say('Hello');
    const delivery = await newestOfType('msTeams');
    await eventually('its end', async () =>
      (await instance.history(delivery)).includes('EXECUTION_COMPLETED'),
    );
    return delivery;
  },
  'short-steps': () =>
    runSteps(
      { id: 'first', kind: 'set', fills: { n: 1 }, next: 'check' },
      { id: 'check', kind: 'condition', rules: [{ field: 'n', op: 'eq', value: 1, next: 'note' }] },
      order({ id: 'note', approval: false, next: 'last' }),
      { id: 'last', kind: 'set', fills: { n: 2 }, next: 'order' },
      order({}),
    ),
  async rehearsal() {
    const key = await api.deploy({ steps: [{ id: 'end', kind: 'output', value: 'Done' }] });
    await api.run(key);
    await api.ok('POST', `/workflows/${key}/rehearsals?wait=60`, { last: 1 });
    const rehearsal = await newestOfType('rehearsal');
    await eventually('its end', async () =>
      (await instance.history(rehearsal)).includes('EXECUTION_COMPLETED'),
    );
    return rehearsal;
  },
  async relay() {
    const model = await api.run(await api.deploy({ steps: [{ id: 'end', kind: 'output', value: 1 }] }));
    await api.until(await insertQueuedCopy(instance, model), 'completed');
    return newestOfType('relay');
  },
  async 'schedule-tick'() {
    const steps = [{ id: 'end', kind: 'output', value: 'Tick' }];
    await api.deploy({ trigger: { type: 'schedule', cron: '* * * * *' }, steps });
    return newestOfType('scheduleTick');
  },
  async 'poll-tick-with-two-pages'() {
    pipedrive.apiTokens.set('recording-token', 'sales@example.com');
    await connectByKey(api, 'pipedrive', { apiToken: 'recording-token' });
    // The first list takes the cursor, and the second is the first poll's.
    let lists = 0;
    pipedrive.mishap = ({ path }) => {
      if (path.endsWith('/deals') && ++lists === 2)
        for (let count = 0; count < 11; count++) pipedrive.add('deals', {});
      return undefined;
    };
    const trigger = { type: 'integration', event: 'pipedrive.deal_changed' };
    await api.deploy({ trigger, steps: [{ id: 'end', kind: 'output', value: 'Seen' }] });
    const tick = await newestOfType('pollTick');
    await eventually('its end', async () => (await instance.history(tick)).includes('EXECUTION_COMPLETED'));
    return tick;
  },
};

/** Drops what tells of the recording machine. Replay reads none of it. */
function withoutMachine(key: string, value: unknown): unknown {
  if (['identity', 'stackTrace', 'workerVersion', 'workerDeploymentName'].includes(key)) return undefined;
  return key === 'taskQueue' && (value as { normalName?: string }).normalName ? undefined : value;
}

try {
  const backup = 'test/upgrades/backups/format-2.gz';
  if (!existsSync(backup)) {
    await askingAgent();
    await furnishWorkspace();
    await new ProductProcess(['backup', backup], instance.environment).exited;
  }
  const tools = {
    order: { method: 'POST', path: '/orders', timeoutSeconds: 1 },
    slow: { method: 'POST', path: '/slow', timeoutSeconds: 60 },
  };
  await api.ok('PUT', '/integrations/erp', { baseUrl: erp.url, tools });
  for (const [name, play] of Object.entries(scenarios)) {
    const file = `test/upgrades/histories/${name}.json`;
    if (existsSync(file)) continue;
    const run = await play();
    const history = await eventually('the last workflow task', async () => {
      // The CLI gives a history in the form of JSON that the SDK can replay.
      const text = await instance.temporal.cli(
        'workflow',
        'show',
        '--workflow-id',
        run.id,
        '--output',
        'json',
      );
      return !/WORKFLOW_TASK_S|_REQUESTED/.test(JSON.parse(text).events.at(-1).eventType) && text;
    });
    await writeFile(
      file,
      `${JSON.stringify({ workflowId: run.id, history: JSON.parse(history, withoutMachine) })}\n`,
    );
    console.log(`Saved ${file}`);
  }
} finally {
  pipedrive.stop();
  await Promise.all([instance.stop(), erp.stop(), model.service.stop(), microsoft.service.stop()]);
}
