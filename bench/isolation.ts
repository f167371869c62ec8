// Whether one member's or stranger's input can stop the others. docs/performance.md has the method.
import { availableParallelism, cpus } from 'node:os';
import { Command, Option } from 'commander';
import { runBounded } from '../test/chaos/bounded.ts';
import { brokenRun, expiredRuns, lostTemporal } from './isolation/background.ts';
import { besideBystander } from './isolation/bystander.ts';
import { admittedBodies, largeAnswers, uploads, webhookBodies } from './isolation/bytes.ts';
import { nestedLoops, slowPattern, workbooks } from './isolation/computation.ts';
import { longChat, manyRows, quickCalls } from './isolation/crowds.ts';
import { Site, type Input } from './isolation/site.ts';

const limitMs = 20 * 60_000;
const targets = { healthMs: 1000, mebibytes: 1536 };
const inputs: Record<string, Input> = {
  loops: nestedLoops,
  pattern: slowPattern,
  webhooks: webhookBodies,
  admitted: admittedBodies,
  answers: largeAnswers,
  uploads,
  relay: brokenRun,
  temporal: lostTemporal,
  calls: quickCalls,
  workbooks,
  rows: manyRows,
  chat: longChat,
  retention: expiredRuns,
};

const names = Object.keys(inputs);
const { parts, smallDisk } = new Command('npm run bench:isolation --')
  .addOption(new Option('--parts <name...>', 'which inputs to try').choices(names).default(names))
  .option('--small-disk <folder>', 'an empty folder on a file system of 900 MiB, for the uploads')
  .parse()
  .opts<{ parts: string[]; smallDisk?: string }>();

await runBounded(limitMs, async (lifetime) => {
  console.log(`Node ${process.versions.node}, ${availableParallelism()} cores, ${cpus()[0]?.model}`);
  const rows: Record<string, object> = {};
  let passed = true;
  for (const [name, prepare] of Object.entries(inputs)) {
    if (!parts.includes(name)) continue;
    const site = await Site.open(lifetime, name === 'uploads' ? smallDisk : undefined);
    const { outcome, faults, ...figures } = await besideBystander(site, await prepare(site));
    await site.close();
    const isMet =
      faults.length === 0 && figures.healthMs <= targets.healthMs && figures.mebibytes < targets.mebibytes;
    passed &&= isMet;
    console.log(`${name}: ${[outcome, ...faults].filter(Boolean).join(' FAULT: ')}`);
    rows[name] = {
      'slowest /healthz (ms)': figures.healthMs,
      "the other's runs": figures.runs,
      'their slowest (ms)': figures.runMs,
      'Node processes (MiB)': figures.mebibytes,
      target: isMet ? 'met' : 'MISSED',
    };
  }
  console.table(rows);
  return passed;
});
