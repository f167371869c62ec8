import { beforeAll, describe, expect, test } from '@jest/globals';
import { Browser } from '../support/browser.ts';
import { Client } from '../support/client.ts';
import { useWorld } from '../support/world.ts';
import { definitionText, internalText, privateText, Scene } from './access-scene.ts';
import { accountRoutes, callers, rules, type Caller, type Request } from './access-table.ts';
import { password } from './people.ts';

const world = useWorld(
  { order: { method: 'POST', path: '/orders', description: internalText } },
  { STELLWERK_OPEN_SIGN_UP: 'true' },
);
let scene: Scene;
beforeAll(async () => {
  scene = await new Scene(world).setUp();
});

async function send(client: Client, route: string, { at = [], query = '', body }: Request) {
  const [method = '', pattern = ''] = route.split(' ');
  const values = [...at];
  const path = pattern.replace(/\{\w+\}/g, () => values.shift() ?? '') + query;
  if (method !== 'GET' || !path.endsWith('/events')) return client.request(method, path, body);
  // Such a stream need not end.
  const response = await client.fetch(path);
  for await (const text of response.body!.pipeThrough(new TextDecoderStream()))
    return { status: response.status, text };
  throw new Error(`${route} sent nothing.`);
}

function expectNothingLeaked(caller: Caller, text: string): void {
  const { owner } = scene.people;
  const hidden = [
    ...(caller === 'owner' ? [] : [privateText, scene.waiting.id]),
    ...(caller === 'owner' || caller === 'admin' ? [] : [definitionText]),
    ...(caller === 'stranger' ? [internalText, owner.workspace, owner.id, owner.email] : []),
  ];
  expect({ caller, sees: hidden.filter((each) => text.includes(each)) }).toEqual({ caller, sees: [] });
}

describe('every route, with every role and a second workspace', () => {
  test('the table knows exactly the routes that there are', async () => {
    const { paths } = await world.api.ok('GET', '/openapi.json');
    const routes = Object.entries<object>(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
    );
    expect(routes.sort()).toEqual(Object.keys({ ...rules, ...accountRoutes }).sort());
  });

  test.each(Object.entries(rules))('%s', async (route, { allowed, request = () => ({}), status }) => {
    // The refused go first, on the thing that the first of the allowed must then find untouched.
    let next: Request | undefined = await request(scene);
    expect((await send(new Client(world.api.url, 'sw_unknown'), route, next)).status).toBe(401);
    for (const caller of callers.filter((each) => !allowed.includes(each))) {
      const reply = await send(scene.people[caller], route, next);
      const refusals = caller === 'stranger' ? [404] : [403, 404];
      expect([caller, reply.status]).toEqual([caller, refusals.find((each) => each === reply.status) ?? 404]);
      // A refusal may repeat the id that it was asked for.
      expectNothingLeaked(caller, reply.text.replaceAll(next.at?.[0] ?? '', ''));
    }
    for (const caller of allowed) {
      const reply = await send(scene.people[caller], route, next ?? (await request(scene)));
      next = undefined;
      const got = reply.status < 300 ? 'success' : status ? reply.status : reply.text;
      expect([caller, got]).toEqual([caller, status ?? 'success']);
      expectNothingLeaked(caller, reply.text);
    }
  });

  test.each(Object.keys(accountRoutes).filter((route) => accountRoutes[route]))(
    '%s takes no key',
    async (route) => {
      const body = {
        'POST /account/password': { currentPassword: password, newPassword: password },
        'POST /account/verification': { token: 'unknown' },
        'POST /account/workspaces': { invitation: 'unknown' },
      }[route];
      expect((await send(scene.people.admin, route, { body })).status).toBe(401);
    },
  );

  test('neither a session nor a key reaches a workspace by naming it', async () => {
    const { stranger, owner } = scene.people;
    const header = { 'stellwerk-workspace': owner.workspace };
    expect((await stranger.browser.call('GET', '/members', undefined, header)).status).toBe(404);
    expect((await stranger.request('GET', '/members', undefined, header)).status).toBe(404);
    expect((await owner.browser.call('GET', '/me', undefined, header)).body.id).toBe(owner.id);
  });

  test('the links to a run, an approval and a file open for their owner alone', async () => {
    const { waiting, people } = scene;
    const approval = `/inbox/${waiting.pending[0]?.id}`;
    const pages = [
      `/runs/${waiting.id}`,
      approval,
      `/downloads/${people.owner.workspace}/${await scene.newFile()}`,
    ];
    for (const page of pages) {
      expect((await new Browser(world.api.url).open(page)).url.pathname).toBe('/sign-in');
      for (const caller of callers) {
        const { status } = await people[caller].browser.open(page);
        expect([page, caller, status]).toEqual([page, caller, caller === 'owner' ? 200 : 404]);
      }
    }
    for (const caller of callers.filter((each) => each !== 'owner')) {
      const { browser } = people[caller];
      expect(
        (await browser.call('POST', `/approvals/${waiting.pending[0]?.id}`, { decision: 'approve' })).status,
      ).toBe(404);
      expect((await browser.call('POST', `/runs/${waiting.id}/discard`)).status).toBe(404);
      expectNothingLeaked(caller, (await browser.open('/account')).html);
      expectNothingLeaked(caller, JSON.stringify((await browser.call('GET', '/inbox')).body));
    }
    expect((await people.owner.ok('GET', `/runs/${waiting.id}`)).status).toBe('waiting');
  });
});

describe('what a role may not do on a route that it may call', () => {
  test("a developer cannot change another's workflow, and an admin does not see a private one", async () => {
    const { owner, developer, admin } = scene.people;
    expect((await developer.request('PUT', `/workflows/${scene.workflow}`, { steps: [] })).status).toBe(403);
    const key = await owner.deploy({ steps: [{ id: 'end', kind: 'output', value: privateText }] });
    for (const method of ['GET', 'DELETE'])
      expect((await admin.request(method, `/workflows/${key}`)).status).toBe(404);
    expect((await admin.request('PUT', `/workflows/${key}`, { steps: [] })).status).toBe(404);
  });

  test('the role developer is not given out, and no admin gets a key of a person', async () => {
    const { admin, user } = scene.people;
    const replies = await Promise.all([
      admin.request('PUT', `/members/${user.id}`, { role: 'developer' }),
      admin.request('POST', '/invitations', { email: 'new@example.com', role: 'developer' }),
      admin.request('POST', '/service-accounts', { name: 'New', role: 'developer' }),
      admin.request('POST', '/keys', { name: 'Borrowed', member: user.id }),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([422, 422, 422, 403]);
  });

  test('a test run belongs to its author, and a user cannot start one', async () => {
    const { admin, owner, user } = scene.people;
    const path = `/workflows/${scene.installedByAll}/runs`;
    const { id } = await admin.ok('POST', path, { draft: true });
    expect((await owner.request('GET', `/runs/${id}`)).status).toBe(404);
    expect((await user.request('POST', path, { draft: true })).status).toBe(403);
  });

  test('a named approver sees the approval with its show fields, and no more of the run', async () => {
    const { owner, user } = scene.people;
    const fields = { note: { type: 'text' }, reason: { type: 'text' } };
    const approval = { approvers: [user.email], show: ['reason'] };
    const key = await scene.newWorkflow(
      { type: 'form', fields },
      { id: 'order', kind: 'action', tool: 'erp.order', approval },
    );
    const run = await owner.run(key, { note: privateText, reason: 'Out of paper' });
    const id = run.pending[0]?.id;
    for (const seen of [
      (await user.request('GET', '/inbox')).text,
      (await user.request('GET', `/inbox/${id}`)).text,
    ]) {
      expect(seen).toContain('Out of paper');
      expect(seen).not.toContain(privateText);
    }
    expect((await owner.request('POST', `/approvals/${id}`, { decision: 'approve' })).status).toBe(403);
    expect(await user.ok('POST', `/approvals/${id}?wait=5`, { decision: 'approve' })).toEqual({
      id,
      run: run.id,
      status: 'approved',
    });
    expect((await user.request('GET', `/runs/${run.id}`)).status).toBe(404);
    expect((await owner.rested(run)).status).toBe('completed');
  });
});
