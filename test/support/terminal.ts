import { PassThrough } from 'node:stream';
import { Output } from '../../cli/terminal/output.ts';
import { Prompter } from '../../cli/terminal/prompter.ts';
import { Api } from '../../client/api.ts';
import type { Client } from './client.ts';
import { eventually } from './eventually.ts';

export const choice = 'or decide [l]ater? ';

/** The context of a command, with a person at its keyboard. */
export function openTerminal({ url, key }: Client) {
  const [keyboard, screen] = [new PassThrough(), new PassThrough({ encoding: 'utf8' })];
  let shown = '';
  let read = 0;
  screen.on('data', (text) => (shown += text));
  const context = {
    api: new Api({ url, credentials: { key, source: 'the test' } }),
    output: new Output({ stdout: screen, stderr: screen }),
    prompter: new Prompter(keyboard, screen),
    command: (words: string) => `stellwerk ${words}`,
  };
  /** Gives what was shown up to `text`. */
  const sees = async (text: string) => {
    await eventually(`"${text}" to be shown`, () => shown.includes(text, read));
    return shown.slice(read, (read = shown.indexOf(text, read) + text.length));
  };
  const answers = (question: string, line: string) => sees(question).then(() => keyboard.write(`${line}\n`));
  return { context, keyboard, sees, answers };
}
