import type { EndStatus } from '../../schemas/runs/run.ts';
import type { Dice } from './dice.ts';
import { recoveries, type Entry, type Recovery } from './ledger.ts';
import { undoSlots } from './undo.ts';
import { shapes, type Shape } from './workflows.ts';

/** One run: what the clerk means to do with it, and what the clerk has done and been told. */
export interface Job {
  /** Also its Idempotency-Key, and the start of each of its business keys. */
  name: string;
  shape: Shape;
  recovery: Recovery;
  amount: number;
  turns: number;
  /** The amount that an agent or an `ask` step is told, or that an event reports. */
  answer: number;
  decision: 'approve' | 'edit' | 'reject';
  cancelAfterMs?: number;

  /** The run that its start was answered with. Only a start through the API is told the number. */
  acknowledged?: { id: string; number?: number };
  /** For a chat. */
  conversation?: string;
  /** For a webhook: the run that each acknowledged delivery was answered with. */
  deliveries?: string[];
  /** Whether the clerk has seen an approval or a question of it. */
  wasAsked?: boolean;
  /** Noted before it is sent, as an approval can take effect although its acknowledgement is lost. */
  approved?: Entry & { at: number };
  cancelledAt?: number;
}

interface DueWrite {
  ref: string;
  /** Undefined where only an approval says what may be written. */
  amount?: number;
}

const cancelledShare = 0.08;

/** The shapes are dealt from shuffled decks, and the first deck is never cancelled. So each shape gets to write. */
export function planJobs(dice: Dice, count: number): Job[] {
  const decks = Array.from({ length: Math.ceil(count / shapes.length) }, () => dice.shuffled(shapes));
  return decks
    .flat()
    .slice(0, count)
    .map((shape, index) => ({
      name: `job-${index + 1}`,
      shape,
      recovery: dice.pick(recoveries),
      amount: dice.between(1, 999),
      turns: dice.between(2, 5),
      answer: dice.between(1000, 1999),
      decision: dice.weighted({ approve: 2, edit: 1, reject: 1 }),
      cancelAfterMs:
        index >= shapes.length && dice.fraction() < cancelledShare && shape !== 'undo'
          ? dice.between(0, 2000)
          : undefined,
    }));
}

/** The job that a business key, a question or a prompt is about. */
export function jobNameIn(text: string): string | undefined {
  return /job-\d+/.exec(text)?.[0];
}

export const isRow = (ref: string) => ref.endsWith('/row');

/** The writes of a job that is not cancelled, in order. Worked out from the plan alone. */
export function dueWrites({ name, shape, amount, turns, answer, decision }: Job): DueWrite[] {
  const write = (slot: string) => ({ ref: `${name}/${slot}`, amount });
  const gated = decision === 'reject' ? [] : [{ ref: `${name}/gated` }];
  const perTurn = Array.from({ length: turns }, (_, index) => write(`turn-${index + 1}`));
  switch (shape) {
    case 'plain':
      return ['first', 'row', 'second'].map(write);
    case 'webhook':
      return ['first', 'row'].map(write);
    case 'chat':
      return [write('first'), ...gated];
    case 'loop':
      return perTurn;
    case 'call':
      return [...perTurn, ...gated];
    case 'parallel':
      return [
        ...['first', 'row', 'second'].map(write),
        ...gated,
        ...(decision === 'reject' ? [] : [write('joined')]),
      ];
    case 'supervisor':
      return [write('first'), ...gated, write('row')];
    case 'approval':
    case 'votes':
      return decision === 'reject' ? [write('first')] : [write('first'), ...gated, write('row')];
    case 'ask':
      return ['first', 'row'].map((slot) => ({ ...write(slot), amount: answer }));
    case 'undo':
      return undoSlots.map(write);
    case 'event':
      return [write('first'), { ...write('paid'), amount: answer }, write('passed-on')];
    case 'agent':
      return [{ ...write('first'), amount: answer }, ...gated, write('row')];
  }
}

export function dueStatus({ cancelledAt, shape, decision }: Job): EndStatus {
  if (cancelledAt !== undefined) return 'cancelled';
  if (shape === 'undo') return 'failed';
  return ['approval', 'votes', 'call', 'parallel'].includes(shape) && decision === 'reject'
    ? 'rejected'
    : 'completed';
}

export function dueChildren({ shape, turns }: Job): number {
  return shape === 'call' ? turns + 1 : shape === 'supervisor' ? 2 : 0;
}
