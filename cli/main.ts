#!/usr/bin/env node
import { CommanderError } from 'commander';
import { codeOf } from '../workers/embedded/errors.ts';
import { createProgram } from './commands.ts';
import { exitCodes, reportFailure, wrongUsage, type Failure } from './failure.ts';
import { Output } from './terminal/output.ts';

// A reader such as `head` may leave early.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error;
});

let help = '';
let complaint = '';
const program = createProgram({
  writeOut: (text) => (help += text),
  writeErr: (text) => (help += text),
  outputError: (text) => (complaint = text),
});

function usageFailure(): Failure {
  const [first = ''] = program.args;
  const command = program.commands.some((known) => known.name() === first) ? `${first} ` : '';
  const cause = complaint
    .trim()
    .replace(/^error: (.)/, (_, letter: string) => letter.toUpperCase())
    .replace(/\n\((.*)\)/, '. $1')
    .replace(/(?<![.?])$/, '.');
  return wrongUsage(`${cause} See: npx stellwerk ${command}--help`);
}

try {
  await program.parseAsync();
} catch (error) {
  const output = new Output(process, program.opts<{ json?: boolean }>().json);
  if (!(error instanceof CommanderError)) {
    process.exitCode = reportFailure(output, error);
  } else if (complaint) {
    process.exitCode = reportFailure(output, usageFailure());
  } else {
    output.print(...help.trimEnd().split('\n'));
    output.document({ help });
    process.exitCode = error.exitCode === 0 ? exitCodes.success : exitCodes.usage;
  }
}

// A server's native connections would keep the process alive. Other commands end once their output is written.
if (['start', 'api', 'worker', 'test'].includes(program.args[0] ?? '')) process.exit();
