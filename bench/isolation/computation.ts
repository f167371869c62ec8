import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { eventually } from '../../test/support/eventually.ts';
import { millisecondsOf } from '../speed/load.ts';
import { tally, times, type Input } from './site.ts';

const order = { id: 'order', kind: 'action', tool: 'erp.order', approval: false };

export const nestedLoops: Input = async (site) => {
  const { api, erp } = site;
  await site.putErp({ order: { method: 'POST', path: '/orders', timeoutSeconds: 5 } });
  erp.on('/orders', () => sleep(2000, {}));
  const writing = await api.deploy({ steps: [order] });
  const value = '{% for a in (1..1000) %}'.repeat(4) + '{% endfor %}'.repeat(4);
  const looping = await api.deploy({ steps: [{ id: 'loop', kind: 'output', value }] });
  return async () => {
    const writes = times(10, async () => (await api.run(writing)).status);
    await eventually('ten writes in flight', () => erp.requests.length === 10);
    const loops = await times(4, async () => (await api.run(looping)).status);
    return `The loops: ${tally(loops, ['failed'])}. The writes: ${tally(await writes, ['completed'])}.`;
  };
};

export const slowPattern: Input = async (site) => {
  const email = { type: 'string', pattern: String.raw`^([a-zA-Z0-9_.-]+)*@[a-z]+\.[a-z]+$` };
  const input = { type: 'object', properties: { email } };
  await site.putErp({ order: { method: 'POST', path: '/orders', input } });
  const key = await site.api.deploy({
    trigger: { type: 'form', fields: { text: { type: 'text' } } },
    steps: [{ ...order, input: { email: '{{ text }}' } }],
  });
  return async () => {
    const statuses = await times(4, async () => (await site.api.run(key, { text: 'a'.repeat(34) })).status);
    return tally(statuses, ['failed']);
  };
};

function largeWorkbook(rows: number): Uint8Array {
  const parts = unzipSync(readFileSync('test/fixtures/files/invoice.xlsx'));
  const name = 'xl/worksheets/sheet1.xml';
  const rowOf = (row: number) =>
    `<row r="${row}">${['A', 'B', 'C', 'D', 'E'].map((column) => `<c r="${column}${row}"><v>${row}</v></c>`).join('')}</row>`;
  const data = Array.from({ length: rows }, (_, index) => rowOf(index + 1)).join('');
  const sheet = strFromU8(parts[name] ?? new Uint8Array())
    .replace(/<dimension [^>]*>/, '')
    .replace(/<sheetData>.*<\/sheetData>/s, `<sheetData>${data}</sheetData>`);
  return zipSync({ ...parts, [name]: strToU8(sheet) });
}

export const workbooks: Input = async ({ api }) => {
  const key = await api.deploy({
    trigger: { type: 'form', fields: { file: { type: 'file' } } },
    steps: [{ id: 'read', kind: 'action', tool: 'files.read', input: { file: '{{ file }}' } }],
  });
  const upload = (name: string, content: Uint8Array | string): Promise<object> => {
    const form = new FormData();
    form.append('file', new File([content], name));
    return api.ok('POST', '/files', form);
  };
  const large = await times(6, (index) => upload('large.xlsx', largeWorkbook(40_000 + index)));
  const small = await upload('small.csv', 'number,gross\nR-1,119\n');
  return async () => {
    const reading = Promise.all(large.map(async (file) => (await api.run(key, { file })).status));
    await sleep(500);
    const ms = await millisecondsOf(async () =>
      tally([(await api.run(key, { file: small })).status], ['completed']),
    );
    return `The CSV took ${Math.round(ms)} ms. The workbooks: ${tally(await reading, ['completed'])}.`;
  };
};
