import { expect, test } from '@jest/globals';
import { connect, connections } from '../../cli/connections.ts';
import { installation } from '../../cli/definitions/installation.ts';
import { connectByKey } from '../support/connections.ts';
import { eventually } from '../support/eventually.ts';
import { apiToken, otherToken, type Stage } from './stage.ts';
import { terminalOf } from './support.ts';

export function keyCases(stage: Stage): void {
  const { pipedrive } = stage;
  const lastToken = () => pipedrive.requests.at(-1)?.headers['x-api-token'];

  test('a run parks until its owner connects, and the installation says what is missing', async () => {
    const member = await stage.newMember();
    const installed = () => member.ok('GET', '/workflows/read/installation');
    expect((await installed()).missingConnections).toEqual(['pipedrive']);
    const run = await member.run('read');
    expect(run.interruption).toMatchObject({
      reason: 'reconnect',
      message: expect.stringContaining('stellwerk connect pipedrive'),
    });

    const connection = await connectByKey(member, 'pipedrive', { apiToken: ` ${apiToken}\n` });
    expect(connection).toMatchObject({ status: 'connected', account: 'sales@example.com in company 7' });
    expect(connection.fields).toEqual({});
    expect(await installed()).toMatchObject({
      connections: { pipedrive: 'pipedrive' },
      missingConnections: [],
    });
    expect((await member.ok('POST', `/runs/${run.id}/resume?wait=60`)).status).toBe('completed');
  });

  test("nobody else sees or uses a member's connection, not even an admin", async () => {
    await connectByKey(await stage.newMember(), 'pipedrive', { apiToken });
    const { api } = stage.instance;
    expect((await api.ok('GET', '/connections')).items).toEqual([]);
    for (const method of ['GET', 'DELETE'])
      expect((await api.request(method, '/connections/pipedrive')).status).toBe(404);
    expect((await api.run('read')).interruption?.reason).toBe('reconnect');
  });

  test('what the service does not take is refused with the cause, and replaces nothing', async () => {
    const member = await stage.newMember();
    await connectByKey(member, 'pipedrive', { apiToken });
    for (const [key, body, cause] of [
      ['pipedrive', { fields: { apiToken: 'mistyped-token' } }, 'unauthorized: [secret]'],
      ['pipedrive', { fields: { apitoken: apiToken } }, 'apiToken'],
      ['pipedriv', { fields: { apiToken } }, 'Did you mean \\"pipedrive\\"?'],
    ] as const) {
      const { status, text } = await member.request('PUT', `/connections/${key}`, body);
      expect([status, text, text.includes(apiToken)]).toEqual([422, expect.stringContaining(cause), false]);
    }
    expect((await member.run('read')).status).toBe('completed');
  });

  test('between several connections the installation decides, and nothing is guessed', async () => {
    const member = await stage.newMember();
    await connectByKey(member, 'pipedrive', { apiToken }, 'first');
    await member.ok('PUT', '/workflows/write/installation', {});
    await connectByKey(member, 'pipedrive', { apiToken: otherToken }, 'other');
    expect([(await member.run('write')).status, lastToken()]).toEqual(['completed', apiToken]);
    expect((await member.run('read')).interruption?.message).toContain('several connections');

    const typo = await member.request('PUT', '/workflows/read/installation', {
      connections: { pipedrive: 'othr' },
    });
    expect(typo.body.problems).toEqual([
      { path: 'connections.pipedrive', message: expect.stringContaining('"other"?') },
    ]);
    const terminal = terminalOf(member);
    await installation(terminal.context, 'read', { connection: ['pipedrive=other'] });
    expect([(await member.run('read')).status, lastToken()]).toEqual(['completed', otherToken]);

    await connect(terminal.context, 'other', [], { remove: true });
    expect((await member.run('read')).interruption?.message).toContain('"other" is missing');
    await installation(terminal.context, 'read', {});
    await terminal.sees(/lacks a working connection to pipedrive: .*connect other --service pipedrive/);
  });

  test('a write in doubt is not looked up at another account', async () => {
    const member = await stage.newMember();
    await connectByKey(member, 'pipedrive', { apiToken });
    const people = pipedrive.rows.persons.length;
    pipedrive.mishap = ({ method }) => method === 'POST' && 'held';
    const run = await member.start('write');
    await eventually('the write to arrive', () => pipedrive.rows.persons.length > people);
    await connectByKey(member, 'pipedrive', { apiToken: otherToken });
    pipedrive.mishap = () => undefined;
    pipedrive.dropConnections();
    expect((await member.rested(run)).interruption).toMatchObject({
      reason: 'outcome_unknown',
      message: expect.stringContaining('not the account that it was sent to'),
    });
  });

  test('the credentials of a member who is removed are deleted', async () => {
    const member = await stage.newMember();
    await connectByKey(member, 'pipedrive', { apiToken });
    expect(await stage.storedFor(member)).not.toBeNull();
    await stage.instance.api.ok('DELETE', `/members/${member.id}`);
    expect(await stage.storedFor(member)).toBeNull();
  });

  test('the command line asks for a secret without showing it, and takes none as an argument', async () => {
    const terminal = terminalOf(await stage.newMember());
    await expect(connect(terminal.context, 'pipedrive', [`apiToken=${apiToken}`], {})).rejects.toThrow(
      'is a secret',
    );
    await expect(
      connect({ ...terminal.context, prompter: undefined }, 'pipedrive', [], { key: true }),
    ).rejects.toThrow('--secret apiToken=VARIABLE');
    const connecting = connect(terminal.context, 'sales', [], {
      service: 'pipedrive',
      key: true,
      hosting: 'eu',
    });
    await terminal.sees(/apiToken: /);
    terminal.types(apiToken);
    expect(await connecting).toBe(0);
    await connections(terminal.context);
    await terminal.sees(/sales +pipedrive +sales@example.com in company 7 +eu +connected/);
    expect(terminal.shown).not.toContain(apiToken);
  });
}
