import { randomInt } from 'node:crypto';
import { Command, InvalidArgumentError, Option } from 'commander';
import { sabotages } from './sabotage.ts';
import { simulateSeries, type Series } from './series.ts';
import { simulate } from './simulate.ts';

interface Options {
  seed?: number;
  runs?: number;
  minutes?: number;
  break?: keyof typeof sabotages;
  trace?: boolean;
}

const defaultRuns = 10_000;
const runsPerReport = 100_000;
/** A run that goes round in circles has a trace of no end. Its beginning shows how it got there. */
const mostTraceLines = 1000;

const upTo = (most: number) => (text: string) => {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
};

const options = new Command('npm run simulate --')
  .description('Runs the engine in memory under faults of every kind, and checks every promise.')
  .option('--seed <number>', 'fixes all that happens (default: random)', upTo(2e9))
  .option(
    '--runs <count>',
    `stop after so many runs (default: ${defaultRuns}, unless --minutes is given)`,
    upTo(1e9),
  )
  .option('--minutes <count>', 'stop after this time', upTo(7 * 24 * 60))
  .addOption(
    new Option('--break <safeguard>', 'break it, to see that this is noticed').choices(
      Object.keys(sabotages),
    ),
  )
  .option('--trace', 'print the trace of the last run, even if it has kept every promise')
  .parse()
  .opts<Options>();

const { seed = randomInt(1, 1e9), minutes, runs = minutes ? Infinity : defaultRuns } = options;
const sabotage = options.break && sabotages[options.break];
const number = (count: number) => count.toLocaleString('en-US');

function printSummary(series: Series, seconds: number, cpuMs: number): void {
  const row = (label: string, count: number) => console.log(`${number(count).padStart(12)}  ${label}`);
  row('runs', series.runs);
  for (const [status, count] of [...series.ends].sort()) row(`  ${status}`, count);
  row('child runs', series.children);
  row('writes in the ledger', series.writes);
  for (const [kind, count] of [...series.faults].sort((a, b) => b[1] - a[1])) row(kind, count);
  console.log(
    `It took ${seconds.toFixed(1)} s, and ${(cpuMs / series.runs).toFixed(2)} ms of CPU for each run.`,
  );
}

async function printTrace(runSeed: number): Promise<void> {
  const trace: string[] = [];
  const { workflow } = await simulate(runSeed, { sabotage, trace });
  console.log(
    `\nSeed ${runSeed} runs the workflow ${workflow}:\n${trace.slice(0, mostTraceLines).join('\n')}\n`,
  );
}

console.log(`Simulating from seed ${seed}.`);
const [startedAt, cpuAtStart] = [performance.now(), process.cpuUsage()];
const series = await simulateSeries({
  seed,
  runs,
  minutes,
  sabotage,
  onProgress: (soFar) =>
    soFar.runs % runsPerReport === 0 && console.log(`${number(soFar.runs)} runs so far.`),
});
const cpu = process.cpuUsage(cpuAtStart);
printSummary(series, (performance.now() - startedAt) / 1000, (cpu.user + cpu.system) / 1000);

const { failure } = series;
if (failure || options.trace) await printTrace(seed + series.runs - 1);
if (failure) {
  for (const { promise, message } of failure.findings) console.log(`Broken: ${promise}. ${message}`);
  const breaking = options.break ? ` --break ${options.break}` : '';
  console.log(
    `Run ${number(series.runs)} failed. To repeat it: npm run simulate -- --seed ${failure.seed} --runs 1${breaking}`,
  );
  process.exitCode = 1;
} else {
  console.log('Every promise was kept.');
}
