import { describe, expect, test } from '@jest/globals';
import { write } from '../children/support.ts';
import { Client } from '../support/client.ts';
import { ProductProcess } from '../support/instance.ts';
import { useErpTools, type World } from '../support/world.ts';
import { inDatabase, newEmail, signUp } from './people.ts';

export function keyCases(world: World): void {
  useErpTools(world, { order: { method: 'POST', path: '/orders' } });

  async function keyFrom(maker: Client, request: object = {}) {
    const { id, key, expiresAt } = await maker.ok('POST', '/keys', { name: 'Made', ...request });
    return Object.assign(new Client(maker.url, key), { id: id as string, expiresAt });
  }
  const statusesOf = (...clients: Client[]) =>
    Promise.all(clients.map(async (client) => (await client.request('GET', '/inbox')).status));
  const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString();

  describe('a key that only decides', () => {
    test('is refused at every route but those of the inbox', async () => {
      const decider = await keyFrom(world.api, { scope: 'decide' });
      const { paths } = await world.api.ok('GET', '/openapi.json');
      const open = [];
      for (const [path, operations] of Object.entries<Record<string, { security?: object }>>(paths)) {
        // Routes with a security of their own are for visitors, and look at no key.
        for (const [method] of Object.entries(operations).filter(([, { security }]) => !security)) {
          const { status } = await decider.request(method.toUpperCase(), path.replace(/\{\w+\}/g, 'none'));
          if (status !== 403) open.push(`${method} ${path}`);
        }
      }
      expect(open.sort()).toEqual([
        'get /inbox',
        'get /inbox/{id}',
        'post /approvals/{id}',
        'post /questions/{id}',
      ]);
      const headers = { authorization: `Bearer ${decider.key}` };
      expect((await fetch(`${decider.url}/mcp`, { method: 'POST', headers })).status).toBe(403);
    });

    test('reads the files that an open approval shows, and approves from the command line', async () => {
      const { api } = world;
      async function cli(key: string, ...args: string[]): Promise<string> {
        const command = new ProductProcess(args, { STELLWERK_URL: api.url, STELLWERK_KEY: key });
        expect([await command.exited, command.output]).toEqual([0, command.output]);
        return command.output;
      }
      const made = JSON.parse(await cli(api.key, 'keys', '--new', 'Chat', '--decide', '--json'));
      const [shown, hidden] = [await api.upload('LICENSE'), await api.upload('README.md')];
      const workflow = await api.deploy({
        trigger: { type: 'form', fields: { shown: { type: 'file' }, hidden: { type: 'file' } } },
        steps: [write('order', { approval: { show: ['shown'] } })],
      });
      const run = await api.run(workflow, { shown: shown.id, hidden: hidden.id });
      const download = async ({ id }: { id: string }) =>
        (await new Client(api.url, made.key).request('GET', `/files/${id}`)).status;
      expect([await download(shown), await download(hidden)]).toEqual([200, 403]);
      expect(await cli(made.key, 'approve', String(run.pending[0]?.id))).toBe('Approved.\n');
      await api.until(run, 'completed');
      expect(await download(shown)).toBe(403);
    });
  });

  describe('no key outlasts its maker:', () => {
    test("it expires no later, and neither does a service account's", async () => {
      const admin = await signUp(world.api.url);
      const brief = await keyFrom(admin, { expiresAt: inDays(2) });
      const later = await brief.request('POST', '/keys', { name: 'Later', expiresAt: inDays(3) });
      expect([later.status, later.body.detail]).toEqual([422, expect.stringContaining(brief.expiresAt)]);
      const sooner = inDays(1);
      expect((await keyFrom(brief, { expiresAt: sooner })).expiresAt).toBe(sooner);
      const program = await brief.newMember('admin');
      await Promise.all([keyFrom(brief), keyFrom(program), keyFrom(brief, { member: program.id })]);
      const { items } = await admin.ok('GET', '/keys');
      expect(items.map(({ expiresAt }: { expiresAt: string }) => expiresAt)).toEqual([
        null,
        brief.expiresAt,
        sooner,
        ...Array(4).fill(brief.expiresAt),
      ]);
    });

    test('revoking a key ends all that were made with it, and no other', async () => {
      const admin = await signUp(world.api.url);
      const [leaked, sibling] = [await keyFrom(admin), await keyFrom(admin)];
      const program = await leaked.newMember('admin');
      const made = [await keyFrom(await keyFrom(leaked)), program, await program.newMember()];
      expect(await statusesOf(...made)).toEqual([200, 200, 200]);
      await admin.ok('DELETE', `/keys/${leaked.id}`);
      expect(await statusesOf(...made, sibling)).toEqual([401, 401, 401, 200]);
      expect((await admin.ok('GET', '/keys')).items).toHaveLength(2);
    });

    test('a key that its revocation missed is refused too', async () => {
      const admin = await signUp(world.api.url);
      const maker = await keyFrom(admin);
      const made = await keyFrom(maker);
      await admin.ok('DELETE', `/keys/${maker.id}`);
      await inDatabase(world.instance, (db) =>
        db.collection<{ _id: string }>('keys').updateOne({ _id: made.id }, { $unset: { revoked: '' } }),
      );
      expect(await statusesOf(made)).toEqual([401]);
    });

    test('one that expires invites nobody, and an invitation ends with the key that made it', async () => {
      const admin = await signUp(world.api.url);
      const brief = await keyFrom(admin, { expiresAt: inDays(30) });
      expect((await brief.request('POST', '/invitations', { email: newEmail() })).status).toBe(403);

      const leaked = await keyFrom(admin);
      const { url } = await (await keyFrom(leaked)).ok('POST', '/invitations', { email: newEmail() });
      expect((await fetch(url)).status).toBe(200);
      await admin.ok('DELETE', `/keys/${leaked.id}`);
      expect((await fetch(url)).status).toBe(404);
      expect((await admin.ok('GET', '/invitations')).items).toEqual([]);
    });

    test("a run's events end with the key that asked for them", async () => {
      const { api } = world;
      const run = await api.run(await api.deploy({ steps: [write('order', { approval: true })] }));
      const follower = await keyFrom(api);
      const events = await follower.fetch(`/runs/${run.id}/events`);
      await api.ok('DELETE', `/keys/${follower.id}`);
      const rest = events.text().catch(() => 'cut off');
      expect((await api.decide(run)).status).toBe('completed');
      expect(await rest).toBe('cut off');
    });
  });
}
