// Whether a data folder that an earlier release left with open runs opens, and its runs finish without a second write.
import { resolve } from 'node:path';
import { Command } from 'commander';
import { runBounded } from '../test/chaos/bounded.ts';
import { Instance, ProductProcess } from '../test/support/instance.ts';
import { ScriptedModel } from '../test/support/model.ts';
import { Service } from '../test/support/service.ts';
import { furnish, openRuns, type Office } from './upgrade/open-runs.ts';

const limitMs = 10 * 60_000;

const [checkout = ''] = new Command('npm run bench:upgrade --')
  .argument('<checkout>', 'a folder with the earlier release, on which "npm run build" has run')
  .parse().args;

await runBounded(limitMs, async (lifetime) => {
  const [erp, model] = [await Service.start(), new ScriptedModel(await Service.start())];
  const instance = await Instance.create({ STELLWERK_ALLOW_HOSTS: erp.host, ...model.environment });
  lifetime.atEnd(() => instance.stop());
  instance.process = new ProductProcess(
    ['start'],
    instance.environment,
    resolve(checkout, 'dist/cli/main.js'),
  );
  await instance.process.ready();

  const office: Office = { api: instance.api, erp, model };
  await furnish(office);
  const opened = [];
  for (const [name, { writes, open }] of Object.entries(openRuns))
    opened.push({ name, writes, finish: await open(office, name) });

  // The servers outlive this, so the new version also has to take over from an unclean end.
  await instance.process.end('SIGKILL');
  await instance.boot();

  const rows = [];
  for (const { name, writes, finish } of opened) {
    const status = await finish().then((run) => run.status, String);
    const made = erp.requests.filter(({ json }) => json?.job === name).length;
    rows.push({ 'the run was': name, status, requests: made, expected: writes });
  }
  console.table(rows);
  return rows.every(({ status, requests, expected }) => status === 'completed' && requests === expected);
});
