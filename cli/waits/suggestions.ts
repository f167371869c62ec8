import { stringifyJson, type JsonObject } from '../../schemas/json.ts';
import type { Wait, WaitAction } from '../../schemas/waits/description.ts';
import { bodyOf } from '../../schemas/waits/sending.ts';
import type { Context } from '../context.ts';
import { styled, type Line } from '../terminal/text.ts';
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

function commandOf(action: WaitAction): string {
  const { outcome, result, answer } = patternOf(action);
  return [
    action.sends.verb,
    action.sends.target,
    ...(typeof outcome === 'string' ? ['--outcome', outcome] : []),
    ...(result === undefined ? [] : ['--result', `'${stringifyJson(result).replaceAll("'", '\\u0027')}'`]),
    ...(answer === undefined ? [] : ['"TEXT"']),
  ].join(' ');
}

/** Nothing, unless the action can make a write happen twice. */
export function warningLines({ name, confirmation }: WaitAction, columns: number): Line[] {
  return confirmation?.isRisky ? indented(`${name}: ${confirmation.effect}`, columns, 'yellow') : [];
}

/** The commands with which a person acts on a wait. */
export function waysOn(context: Context, wait: Wait): Line[] {
  const { actions, needsPerson } = describeForTerminal(wait);
  if (!needsPerson) return [];
  return [
    ...suggestions(context, actions.map(commandOf)),
    ...actions.flatMap((action) => warningLines(action, context.output.columns)),
  ];
}
