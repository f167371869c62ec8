import { own, stringifyJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { mergeResults, resultWith } from '../../schemas/runs/given-result.ts';
import type { InboxItem, Interruption, NeededValue, Pending } from '../../schemas/runs/waits.ts';
import type { Context } from '../context.ts';
import { styled, timeOf, wrap, type Line } from '../terminal/text.ts';
import { fieldRows, layOut, leavesOf, nameOf, quoted, showValue, valueRows } from '../terminal/values.ts';

export type Approval = Extract<Pending, { type: 'approval' }>;

function heading(title: string, { workflow, number, step }: InboxItem): Line {
  return [styled('bold', title), styled('dim', `  ${workflow} #${number}${step ? `, step ${step}` : ''}`)];
}

/** Each outside source, with the values that it shaped. */
function sourcesOf({ origins, show }: Approval): string[] {
  const shown = Object.entries(show).map(
    ([name, field]) => [name, 'origins' in field ? field.origins : []] as const,
  );
  const shaped = new Map<string, Set<string>>();
  for (const [name, sources] of [...Object.entries(origins), ...shown]) {
    for (const source of sources) shaped.set(source, (shaped.get(source) ?? new Set<string>()).add(name));
  }
  return [...shaped].map(([source, names]) => `${source} (${[...names].map(nameOf).join(', ')})`);
}

/** Shows exactly what will be sent, and shortens nothing. */
export function approvalLines(approval: Approval, columns: number, edits: JsonObject = {}): Line[] {
  const { tool, input, fixed, origins, show, expiresAt } = approval;
  const proposed = new Map(leavesOf(input).map(({ name, value }) => [name, showValue(value)]));
  const rows = leavesOf({ ...input, ...edits }).map(({ name, path: [key = ''], value }) => {
    const text = showValue(value);
    const isEdited = proposed.get(name) !== text;
    const remark = isEdited ? ' (edited)' : fixed.includes(key) ? ' (fixed)' : '';
    return { label: name + remark, text, isExternal: !isEdited && Boolean(own(origins, key)?.length) };
  });
  const shown = fieldRows(show);
  const sources = sourcesOf(approval);
  const legend = wrap(`came from outside: ${sources.join('; ')}`, Math.max(columns - 5, 8));
  return [
    heading(`Approval for ${tool}`, approval),
    ...(rows.length ? layOut(rows, columns) : ['    It is called without values.']),
    ...(shown.length ? [styled('dim', '  For reference, not sent:'), ...layOut(shown, columns)] : []),
    ...(sources.length
      ? legend.map((piece, index) => styled('yellow', `  ${index ? ' ' : '!'} ${piece}`))
      : []),
    ...(expiresAt ? [`  Expires at ${timeOf(expiresAt)}.`] : []),
  ];
}

export function interruptionLines(interruption: Interruption, columns: number): Line[] {
  const { message, resumesAt, written, write = written } = interruption;
  const sent = write ? [`  For ${write.tool}, sent at ${timeOf(write.sentAt)} or later:`] : [];
  return [
    ...quoted(message, columns),
    ...sent,
    ...layOut(valueRows(write?.input ?? {}), columns),
    ...(resumesAt ? [`  It goes on by itself at ${timeOf(resumesAt)}.`] : []),
  ];
}

export function waitLines(item: InboxItem, columns: number): Line[] {
  switch (item.type) {
    case 'approval':
      return approvalLines(item, columns);
    case 'question':
      return [heading('Question', item), ...quoted(item.text, columns)];
    case 'interruption':
      return [heading(`Interrupted (${item.reason})`, item), ...interruptionLines(item, columns)];
  }
}

export function suggestions({ command }: Context, commands: string[]): Line[] {
  return ['Go on with one of:', ...commands.map((words) => styled('cyan', `  ${command(words)}`))];
}

export const resendWarning = 'not_done sends it again. If it is there after all, it will be there twice.';

/** The JSON of a result with a gap for each needed value. */
export function resultPattern(needs: NeededValue[]): string {
  return stringifyJson(
    needs.reduce<Json>((known, { path }) => mergeResults(known, resultWith(path, '…')), null),
  );
}

export function waysToResume(context: Context, run: string, interruption: Interruption): Line[] {
  const { resumesAt, write, needs } = interruption;
  if (resumesAt) return [];
  const result = needs ? ` --result '${resultPattern(needs).replaceAll("'", '\\u0027')}'` : '';
  const resumes = write
    ? [`resume ${run} --outcome done${result}`, `resume ${run} --outcome not_done`]
    : [`resume ${run}${result}`];
  return [
    ...suggestions(context, [...resumes, `discard ${run}`]),
    ...(write ? [styled('yellow', resendWarning)] : []),
  ];
}

export function waysOn(context: Context, item: InboxItem): Line[] {
  switch (item.type) {
    case 'approval':
      return suggestions(context, [`approve ${item.id}`, `reject ${item.id}`]);
    case 'question':
      return ['Go on with:', styled('cyan', `  ${context.command(`answer ${item.id} "TEXT"`)}`)];
    case 'interruption':
      return waysToResume(context, item.run, item);
  }
}
