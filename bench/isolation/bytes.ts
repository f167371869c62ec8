import { randomBytes } from 'node:crypto';
import { limits } from '../../schemas/limits.ts';
import { eventually } from '../../test/support/eventually.ts';
import { Refused } from '../speed/load.ts';
import { tally, times, type Input, type Site } from './site.ts';

const MiB = 1024 * 1024;
const thanks = { id: 'thanks', kind: 'output', value: 'Thanks' };

async function statusOf(
  url: string,
  body: Buffer | FormData,
  headers: Record<string, string>,
): Promise<number> {
  const response = await fetch(url, { method: 'POST', body, headers });
  const text = await response.text();
  if (response.status === 500) throw new Refused(response.status, text);
  return response.status;
}

async function runsOf({ api }: Site): Promise<{ id: string; status: string }[]> {
  return ((await api.ok('GET', '/runs?limit=200')) as { items: { id: string; status: string }[] }).items;
}

/** Waits until no run of the first workspace is open, and gives how they ended. */
async function endsOf(site: Site): Promise<string> {
  const statuses = await eventually(
    'the runs to end',
    async () => {
      const now = (await runsOf(site)).map(({ status }) => status);
      return now.every((status) => status !== 'queued' && status !== 'running') && now;
    },
    5 * 60_000,
  );
  return tally(statuses, ['completed']) || 'none';
}

/** A list of empty objects, padded to 4 MiB. */
const emptyObjects =
  (count: number): Input =>
  async (site) => {
    const steps = [{ id: 'count', kind: 'output', value: '{{ body | size }}' }];
    const url = await site.deployOpen({ trigger: { type: 'webhook' }, steps });
    const body = Buffer.from(`[${'{},'.repeat(count - 1)}{}]`.padEnd(4 * MiB));
    return async () => {
      const statuses = await times(60, () => statusOf(url, body, { 'content-type': 'application/json' }));
      return `${tally(statuses, [202, 413, 429])}. Their runs: ${await endsOf(site)}.`;
    };
  };

export const webhookBodies = emptyObjects(Math.floor((4 * MiB - 1) / 3));
/** The costliest bodies that are not refused for their number of objects. */
export const admittedBodies = emptyObjects(limits.containersPerBody - 1);

export const largeAnswers: Input = async (site) => {
  const row = JSON.stringify({ number: 'R-2026-000001', note: 'x'.repeat(66) });
  const text = Buffer.from(`[${`${row},`.repeat(16_000_000 / (row.length + 1) - 1)}${row}]`);
  site.erp.on('/export', () => ({ text }));
  await site.putErp({ export: { method: 'GET', path: '/export', readOnly: true } });
  const fills = { count: '{{ result | size }}' };
  const key = await site.api.deploy({ steps: [{ id: 'read', kind: 'action', tool: 'erp.export', fills }] });
  return async () => {
    await times(50, () => site.api.start(key));
    return `${await endsOf(site)}, after ${site.erp.requests.length} requests.`;
  };
};

export const uploads: Input = async (site) => {
  const trigger = { type: 'public_form', fields: { scans: { type: 'files' } } };
  const url = await site.deployOpen({ trigger, steps: [thanks] });
  const form = new FormData();
  for (const name of ['first.bin', 'second.bin'])
    form.append('scans', new File([randomBytes(24 * MiB)], name));
  return async () => {
    const statuses = [];
    while (statuses.length < 6) statuses.push(await statusOf(url, form, { accept: 'application/json' }));
    const ends = await endsOf(site);
    for (const { id } of await runsOf(site)) await site.api.ok('DELETE', `/runs/${id}`);
    return `${tally(statuses, [202, 413, 429, 507])}. Their runs: ${ends}, and deleted.`;
  };
};
