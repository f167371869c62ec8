import { setTimeout as sleep } from 'node:timers/promises';
import { Talk } from '../../test/chat/talk.ts';
import { streams } from '../../test/support/model.ts';
import { inDatabase } from '../../test/teams/people.ts';
import { median, oneByOne } from '../speed/load.ts';
import { tally, times, type Input } from './site.ts';

export const quickCalls: Input = async (site) => {
  site.erp.on('/price', () => sleep(300, {}));
  await site.putErp({ price: { method: 'GET', path: '/price', readOnly: true } });
  const key = await site.api.deploy({ steps: [{ id: 'read', kind: 'action', tool: 'erp.price' }] });
  return async () => tally(await times(200, async () => (await site.api.run(key)).status), ['completed']);
};

export const manyRows: Input = async ({ api, instance }) => {
  const deployCall = (tool: string, input: object) => {
    const call = {
      id: 'call',
      kind: 'action',
      tool,
      input: { table: 'invoices', ...input },
      approval: false,
    };
    const end = { id: 'end', kind: 'output', value: '{{ found }}' };
    return api.deploy({ steps: [{ ...call, fills: { found: '{{ result }}' }, next: 'end' }, end] });
  };
  const add = async (number: string) =>
    api.run(await deployCall('records.add', { values: { status: 'open', number } }));
  await add('R-1');
  await inDatabase(instance, async (db) => {
    const rows = db.collection<{ _id: string }>('records');
    const model = await rows.findOne();
    if (!model) throw new Error('The first row is missing.');
    await rows.insertMany(
      Array.from({ length: 100_000 }, (_, index) => ({
        ...model,
        _id: `${model._id}${index}`,
        uniqueKey: `copy-${index}`,
      })),
    );
  });
  await add('R-2');
  const orders = [
    await deployCall('records.find', { where: { status: 'open', number: 'R-2' } }),
    await deployCall('records.find', { where: { number: 'R-2', status: 'open' } }),
  ];
  const find = async (key: string) =>
    tally([((await api.run(key)).output as { items: unknown[] }).items.length], [1]);
  return async () => {
    const medians = [];
    for (const key of orders) medians.push(median(await oneByOne(15, () => find(key))));
    return `A run takes ${medians.join(' ms with the status first, and ')} ms with the number first.`;
  };
};

export const longChat: Input = async ({ api, model }) => {
  const text = 'The invoice is due on Friday. '.repeat(100);
  model.script(() => streams(text));
  const talk = await Talk.begin(api);
  return async () => {
    const ms = await oneByOne(200, () => talk.say(text));
    return `Messages 31 to 50 take ${median(ms.slice(30, 50))} ms, and the last twenty ${median(ms.slice(-20))} ms.`;
  };
};
