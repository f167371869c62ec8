import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from '@jest/globals';
import { inOrder, write } from '../children/support.ts';
import { Browser } from '../support/browser.ts';
import type { Client } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';
import { ProductProcess } from '../support/instance.ts';
import type { MailSink } from '../support/mail-sink.ts';
import type { World } from '../support/world.ts';
import { allStoredText, invitedByMail, password, signUp, type Person } from './people.ts';

export function operatorCases(world: World, mails: MailSink): void {
  const tools = {
    order: { method: 'POST', path: '/orders' },
    find: { method: 'GET', path: '/found', readOnly: true },
  };
  const statusOf = async (client: Client) => (await client.request('GET', '/me')).status;
  const signIn = ({ email, url }: Person) => new Browser(url).call('POST', '/session', { email, password });

  async function accounts(...args: string[]) {
    const command = new ProductProcess(['accounts', ...args], world.instance.environment);
    return { code: await command.exited, output: command.output };
  }

  async function newWorkspace(): Promise<Person> {
    const admin = await signUp(world.api.url);
    await mails.take(admin.email);
    await admin.ok('PUT', '/integrations/erp', { baseUrl: world.erp.url, tools });
    return admin;
  }

  test('disabling stops every way in and all that runs in their name, and enabling brings it back', async () => {
    const admin = await newWorkspace();
    const person = await invitedByMail(admin, mails, 'admin');
    await person.ok('PUT', '/notifications', { mail: false });
    const [given, others] = [await person.newMember(), await admin.newMember()];
    const personal = {
      'stellwerk-workspace': (await person.browser.call('GET', '/account')).body.workspaces[1].id,
    };
    const own = (
      await person.browser.call('POST', '/service-accounts', { name: 'Own', role: 'admin' }, personal)
    ).body;
    const withKey = async (path: string, key: string) =>
      (await fetch(admin.url + path, { headers: { authorization: `Bearer ${key}` } })).status;
    await new Browser(admin.url).submit('/reset', { email: person.email });
    const { link } = await mails.take(person.email);
    const steps = inOrder({ id: 'find', kind: 'action', tool: 'erp.find' }, write('order'));
    const key = await person.deploy({ trigger: { type: 'webhook' }, steps });
    const { webhookUrl } = await person.ok('PUT', `/workflows/${key}/installation`, {
      viewers: [admin.email],
    });
    const deliver = async () =>
      (
        await fetch(webhookUrl, {
          method: 'POST',
          body: '{}',
          headers: { 'content-type': 'application/json' },
        })
      ).status;

    const heldBack = request(`${admin.url}/api/v1/workspace`, {
      method: 'PUT',
      headers: { authorization: `Bearer ${person.key}` },
    });
    heldBack.write('{ "name": ');
    const lateAnswer = once(heldBack, 'response');

    let said = '';
    world.erp.on('/found', async () => {
      said ||= (await accounts(` ${person.email.toUpperCase()}`, '--disable')).output;
      return {};
    });
    await deliver();
    const [run] = (await admin.ok('GET', '/runs')).items;
    expect((await admin.until(run, 'interrupted')).interruption?.reason).toBe('permission');
    expect(world.erp.received('/orders')).toEqual([]);
    heldBack.end('"Late" }');
    expect({
      requestUnderWay: (await lateAnswer)[0].resume().statusCode,
      key: await statusOf(person),
      mcp: await withKey('/mcp', person.key),
      ownServiceAccount: await withKey('/api/v1/me', own.key),
      keyThatTheyGave: await statusOf(given),
      othersServiceAccount: await statusOf(others),
      session: (await person.browser.call('GET', '/me')).status,
      signIn: (await signIn(person)).body.code,
      reset: (await new Browser(admin.url).submit(link, { newPassword: password })).status,
      webhook: await deliver(),
    }).toEqual({
      requestUnderWay: 401,
      key: 401,
      mcp: 401,
      ownServiceAccount: 401,
      keyThatTheyGave: 200,
      othersServiceAccount: 200,
      session: 401,
      signIn: 'account_disabled',
      reset: 404,
      webhook: 404,
    });
    expect(said.match(/may have a copy|First key/g)).toEqual(['may have a copy', 'First key']);
    expect((await admin.ok('GET', `/members/${person.email}`)).disabled).toBe(true);
    expect((await admin.request('DELETE', `/members/${admin.id}`)).status).toBe(409);
    expect((await accounts()).output).toMatch(new RegExp(`${person.email} +disabled`));

    expect((await accounts(person.email, '--enable')).code).toBe(0);
    expect([(await person.browser.call('GET', '/me')).status, (await signIn(person)).status]).toEqual([
      401, 200,
    ]);
    await person.ok('POST', `/runs/${run.id}/resume`, {});
    await person.until(run, 'completed');
    expect(world.erp.received('/orders')).toHaveLength(1);
    expect((await admin.ok('GET', '/audit?member=operator')).items).toMatchObject([
      { action: 'member.enabled' },
      { action: 'member.disabled' },
    ]);
  });

  test('deleting names all that stands in its way, and then keeps what others need', async () => {
    const admin = await newWorkspace();
    const user = await invitedByMail(admin, mails);
    const plain = await admin.deploy({ access: 'workspace', steps: [write('order')] });
    const asking = await admin.deploy({
      access: 'workspace',
      steps: [write('order', { approval: { approvers: [admin.email] } })],
    });
    await admin.ok('PUT', `/workflows/${plain}/installation`, { viewers: [user.email] });
    for (const key of [plain, asking]) await user.ok('PUT', `/workflows/${key}/installation`);
    world.erp.on('/orders', () => ({ status: 500 }));
    const [inDoubt, waiting] = [await admin.run(plain), await user.run(asking)];

    const refused = await accounts(admin.email, '--delete');
    expect(refused.code).toBe(1);
    for (const obstacle of [
      'last admin',
      `in doubt: erp.order in ${plain} #1`,
      `${waiting.id}) waits for them alone`,
      'Open runs: 1',
    ])
      expect(refused.output).toContain(obstacle);
    expect(await statusOf(admin)).toBe(200);

    await admin.ok('POST', `/runs/${inDoubt.id}/resume`, { outcome: 'done' });
    await admin.until(inDoubt, 'completed');
    await user.ok('POST', `/runs/${waiting.id}/cancel`);
    await accounts(user.email, '--admin-of', admin.workspace);
    expect(await accounts(admin.email, '--delete')).toEqual({
      code: 0,
      output: `${admin.email} is deleted.\n`,
    });
    expect([await statusOf(admin), (await signIn(admin)).status]).toEqual([401, 401]);
    world.erp.reset();
    expect((await user.run(plain)).status).toBe('completed');
    expect((await user.ok('GET', `/runs/${inDoubt.id}`)).status).toBe('completed');
    expect((await user.ok('GET', '/members')).items).toMatchObject([{ id: user.id, role: 'admin' }]);
  });

  test('a workspace that nobody else is in goes with the account, and the email is free again', async () => {
    const person = await newWorkspace();
    const program = await person.newMember();
    const secret = 'only-this-person-knows';
    const run = await person.run(
      await person.deploy({ steps: [write('order', { approval: true, input: { secret } })] }),
    );
    expect(await allStoredText(world.instance)).toContain(secret);

    expect((await accounts(person.email, '--delete', '--cancel-runs')).code).toBe(0);
    expect(await statusOf(program)).toBe(401);
    await world.instance.executionEnded(run);
    await eventually(
      'the run to be erased',
      async () => !(await allStoredText(world.instance)).includes(secret),
    );
    expect(await allStoredText(world.instance)).not.toContain(person.email);
    const again = await signUp(person.url, person.email);
    expect((await again.ok('GET', '/workflows')).items).toEqual([]);
  });
}
