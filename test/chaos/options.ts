import { randomInt } from 'node:crypto';
import { Command, InvalidArgumentError } from 'commander';

export interface Options {
  seed: string;
  runs: number;
  faults: number;
}

const upTo = (most: number) => (text: string) => {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from 1 to ${most}.`);
};

export function readOptions(): Options {
  const command = new Command('npm run chaos --')
    .description('Kills and freezes real processes while runs are at work, and checks every promise.')
    .option(
      '--seed <text>',
      'fixes the runs, the faults and the replies, but not the timing (default: random)',
    )
    .option('--runs <count>', 'how many runs to start', upTo(20_000), 2000)
    .option('--faults <count>', 'how many kills and freezes', upTo(1000), 100)
    .parse();
  const { seed = String(randomInt(1_000_000)), runs, faults } = command.opts<Options>();
  if (runs < faults)
    command.error('error: each fault needs runs to strike, so --runs must be at least --faults');
  return { seed, runs, faults };
}
