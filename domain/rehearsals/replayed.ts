import type { Plan } from '../../schemas/definitions/plan.ts';
import type { Phrase } from '../../schemas/phrase.ts';
import type { Recording } from '../../schemas/rehearsals/recording.ts';
import type { Wording } from './wording.ts';

/** How one run went under the draft. */
export interface Replayed {
  plan: Plan;
  /** Missing for a child that only the draft calls. */
  before?: Recording;
  after: Recording;
  /** What the draft's `title` gives, as far as the record tells the fields. */
  title?: string;
  children: { step: string; replayed: Replayed }[];
  /** The fields whose value the record does not tell. */
  unknown: string[];
  /** Why it ends early, at the last step of `after`. */
  stop?: Phrase;
  /** Those of which `after` and its children keep only the English. */
  messages: Phrase[];
  /** Present for a live trial, in which free text may be worded otherwise. */
  wording?: Wording;
}
