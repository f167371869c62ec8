import { en } from '../../schemas/phrase.ts';
import type { Run } from '../../schemas/runs/run.ts';
import { reasonsForLeaving, type LeftWrites, type NamedWrite } from '../../schemas/runs/undo.ts';
import type { Context } from '../context.ts';
import { styled, type Line } from '../terminal/text.ts';

/** @param of The run whose writes are listed. Those of its children say whose they are. */
export function writeLine(
  { run, workflow, number, name, tool }: NamedWrite,
  of: string,
  remark: string,
): Line {
  return [`  ${name}${run === of ? '' : ` (${workflow} #${number})`}`, styled('dim', `  ${tool}, ${remark}`)];
}

export function leftLines(title: string, { left, moreLeft }: LeftWrites, of: string): Line[] {
  if (left.length === 0) return [];
  return [
    styled('yellow', title),
    ...left.map((write) => writeLine(write, of, en(reasonsForLeaving[write.reason]))),
    ...(moreLeft ? [`  and ${moreLeft} more`] : []),
  ];
}

/** What a run has to do with an undo: its own, or the one that it is. */
export function undoLines({ command }: Context, { id, workflow, undo, undoRequest, undoes }: Run): Line[] {
  const showing = (run: string) => styled('cyan', command(`runs ${run}`));
  if (undoes) return [[`This is the undo of ${workflow} #${undoes.number}: `, showing(undoes.run)]];
  if (undoRequest?.status === 'pending') return [['Its undo is about to start. See it with: ', showing(id)]];
  if (undoRequest)
    return [
      styled('yellow', `It could not be undone. ${undoRequest.message ? en(undoRequest.message) : ''}`),
    ];
  if (!undo) return [];
  return [
    [`Its undo is ${workflow} #${undo.number} (${undo.status}): `, showing(undo.run)],
    ...leftLines('Not taken back:', undo, id),
  ];
}
