import { z } from 'zod';
import { AnswerRequest, DecisionRequest } from './requests.ts';

const sender = { id: z.string(), by: z.string().describe('The email or id of a member who may decide.') };

export const ApprovalSignal = z.object({ ...sender, ...DecisionRequest.shape });
export const AnswerSignal = z.object({ ...sender, ...AnswerRequest.shape });

export type SignalName = 'approval' | 'answer' | 'resume';

/** The id of a `resume` signal that wakes every wait. */
export type AnyWait = '*';

/** A signal as it arrived. Only `id` has been checked. */
export interface ReceivedSignal {
  name: SignalName;
  payload: { id: string };
}
