import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { answer } from '../../cli/waits/answer.ts';
import { Stellwerk } from '../../client/stellwerk.ts';
import type { Run } from '../../schemas/runs/run.ts';
import { Client } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { ProductProcess } from '../support/instance.ts';
import { signed } from '../support/signals.ts';
import { openTerminal } from '../support/terminal.ts';
import { useWorld } from '../support/world.ts';
import { invited, signUp } from '../teams/people.ts';

const world = useWorld({ order: { method: 'POST', path: '/orders' } }, { STELLWERK_OPEN_SIGN_UP: 'true' });

const laptop = { type: 'choice', options: ['small', 'large'] };
const asking = (fields: object, rest: object = {}) => ({ id: 'equipment', kind: 'ask', fields, ...rest });
const idOf = (run: Run) => String(run.pending[0]?.id);
const waiting = async (fields: object) => world.api.run(await world.api.deploy({ steps: [asking(fields)] }));
const valuesOf = ({ fields }: Run) =>
  Object.fromEntries(
    Object.entries(fields).map(([name, field]) => [name, 'value' in field ? field.value : null]),
  );

test('someone who cannot see the run answers with a file, over a kill, and the file goes with the run', async () => {
  const { api, erp, instance } = world;
  const manager = await api.newMember();
  const desk = new Client(
    api.url,
    (await manager.ok('POST', '/keys', { name: 'Chat', scope: 'decide' })).key,
  );
  await expect(desk.upload('LICENSE')).rejects.toThrow('403');
  const fields = {
    laptop,
    first_day: { type: 'date' },
    budget: { type: 'number' },
    contract: { type: 'file' },
  };
  const input = { day: '{{ first_day }}', budget: '{{ budget }}', by: '{{ chosen_by }}', text: '{{ text }}' };
  const key = await api.deploy({
    trigger: { type: 'form', fields: { offer: { type: 'file' }, salary: { type: 'file' } } },
    steps: [
      asking(fields, {
        to: [manager.id],
        title: 'Equipment for {{ offer.name }}',
        show: ['offer'],
        fills: { chosen_by: '{{ answer.by }}' },
        next: 'read',
      }),
      {
        id: 'read',
        kind: 'action',
        tool: 'files.read',
        input: { file: '{{ contract }}' },
        fills: { text: '{{ result.text }}' },
        next: 'order',
      },
      { id: 'order', kind: 'action', tool: 'erp.order', input, approval: false },
    ],
  });
  const [offer, salary] = [await api.upload('LICENSE', 'offer.txt'), await api.upload('README.md')];
  const run = await api.run(key, { offer: offer.id, salary: salary.id });
  const pending = {
    type: 'question',
    run: run.id,
    step: 'equipment',
    title: 'Equipment for offer.txt',
    fields,
  };
  expect(run.pending).toMatchObject([pending]);
  expect((await desk.ok('GET', '/inbox')).items).toMatchObject([pending]);
  const statusOf = async (client: Client, path: string) => (await client.request('GET', path)).status;
  expect(await statusOf(manager, `/runs/${run.id}`)).toBe(404);
  expect([await statusOf(desk, `/files/${offer.id}`), await statusOf(desk, `/files/${salary.id}`)]).toEqual([
    200, 403,
  ]);

  const send = (client: Client, body: object) => client.request('POST', `/questions/${idOf(run)}`, body);
  const refused = await send(desk, {
    fields: { laptop: 'huge', budget: '1.428', contract: salary.id, colour: 'red' },
  });
  expect([refused.status, refused.body.problems.map(({ path }: { path: string }) => path).sort()]).toEqual([
    422,
    ['fields.budget', 'fields.colour', 'fields.contract', 'fields.first_day', 'fields.laptop'],
  ]);
  expect((await send(desk, { answer: 'small' })).body.problems).toMatchObject([{ path: 'fields' }]);

  const contract = await desk.upload('test/fixtures/files/notes.csv', 'contract.txt');
  const given = { laptop: ' LARGE', first_day: '3.4.2027', budget: '1.428,50 €', contract: contract.id };
  expect((await send(api, { fields: given })).status).toBe(403);
  const replies = await Promise.all([send(desk, { fields: given }), send(manager, { fields: given })]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
  await instance.restart('SIGKILL');

  const ended = await api.until(run, 'completed', 60_000);
  expect(erp.received('/orders').map(({ json }) => json)).toEqual([
    { day: '2027-04-03', budget: 1428.5, by: manager.id, text: expect.stringMatching(/\w/) },
  ]);
  expect(ended.fields.laptop).toEqual({ value: 'large', external: true, origins: ['answer'] });
  const [entry, ...others] = (await api.ok('GET', `/audit?action=question.answered&subject=${run.id}`)).items;
  expect([entry.member, entry.details.chosen, others]).toEqual([manager.id, { laptop: 'large' }, []]);
  expect(JSON.stringify(entry)).not.toContain('1428');
  expect(await instance.plainHistory(run)).not.toContain('offer.txt');

  expect(await statusOf(api, `/files/${contract.id}`)).toBe(200);
  expect((await manager.request('DELETE', `/files/${contract.id}`)).status).toBe(409);
  await api.ok('DELETE', `/runs/${run.id}`);
  expect(await statusOf(manager, `/files/${contract.id}`)).toBe(404);
}, 120_000);

test('of answers that are sent at once, only the one that counts leaves its file with the run', async () => {
  const { api } = world;
  const run = await waiting({ contract: { type: 'file' } });
  const files = await Promise.all(['a', 'b', 'c', 'd'].map((name) => api.upload('LICENSE', name)));
  const replies = await Promise.all(
    files.map(({ id }) => api.request('POST', `/questions/${idOf(run)}`, { fields: { contract: id } })),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);
  const deletions = await Promise.all(files.map(({ id }) => api.request('DELETE', `/files/${id}`)));
  expect(deletions.map(({ status }) => status === 409)).toEqual(replies.map(({ status }) => status === 200));
});

test("a deputy's answer does not choose where an unapproved write goes", async () => {
  const { erp } = world;
  const owner = await signUp(world.api.url);
  const deputy = await invited(owner);
  const tools = { send: { method: 'POST', path: '/sent', destinations: ['to'] } };
  await owner.ok('PUT', '/integrations/erp', { baseUrl: erp.url, tools });
  await owner.ok('PUT', '/me/absence', { until: '2099-01-01', deputy: deputy.email });
  const send = { id: 'send', kind: 'action', tool: 'erp.send', input: { to: '{{ who }}' }, approval: false };
  const key = await owner.deploy({ steps: [asking({ who: { type: 'text' } }, { next: 'send' }), send] });
  async function answeredBy(person: Client): Promise<Run> {
    const run = await owner.run(key);
    await person.ok('POST', `/questions/${idOf(run)}`, { fields: { who: 'there' } });
    return owner.rested(run);
  }
  expect((await answeredBy(deputy)).pending).toMatchObject([
    { type: 'approval', origins: { to: ['answer:stand-in'] } },
  ]);
  expect(erp.received('/sent')).toEqual([]);
  expect([(await answeredBy(owner)).status, erp.received('/sent').length]).toEqual(['completed', 1]);
});

test('a signal answers, and one that does not fit leaves the question open', async () => {
  const { api, instance } = world;
  const run = await waiting({ laptop });
  await instance.temporal.signal(run, 'answer', signed(idOf(run), { fields: { laptop: 'huge' } }));
  const refused = await eventually(
    'the refusal',
    async () => (await api.ok('GET', `/inbox/${idOf(run)}`)).refusedSignals,
  );
  expect(refused).toMatchObject([{ reason: expect.stringContaining('fields.laptop') }]);
  await instance.temporal.signal(run, 'answer', signed(idOf(run), { fields: { laptop: 'small' } }));
  expect((await api.until(run, 'completed')).fields.laptop).toEqual({
    value: 'small',
    external: false,
    origins: [],
  });
});

test('the command line, its dialogue and the client answer', async () => {
  const { api } = world;
  const fields = { laptop, days: { type: 'number' }, papers: { type: 'files', required: false } };
  const first = await waiting(fields);
  const words = ['answer', idOf(first), 'laptop=small', 'days=3', 'papers=LICENSE', 'papers=README.md'];
  expect(await new ProductProcess(words, { STELLWERK_URL: api.url, STELLWERK_KEY: api.key }).exited).toBe(0);
  expect(valuesOf(await api.rested(first))).toMatchObject({
    days: 3,
    papers: [{ name: 'LICENSE', size: readFileSync('LICENSE').length }, { name: 'README.md' }],
  });

  const { context, answers, sees } = openTerminal(api);
  const second = await waiting(fields);
  const dialogue = answer(context, idOf(second), [], {});
  await answers('laptop (small, large): ', 'huge');
  await sees('is not one of the options');
  await answers('laptop (small, large): ', 'large');
  await answers('days: ', '2,5');
  await answers('optional): ', '');
  expect(await dialogue).toBe(0);
  expect(valuesOf(await api.rested(second))).toEqual({ laptop: 'large', days: 2.5, papers: null });

  const third = await waiting({ laptop });
  const choosing = answer(context, idOf(third), [], {});
  await answers('[1] small, [2] large or decide later? ', '2');
  expect(await choosing).toBe(0);
  expect(valuesOf(await api.rested(third))).toEqual({ laptop: 'large' });

  const fourth = await waiting({ laptop });
  await new Stellwerk(api).answer(idOf(fourth), { fields: { laptop: 'small' } });
  expect(valuesOf(await api.rested(fourth))).toEqual({ laptop: 'small' });
});

test('an MCP client starts a run as its member, and is told what the run asks', async () => {
  const owner = await signUp(world.api.url);
  const steps = [asking({ laptop }, { title: 'For {{ run.startedBy }}' })];
  const name = await owner.deploy({ trigger: { type: 'form', fields: {} }, steps });
  const reply = await fetch(`${owner.url}/mcp`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${owner.key}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: {} } }),
  });
  expect(await reply.text()).toContain(
    `{"type":"question","about":"For ${owner.email}","url":"${owner.url}/inbox/qst_`,
  );
});

test('a run knows who started it, who then cannot sign it off, and a webhook is nobody', async () => {
  const owner = await signUp(world.api.url);
  const clerk = await invited(owner);
  const signOff = asking(
    { laptop },
    {
      to: ['{{ run.owner }}', clerk.email],
      exclude: ['{{ run.startedBy }}'],
      title: '{{ run.startedBy | default: "nobody" }} {{ run.owner }} {{ run.number }} {{ run.url }}',
    },
  );
  const key = await owner.deploy({ trigger: { type: 'webhook' }, steps: [signOff] });
  const choose = async (person: Client, run: Run) =>
    (await person.request('POST', `/questions/${idOf(run)}`, { fields: { laptop: 'small' } })).status;

  const started = await owner.run(key);
  expect(started.pending).toMatchObject([
    { title: `${owner.email} ${owner.email} 1 ${owner.url}/runs/${started.id}` },
  ]);
  expect([await choose(owner, started), await choose(clerk, started)]).toEqual([403, 200]);

  const { webhookUrl } = await owner.ok('GET', `/workflows/${key}/installation`);
  await fetch(webhookUrl, { method: 'POST', body: '{}' });
  const delivered = await owner.rested((await owner.ok('GET', `/runs?workflow=${key}`)).items[0]);
  expect(delivered.pending).toMatchObject([{ title: expect.stringContaining(`nobody ${owner.email} 2 `) }]);
  expect(await choose(owner, delivered)).toBe(200);
});
