import { createHmac } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import type { World } from '../support/world.ts';
import { inDatabase } from '../teams/people.ts';
import { deployAt, echo, installationOf, post, runsOf } from './support.ts';

export function signatureCases(world: World): void {
  const deploy = (trigger?: object) => deployAt(world.api, echo(trigger));
  const json = { 'content-type': 'application/json' };
  const secret = "It's a Secret to Everybody";
  const hmac = (text: string | Buffer, encoding: 'hex' | 'base64' = 'hex', algorithm = 'sha256') =>
    createHmac(algorithm, secret).update(text).digest(encoding);
  const secondsAgo = (seconds: number) => String(Math.floor(Date.now() / 1000) - seconds);
  const github = (body: string | Buffer) => ({ 'x-hub-signature-256': `sha256=${hmac(body)}` });
  const stripe = (body: string, time = secondsAgo(0)) => ({
    'stripe-signature': `t=${time},v1=${hmac('under an older secret')},v1=${hmac(`${time}.${body}`)},v0=00`,
  });
  const slack = (body: string, time = secondsAgo(0)) => ({
    'x-slack-request-timestamp': time,
    'x-slack-signature': `v0=${hmac(`v0:${time}:${body}`)}`,
  });

  async function deploySigned(signature: unknown) {
    const deployed = await deploy({ signature });
    await world.api.ok('PUT', installationOf(deployed.key), { signingSecret: secret });
    return deployed;
  }

  test.each<[unknown, (body: string) => Record<string, string>]>([
    ['github', github],
    ['shopify', (body) => ({ 'x-shopify-hmac-sha256': hmac(body, 'base64') })],
    ['stripe', stripe],
    ['slack', slack],
    [{ header: 'X-Sig' }, (body) => ({ 'x-sig': hmac(body).toUpperCase() })],
    [
      { header: 'X-Sig', algorithm: 'sha1', encoding: 'base64', prefix: 'HMAC ' },
      (body) => ({ 'x-sig': `HMAC ${hmac(body, 'base64', 'sha1')}` }),
    ],
  ])('%j covers the very bytes', async (signature, sign) => {
    const { key, url } = await deploySigned(signature);
    const body = '{ "größe":  1.50 }\n';
    const cutShort = Object.fromEntries(
      Object.entries(sign(body)).map(([name, value]) => [name, value.slice(0, 20)]),
    );
    for (const headers of [{}, sign(body.trim()), cutShort])
      expect((await post(url, body, { ...json, ...headers })).status).toBe(401);
    expect((await post(url, body, { ...json, ...sign(body) })).status).toBe(202);
    expect(await runsOf(world.api, key)).toHaveLength(1);
  });

  test("GitHub's published example passes, and so does a compressed body", async () => {
    const { url } = await deploySigned('github');
    const published = 'sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17';
    expect((await post(url, 'Hello, World!', { 'x-hub-signature-256': published })).status).toBe(202);
    const packed = gzipSync('text');
    for (const signed of [packed, 'text'])
      expect((await post(url, packed, { 'content-encoding': 'gzip', ...github(signed) })).status).toBe(202);
  });

  test.each([
    ['stripe', stripe],
    ['slack', slack],
  ] as const)('an old signature of %s is refused', async (sender, sign) => {
    const { url } = await deploySigned(sender);
    expect((await post(url, 'text', sign('text', secondsAgo(600)))).body.detail).toContain('300 seconds');
  });

  test("Slack's check of the address is answered without a run", async () => {
    const { key, url } = await deploySigned('slack');
    const body = '{"type":"url_verification","challenge":"abc"}';
    expect(await post(url, body, { ...json, ...slack(body) })).toMatchObject({
      status: 200,
      body: { challenge: 'abc' },
    });
    expect(await runsOf(world.api, key)).toEqual([]);
  });

  test('without a secret nothing passes, and a secret without a signature is refused', async () => {
    const { api } = world;
    const { key, url } = await deploy({ signature: 'github' });
    expect((await api.ok('GET', installationOf(key))).hasSigningSecret).toBe(false);
    expect((await post(url, 'text', github('text'))).body).toMatchObject({
      status: 401,
      detail: expect.stringContaining('signingSecret'),
    });
    expect(
      (await api.request('PUT', installationOf((await deploy()).key), { signingSecret: secret })).status,
    ).toBe(422);
  });

  test.each([
    { signature: { header: 'X-Sig', secret } },
    { signature: 'github', signingSecret: secret },
    { signature: secret },
  ])('a definition with %j is not even saved', async (trigger) => {
    const reply = await world.api.request('PUT', '/workflows/leaky', echo(trigger));
    expect([reply.status, reply.text]).toEqual([422, expect.stringContaining('signingSecret')]);
    expect(reply.text).not.toContain(secret);
    expect((await world.api.request('GET', '/workflows/leaky')).status).toBe(404);
  });

  test('the secret outlives a new version, and neither it nor the address is in the database, a log or a history', async () => {
    const { api, instance } = world;
    const { key, url } = await deploySigned('github');
    await api.deploy(echo({ signature: 'github' }), key);
    const { body: run } = await post(`${url}?wait=60`, 'text', github('text'));
    const installation = await api.request('GET', installationOf(key));
    expect([run.status, installation.body.hasSigningSecret]).toEqual(['completed', true]);
    const stored = await inDatabase(instance, async (db) =>
      Promise.all((await db.collections()).map((each) => each.find().toArray())),
    );
    const everything = JSON.stringify(stored) + instance.process.output + (await instance.plainHistory(run));
    expect(everything + installation.text).not.toContain(secret);
    expect(everything).not.toContain(url.split('/').at(-1));
  });
}
