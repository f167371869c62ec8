import { isJsonObject, stringifyJson, type JsonObject } from '../../schemas/json.ts';
import type { Wait, WaitAction } from '../../schemas/waits/description.ts';
import { bodyOf } from '../../schemas/waits/sending.ts';
import type { Context } from '../context.ts';
import { labelForCommand } from '../runs/field-labels.ts';
import { quoteForShell } from '../terminal/shell.ts';
import { styled, type Line } from '../terminal/text.ts';
import { layOut } from '../terminal/values.ts';
import { describeForTerminal, indented } from './describe.ts';

export function suggestions({ command }: Context, commands: string[]): Line[] {
  const heading = commands.length === 1 ? 'Go on with:' : 'Go on with one of:';
  return [heading, ...commands.map((words) => styled('cyan', `  ${command(words)}`))];
}

/** What an action sends, with a gap for each value that the person has to find. */
export function patternOf(action: WaitAction): JsonObject {
  const needed = Object.entries(action.fields).filter(
    ([, { required, reads }]) => required || reads === 'value',
  );
  return bodyOf(action, Object.fromEntries(needed.map(([name]) => [name, '…'])));
}

/** An option can hold any character, and the command is there to be pasted into a shell. */
function asShellWord(word: string): string {
  return /^[\p{L}\p{N}_=….,@+-]+$/u.test(word) ? word : quoteForShell(word);
}

function commandOf(action: WaitAction, { branch }: Wait): string {
  const { outcome, result, answer, fields, interruption, to } = patternOf(action);
  const assignments = Object.entries(isJsonObject(fields) ? fields : {}).map(
    ([name, value]) => `${name}=${typeof value === 'string' ? value : ''}`,
  );
  return [
    action.sends.verb,
    action.sends.target,
    ...(branch !== undefined && typeof interruption === 'string' ? ['--interruption', interruption] : []),
    ...(typeof outcome === 'string' ? ['--outcome', outcome] : []),
    ...(result === undefined ? [] : ['--result', `'${stringifyJson(result).replaceAll("'", '\\u0027')}'`]),
    ...(answer === undefined ? [] : ['"TEXT"']),
    ...(to === undefined ? [] : ['EMAIL']),
    ...assignments.map(asShellWord),
  ].join(' ');
}

/** Nothing, unless the action can make a write happen twice. */
export function warningLines({ name, confirmation }: WaitAction, columns: number): Line[] {
  return confirmation?.isRisky ? indented(`${name}: ${confirmation.effect}`, columns, 'yellow') : [];
}

/** The commands with which a person acts on a wait. */
export function waysOn(context: Context, wait: Wait): Line[] {
  const { actions, reassignment, needsPerson } = describeForTerminal(wait);
  if (!needsPerson) return [];
  const asksForValues = wait.type === 'question' && actions.some(({ name }) => name === 'answer');
  const rows = Object.entries((asksForValues && wait.fields) || {}).map(([name, field]) => ({
    label: name,
    text: labelForCommand(name, field),
  }));
  return [
    ...(rows.length ? [styled('dim', '  It asks for:'), ...layOut(rows, context.output.columns)] : []),
    ...suggestions(
      context,
      [...actions, ...(reassignment ? [reassignment] : [])].map((action) => commandOf(action, wait)),
    ),
    ...actions.flatMap((action) => warningLines(action, context.output.columns)),
  ];
}
