import type { Outcome, QuestionRequest } from '../../schemas/runs/waits.ts';
import { owner } from '../engine/support/ports.ts';
import { valueOf } from '../engine/support/run.ts';
import type { Evidence, LedgerEntry } from './evidence.ts';
import type { Sabotage } from './sabotage.ts';
import type { World } from './world.ts';

// Workflows with an `ask` step. The title of each question is the `ref` of the write that its answer allows.

export interface GivenAnswer {
  ref: string;
  amount: number;
  at: number;
  isAcknowledged: boolean;
}

const askedWrite = (
  recovery: string,
  ref: string,
  { next, onTimeout }: Record<string, string | undefined>,
) => [
  {
    id: 'ask',
    kind: 'ask',
    title: ref,
    fields: { amount: { type: 'number' } },
    timeoutSeconds: 20,
    onTimeout,
    next: 'write',
  },
  {
    id: 'write',
    kind: 'action',
    tool: `ledger.add_${recovery}`,
    input: { ref, amount: '{{ amount }}' },
    approval: false,
    next,
  },
];

export const questionShapes: Record<string, (recovery: string) => object[]> = {
  // Its timeout fails the run, so that a retry has to ask again.
  question: (recovery) => askedWrite(recovery, '{{ ref }}/asked', {}),
  'question-loop': (recovery) => [
    { id: 'begin', kind: 'set', fills: { turn: 1 }, next: 'ask' },
    ...askedWrite(recovery, '{{ ref }}/asked-{{ turn }}', { next: 'count', onTimeout: 'count' }),
    { id: 'count', kind: 'set', fills: { turn: '{{ turn | plus: 1 }}' }, next: 'again' },
    { id: 'again', kind: 'condition', rules: [{ field: 'turn', op: 'lte', value: 2, next: 'ask' }] },
  ],
};

/** Each try gives another amount. It counts from when it is sent, because it may be stored although no reply comes back. */
export async function answerForm(
  { random, evidence, scheduler }: World,
  { text: ref }: QuestionRequest,
  send: (outcome: Outcome) => Promise<boolean>,
): Promise<boolean> {
  const given = { ref, amount: random.between(6, 999_999), at: scheduler.moment(), isAcknowledged: false };
  evidence.answers.push(given);
  given.isAcknowledged = await send({ status: 'answered', by: owner, fields: { amount: given.amount } });
  return given.isAcknowledged;
}

/** A write behind a question needs an answer to that very question, and an answer that was acknowledged is the one that counts. */
export function* findUnanswered(
  { answers }: Evidence,
  { ref, input, receipt, origin }: LedgerEntry,
): Iterable<string> {
  if (!ref.includes('asked')) return;
  const given = answers.filter((answer) => answer.ref === ref);
  if (!given.some(({ amount, at }) => amount === input.amount && at < origin.sentAt))
    yield `Nobody answered with the amount of ${receipt}, ${JSON.stringify(input)}.`;
  if (given.some(({ amount, isAcknowledged }) => isAcknowledged && amount !== input.amount))
    yield `${receipt} has passed over an answer that was acknowledged.`;
}

/** An answer is not bound to its question, so it also settles the later questions of its run. */
export const reusedAnswer: Sabotage = {
  store: ({ store, tables }) => ({
    ...store,
    waits: {
      ...store.waits,
      async insert(wait) {
        const earlier = [...tables.waits.values()].find(
          ({ run, outcome }) => run === wait.run && outcome && 'fields' in valueOf(outcome),
        );
        if (!earlier || wait.type !== 'question') return store.waits.insert(wait);
        await store.waits.insert({ ...wait, outcome: earlier.outcome });
        return false;
      },
    },
  }),
};
