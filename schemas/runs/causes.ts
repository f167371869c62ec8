import { z } from 'zod';
import { inLanguage, Phrase } from '../phrase.ts';
import { creditCaps } from '../waits/credit.ts';
import { translatorFor, type Reader } from '../waits/reader.ts';
import { reasons } from '../waits/reasons.ts';
import { CreditCap, InterruptionReason } from './waits.ts';

export const stoppedStatuses = ['failed', 'interrupted'] as const;

/** What stopped runs have in common if one remedy helps them all. It holds none of their values. */
const Cause = z.object({
  reason: z
    .enum(['failed', ...InterruptionReason.options])
    .describe('`failed`, or why they are interrupted.'),
  service: z.string().optional().describe('The key of the service whose call went wrong.'),
  answered: z.int().optional().describe('The HTTP status that it, or else a model, has answered.'),
  workflow: z.string().optional().describe('With `step`, if the place is all that they have in common.'),
  step: z.string().optional(),
  cap: CreditCap.optional().describe('What is used up.'),
});
export type Cause = z.infer<typeof Cause>;

/** What a failure or an interruption knows about its cause. */
export type Culprit = Omit<Cause, 'reason'>;

export const StoppedGroup = z
  .object({
    cause: z.string().describe('As `cause` of `GET /runs`, it lists these runs.'),
    count: z.int(),
    ...Cause.shape,
    serviceName: Phrase.optional(),
    stepName: z.string().optional(),
    message: Phrase.describe('The error or interruption of the newest.'),
    since: z.iso.datetime().describe('When the oldest was started.'),
  })
  .meta({ id: 'StoppedGroup' });
export type StoppedGroup = z.infer<typeof StoppedGroup>;

export function keyOfCause({ reason, service, answered, workflow, step, cap }: Cause): string {
  return [reason, service, answered, workflow, step, cap].join('/').replace(/\/+$/, '');
}

export function causeOfKey(key: string): Cause {
  const [reason, service, answered, workflow, step, cap] = key.split('/').map((part) => part || undefined);
  return Cause.parse({ reason, service, answered: answered && Number(answered), workflow, step, cap });
}

/** Such as "erp answered 401". */
export function describeCause(group: StoppedGroup, reader: Pick<Reader, 'language'>): string {
  const t = translatorFor(reader);
  const { reason, service, serviceName, answered, workflow, step, stepName } = group;
  const name = serviceName === undefined ? service : inLanguage(serviceName, reader.language);
  if (group.cap) return inLanguage(creditCaps[group.cap].title, reader.language);
  if (answered) {
    return name
      ? t(`${name} answered ${answered}`, `${name} hat mit ${answered} geantwortet`)
      : t(`The model answered ${answered}`, `Das Modell hat mit ${answered} geantwortet`);
  }
  const where = stepName ? t(`“${stepName}”`, `„${stepName}“`) : step;
  const place = where ? t(`${workflow}, step ${where}`, `${workflow}, Schritt ${where}`) : workflow;
  if (reason === 'failed') return t(`Failed in ${place}`, `Fehlgeschlagen in ${place}`);
  const title =
    reason === 'outcome_unknown'
      ? t('A write may or may not have arrived', 'Ob ein Schreibzugriff angekommen ist, ist unklar')
      : inLanguage(reasons[reason].title, reader.language);
  return (name ?? place) ? `${title} (${name ?? place})` : title;
}

/** What lets the runs of a group go on, once the cause is gone. Undefined if no action on many helps. */
export function remedyOf({ reason }: Cause): 'retry' | 'resume' | 'lookup' | undefined {
  if (reason === 'result_needed' || reason === 'handover') return undefined;
  if (reason === 'outcome_unknown') return 'lookup';
  return reason === 'failed' ? 'retry' : 'resume';
}
