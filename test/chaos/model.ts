import { setTimeout as sleep } from 'node:timers/promises';
import { calls, finishes, says, streams, type ModelRequest } from '../support/model.ts';
import type { Answer } from '../support/service.ts';
import type { Dice } from './dice.ts';
import { jobNameIn, type Job } from './jobs.ts';
import { otherRecovery } from './workflows.ts';

const overloadedShare = 0.03;

/** A model that takes its next move from the transcript alone, so any turn can be asked for twice. */
export function agentScript(dice: Dice, jobs: Map<string, Job>) {
  return async ({ messages }: ModelRequest): Promise<Answer> => {
    await sleep(dice.between(20, 200));
    if (dice.fraction() < overloadedShare) return { status: 429, headers: { 'retry-after': '1' } };
    const { name, recovery, shape, amount } = jobs.get(jobNameIn(JSON.stringify(messages))!)!;
    const results = messages.filter(({ role }) => role === 'tool').map(({ content }) => String(content));
    const receipts = ['Receipts:', ...(results.join().match(/receipt-\d+/g) ?? [])].join(' ');
    if (shape === 'supervisor') {
      const moves = [
        calls('workflow_entry', { reason: 'It comes first.', input: { slot: 'first' } }),
        calls('workflow_gated', {
          reason: 'It comes next.',
          input: { slot: 'gated', amount: dice.between(2000, 9999) },
        }),
      ];
      return moves[results.length] ?? says({ content: receipts });
    }
    if (shape === 'chat') {
      const moves = [
        calls(`ledger__add_${otherRecovery(recovery)}`, { ref: `${name}/first`, amount }),
        calls(`ledger__add_${recovery}`, { ref: `${name}/gated`, amount: dice.between(2000, 9999) }),
      ];
      return moves[results.length] ?? streams(receipts);
    }
    switch (results.length) {
      case 0:
        return calls('ledger__find', { ref: name });
      case 1:
        return calls('ask_user', { question: `What is the amount of ${name}?` });
      case 2:
        return calls(`ledger__add_${otherRecovery(recovery)}`, {
          ref: `${name}/first`,
          amount: Number(results[1]),
        });
      case 3:
        // Like a real model, it says something else when asked again. Only what was approved may be sent.
        return calls(`ledger__add_${recovery}`, { ref: `${name}/gated`, amount: dice.between(2000, 9999) });
      default:
        return finishes({ receipts });
    }
  };
}
