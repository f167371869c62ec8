import { z } from 'zod';
import { Euros } from '../credit/euros.ts';
import { Label, TimeZone } from '../definitions/names.ts';
import { phrase, Language } from '../phrase.ts';
import { saying } from '../saying.ts';

const Role = z.enum(['admin', 'developer', 'user']);

/** `developer` is honoured where it is stored, and no longer given out. */
export const GivenRole = Role.exclude(['developer']);

export const Email = z
  .string()
  .trim()
  .toLowerCase()
  .max(254)
  .pipe(
    z.email(
      saying(
        phrase(
          'must be an email such as name@example.com',
          'muss eine E-Mail-Adresse wie name@example.com sein',
        ),
      ),
    ),
  );

export const Absence = z
  .object({
    until: z.iso.datetime().describe('When it ends.'),
    deputy: z.string().describe('The id of the member who decides meanwhile.'),
  })
  .meta({ id: 'Absence' });
export type Absence = z.infer<typeof Absence>;

export const AbsenceRequest = z.strictObject({
  until: z
    .union(
      [z.iso.date(), z.iso.datetime({ offset: true, local: true })],
      saying(
        phrase(
          'must be a day such as 2027-03-01, or an instant such as 2027-03-01T08:00:00Z',
          'muss ein Tag wie 2027-03-01 oder ein Zeitpunkt wie 2027-03-01T08:00:00Z sein',
        ),
      ),
    )
    .describe("A day is included, and is one in the workspace's time zone."),
  deputy: z.string().min(1).max(300).describe('The email or id of the member who decides meanwhile.'),
});
export type AbsenceRequest = z.infer<typeof AbsenceRequest>;

/** How a person reads the app, notices and Teams. They are the same in all workspaces of an account. */
export const Preferences = z.object({
  language: Language.optional().describe('English while it is not known.'),
  languageChosen: z.boolean().optional().describe('Until then, it follows the browser that was used last.'),
  timezone: z.string().optional().describe("The workspace's while it is not known."),
});
export type Preferences = z.infer<typeof Preferences>;

export const PreferencesRequest = z.strictObject({
  language: Language.optional(),
  timezone: TimeZone.optional(),
  detected: z
    .boolean()
    .optional()
    .describe("They are a browser's, and replace neither a chosen language nor a known time zone."),
});
export type PreferencesRequest = z.infer<typeof PreferencesRequest>;

export const Member = z
  .object({
    id: z.string(),
    workspace: z.string(),
    name: z.string(),
    email: z.string().optional().describe('A service account has none and goes by its id.'),
    formerEmail: z.string().optional().describe("The first admin's email before they had an account."),
    role: Role,
    account: z.string().optional().describe('The account with which this person signs in.'),
    unverified: z.literal(true).optional().describe('Nothing proves that the email belongs to this person.'),
    disabled: z.literal(true).optional().describe('The operator has disabled their account.'),
    monthlyLimitEur: z.number().optional().describe('Shown to the member and to admins.'),
    absence: Absence.optional(),
    ...Preferences.shape,
  })
  .meta({ id: 'Member' });
export type Member = z.infer<typeof Member>;

const MemberRequest = z.strictObject({
  role: GivenRole.optional(),
  monthlyLimitEur: Euros.nullable().optional().describe('For one calendar month. Null removes it.'),
});
export type MemberRequest = z.infer<typeof MemberRequest>;

export const MemberChange = MemberRequest.extend({
  resume: z.boolean().optional().describe('Also resume their runs that have stopped at the monthly limit.'),
});

export const ChangedMember = Member.extend({
  resumed: z.int().optional().describe('With `resume`: how many runs go on.'),
});

export const RemovalQuery = z.strictObject({
  cancelRuns: z
    .stringbool()
    .default(false)
    .describe(
      'Also cancel their open runs, which otherwise stop as `permission`. Works after they left, too.',
    ),
  handTo: z
    .string()
    .min(1)
    .max(300)
    .optional()
    .describe(
      'The email or id of the member who gets their workflows, installations, open and failed runs, and what waits for them. Works after they left, too.',
    ),
});

export type RemovalQuery = z.infer<typeof RemovalQuery>;

export const ServiceAccountRequest = z.strictObject({ name: Label, role: GivenRole });
export type ServiceAccountRequest = z.infer<typeof ServiceAccountRequest>;

export const ServiceAccount = z.object({ id: z.string(), key: z.string().describe('Shown only this once.') });
export type ServiceAccount = z.infer<typeof ServiceAccount>;
