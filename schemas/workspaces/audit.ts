import { z } from 'zod';
import { isJsonObject, JsonObject, own, type Json } from '../json.ts';
import { PageQuery } from '../paging.ts';
import { phrase } from '../phrase.ts';
import { saying } from '../saying.ts';

const Time = z
  .union([z.iso.date(), z.iso.datetime({ offset: true })], {
    ...saying(
      phrase(
        'must be a day such as 2027-03-01, or an instant such as 2027-03-01T08:00:00Z',
        'muss ein Tag wie 2027-03-01 oder ein Zeitpunkt wie 2027-03-01T08:00:00Z sein',
      ),
    ),
  })
  .optional();

const AuditFilter = z.strictObject({
  member: z.string().optional().describe('The id or email of who acted.'),
  action: z.string().optional().describe('Such as `workflow.published`, or `workflow.*`.'),
  subject: z.string().optional(),
  from: Time.describe("A day is one in the workspace's time zone."),
  to: Time.describe('A day is included.'),
});
export type AuditFilter = z.infer<typeof AuditFilter>;

export const AuditQuery = PageQuery.extend(AuditFilter.shape);
export type AuditQuery = z.infer<typeof AuditQuery>;

export const AuditExportQuery = AuditFilter.extend({ format: z.enum(['csv', 'ndjson']).default('csv') });
export type AuditExportQuery = z.infer<typeof AuditExportQuery>;

export const AuditEntry = z
  .object({
    id: z.string(),
    at: z.iso.datetime(),
    member: z.string(),
    actor: z.string().describe('Their email, or the name of a service account.'),
    action: z.string().describe('Such as `workflow.published`.'),
    subject: z.string(),
    details: JsonObject,
    confirmed: z
      .boolean()
      .describe('False while it is being done, and after a crash that left this unknown.'),
    unverified: z.literal(true).optional().describe("The actor's email was not verified at the time."),
    names: z
      .record(z.string(), z.string())
      .optional()
      .describe(
        'The names of the members whose ids stand in `subject` or `details`, even if they have left.',
      ),
  })
  .meta({ id: 'AuditEntry' });
export type AuditEntry = z.infer<typeof AuditEntry>;

/** What an entry is about, as people know it: a run by its workflow and number, and a member by name. */
export function describeSubject(
  { subject, details: { workflow, number }, names }: AuditEntry,
  nameOfWorkflow = (key: string) => key,
): string {
  if (typeof workflow === 'string' && typeof number === 'number')
    return `${nameOfWorkflow(workflow)} #${number}`;
  return own(names ?? {}, subject) ?? subject;
}

/** Its details, with a name in place of each member's id. */
export function namedDetails({ details, names = {} }: AuditEntry): Json {
  function named(value: Json): Json {
    if (typeof value === 'string') return own(names, value) ?? value;
    if (Array.isArray(value)) return value.map(named);
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, named(each)]));
  }
  return named(details);
}
