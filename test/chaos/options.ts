import { randomInt } from 'node:crypto';
import { Command, InvalidArgumentError, Option } from 'commander';
import { deckOf } from './fault-plan.ts';
import { shapes } from './workflows.ts';

export interface Options {
  seed: string;
  runs: number;
  faults: number;
  embedded: boolean;
  quick: boolean;
}

const between = (least: number, most: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
};

export function readOptions(): Options {
  const quick = new Option('--quick', 'one fault for each process, then short freezes, and no schedules');
  const command = new Command('npm run chaos --')
    .description('Kills and freezes real processes while runs are at work, and checks every promise.')
    .option(
      '--seed <text>',
      'fixes the runs, the faults and the replies, but not the timing (default: random)',
    )
    .option(
      '--runs <count>',
      'how many runs to start, besides scheduled ones',
      between(shapes.length, 20_000),
      2000,
    )
    .option('--faults <count>', 'how many kills and freezes until all are started', between(1, 1000), 100)
    .option('--embedded', 'strikes "stellwerk start" and its servers, instead of separate processes', false)
    .addOption(quick.default(false).conflicts('faults'))
    .parse();
  const options = { seed: String(randomInt(1_000_000)), ...command.opts<Omit<Options, 'seed'>>() };
  if (options.quick) return options;
  const leastFaults = deckOf(options.embedded).length;
  if (options.faults < leastFaults)
    command.error(`error: each kind of fault must happen, so --faults must be at least ${leastFaults}`);
  if (options.runs < options.faults)
    command.error('error: each fault needs runs to strike, so --runs must be at least --faults');
  return options;
}
