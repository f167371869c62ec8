import { request } from 'node:http';
import { gzipSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import { useErpTools, type World } from '../support/world.ts';
import { inDatabase } from '../teams/people.ts';
import { deployAt, post, saying } from '../triggers/support.ts';

const MiB = 1024 * 1024;
const json = { 'content-type': 'application/json' };
const emptyObjects = (count: number) => `[${'{},'.repeat(count - 1)}{}]`;

export function capacityCases(world: World): void {
  useErpTools(world, {
    export: { method: 'GET', path: '/export', readOnly: true },
    book: { method: 'POST', path: '/book' },
  });

  const counter = () =>
    deployAt(world.api, { trigger: { type: 'webhook' }, steps: saying('{{ body | size }}') });

  function formWith(part: string, bytes: number): FormData {
    const form = new FormData();
    form.append(part, new File([new Uint8Array(bytes)], 'scan.bin'));
    return form;
  }

  test('a body of too many objects gets 413 on every way in, packed or not', async () => {
    const { api } = world;
    const { key, url } = await counter();
    const body = emptyObjects(250_001);
    const packed = { ...json, 'content-encoding': 'gzip' };
    const replies = [
      await post(url, body, json),
      await post(url, gzipSync(body), packed),
      await api.request('POST', `/workflows/${key}/runs`, gzipSync(body), packed),
      await post(`${api.url}/mcp`, body, { ...json, authorization: `Bearer ${api.key}` }),
    ];
    for (const { status, text } of replies)
      expect([status, text]).toEqual([413, expect.stringContaining('250,000 objects and lists')]);
  });

  test('costly bodies that come together all get their run and its output', async () => {
    const { url } = await counter();
    const deliveries = Array.from({ length: 4 }, () => post(`${url}?wait=60`, emptyObjects(240_000), json));
    expect((await Promise.all(deliveries)).map(({ body }) => body.output)).toEqual(Array(4).fill(240_000));
  });

  test("a sender who leaves bodies unfinished gets 429, and others' large bodies pass", async () => {
    const [slow, other] = [await counter(), await counter()];
    const unfinished = Array.from({ length: 45 }, () => request(slow.url, { method: 'POST', headers: json }));
    const bytes = Buffer.alloc(3 * MiB, ' ');
    try {
      const refusal = await new Promise((resolve) => {
        for (const each of unfinished)
          each
            .on('response', resolve)
            .on('error', () => {})
            .write(bytes);
      });
      expect(refusal).toMatchObject({ statusCode: 429, headers: { 'retry-after': '10' } });
      expect((await post(other.url, '[1]'.padEnd(4 * MiB), json)).status).toBe(202);
      expect((await post(slow.url, '[1]', json)).status).toBe(202);
    } finally {
      for (const each of unfinished) each.destroy();
    }
  });

  test('more large answers than fit into memory are all read, and each request is sent once', async () => {
    const { api, erp } = world;
    const text = JSON.stringify({ id: 'R-1', note: 'x'.repeat(12 * MiB) });
    const runs = [];
    for (const name of ['export', 'book']) {
      erp.on(`/${name}`, () => ({ text }));
      const call = { id: 'call', kind: 'action', tool: `erp.${name}`, approval: false };
      const key = await api.deploy({ steps: [{ ...call, fills: { id: '{{ result.id }}' } }] });
      runs.push(api.run(key), api.run(key));
    }
    for (const run of await Promise.all(runs))
      expect(run).toMatchObject({ status: 'completed', fields: { id: { value: 'R-1' } } });
    expect(erp.requests).toHaveLength(4);
  });

  test('a page of the journal ends once it is large, and the next one follows', async () => {
    const { api, erp } = world;
    erp.on('/export', () => ({ body: { note: 'x'.repeat(5 * MiB) } }));
    const read = (id: string, next?: string) => ({ id, kind: 'action', tool: 'erp.export', next });
    const { id } = await api.run(await api.deploy({ steps: [read('first', 'second'), read('second')] }));
    const first = await api.ok('GET', `/runs/${id}/journal`);
    const second = await api.ok('GET', `/runs/${id}/journal?cursor=${first.next}`);
    expect([first.items.length, second.items.length, second.next]).toEqual([1, 1, null]);
  });

  test('an answer of too many objects fails its read by name', async () => {
    const { api, erp } = world;
    erp.on('/export', () => ({ text: emptyObjects(1_000_001) }));
    const run = await api.run(
      await api.deploy({ steps: [{ id: 'call', kind: 'action', tool: 'erp.export' }] }),
    );
    expect(run.error?.message).toContain('1,000,000 objects and lists');
  });

  test('strangers fill half of the quota for files and members the rest, and deleting makes room', async () => {
    const { api, instance } = world;
    const trigger = { type: 'public_form', fields: { scan: { type: 'file' } } };
    const { url } = await deployAt(api, { trigger, steps: saying('Thanks') });
    const submit = (accept: string) => post(url, formWith('scan', 10), { accept });
    const upload = () => api.request('POST', '/files', formWith('file', 10));
    const { id } = (await upload()).body;
    // The quota is a quarter of the disk, so one small file is made to count as a large one.
    const inflateTo = (shareOfDisk: number) =>
      inDatabase(instance, async (db) => {
        const length = Math.round((await db.stats()).fsTotalSize * shareOfDisk);
        await db
          .collection('files.files')
          .updateOne({ $expr: { $eq: [{ $toString: '$_id' }, id] } }, { $set: { length } });
      });

    await inflateTo(1 / 8);
    expect(await submit('application/json')).toMatchObject({
      status: 413,
      text: expect.stringContaining('quota'),
    });
    expect((await submit('text/html')).text).toContain('no room to store it');
    expect((await upload()).status).toBe(201);
    await inflateTo(1 / 4);
    expect(await upload()).toMatchObject({
      status: 413,
      text: expect.stringContaining('STELLWERK_FILE_QUOTA_MIB'),
    });

    const { items } = await api.ok('GET', '/files?limit=200');
    expect(items).toContainEqual(expect.objectContaining({ id, name: 'scan.bin', inUse: false }));
    await api.ok('DELETE', `/files/${id}`);
    expect((await submit('application/json')).status).toBe(202);
  });
}
