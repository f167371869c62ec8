import { z } from 'zod';
import { AnswerRequest, DecisionRequest } from './requests.ts';

const id = z.string().describe('The id of the approval or question.');

/** What the token of each signal says. */
export const ApprovalClaims = DecisionRequest.extend({ id });
export const AnswerClaims = AnswerRequest.extend({ id });

export const tokenAlgorithm = 'HS256';

export type SignalName = 'approval' | 'answer' | 'resume';

/** The id of a `resume` signal that wakes every wait. */
export type AnyWait = '*';

/** A signal that asks for more than a wake-up. A part is missing if it was not sent in the right form. */
export interface UncheckedSignal {
  name?: SignalName;
  payload: { id?: string; token?: string };
}
