#!/usr/bin/env node
import { Command } from 'commander';
import { SetupError } from '../workers/embedded/errors.ts';

const program = new Command('stellwerk').description('A durable orchestrator for AI workflows.');

const roles = {
  start: 'Run the API and a worker, with embedded Temporal and MongoDB',
  api: 'Run only the API, against outside servers',
  worker: 'Run only a worker, against outside servers',
} as const;

for (const role of ['start', 'api', 'worker'] as const) {
  program
    .command(role)
    .description(roles[role])
    .option('--json', 'print JSON')
    .action(async (options: { json?: boolean }) => {
      // Loaded on demand, so that the other commands start quickly.
      const { serve } = await import('./serve.ts');
      await serve(role, options);
    });
}

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof SetupError ? error.message : error);
  process.exitCode = 1;
}
// Native connections would keep the process alive.
process.exit();
