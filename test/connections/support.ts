import { PassThrough } from 'node:stream';
import { Api } from '../../client/api.ts';
import type { Context } from '../../cli/context.ts';
import { Output } from '../../cli/terminal/output.ts';
import { Prompter } from '../../cli/terminal/prompter.ts';
import type { Client } from '../support/client.ts';
import { eventually } from '../support/eventually.ts';

/** A member at a terminal, for calling the command line's handlers. */
export function terminalOf({ url, key }: Client) {
  const keyboard = Object.assign(new PassThrough(), { isTTY: true, setRawMode: () => undefined });
  const screen = new PassThrough({ encoding: 'utf8' });
  const context: Context = {
    api: new Api({ url, credentials: { key, source: 'the test' } }),
    output: new Output({ stdout: screen, stderr: screen }),
    prompter: new Prompter(keyboard, screen),
    command: (words) => `stellwerk ${words}`,
  };
  const terminal = {
    context,
    shown: '',
    sees: (pattern: RegExp) => eventually(`${pattern} to be shown`, () => pattern.exec(terminal.shown)),
    types: (line: string) => keyboard.write(`${line}\n`),
  };
  screen.on('data', (text) => (terminal.shown += text));
  return terminal;
}
