import { z } from 'zod';
import { Label } from '../definitions/names.ts';
import { limits } from '../limits.ts';
import { phrase } from '../phrase.ts';
import { saying } from '../saying.ts';
import { InvitationToken } from '../workspaces/invitations.ts';
import { Email, Member, type Preferences } from '../workspaces/members.ts';

const { min, max } = limits.passwordCharacters;
const GivenPassword = z.string().min(1).max(max);
const NewPassword = z
  .string()
  .min(min, saying(phrase(`must have at least ${min} characters`, `muss mindestens ${min} Zeichen haben`)))
  .max(max);

export const SignInRequest = z.strictObject({ email: Email, password: GivenPassword });
export type SignInRequest = z.infer<typeof SignInRequest>;

export const SignUpRequest = z.strictObject({
  name: Label,
  email: Email,
  password: NewPassword,
  invitation: InvitationToken.optional().describe('Needed unless sign-up is open. It is accepted too.'),
});
export type SignUpRequest = z.infer<typeof SignUpRequest>;

export const JoinRequest = z.strictObject({ invitation: InvitationToken });

export const PasswordChange = z.strictObject({ currentPassword: GivenPassword, newPassword: NewPassword });
export type PasswordChange = z.infer<typeof PasswordChange>;

export const ResetRequest = z.strictObject({ email: Email });

export const PasswordReset = z.strictObject({
  token: z.string().min(1).max(200),
  newPassword: NewPassword,
  madeBy: z
    .enum(['me', 'other'])
    .optional()
    .describe(
      'Who made an account whose email is not verified. Unless it is "me", its keys, connections and installations end.',
    ),
});
export type PasswordReset = z.infer<typeof PasswordReset>;

export const Verification = z.strictObject({ token: PasswordReset.shape.token });

export interface Person {
  id: string;
  name: string;
  email: string;
  unverified?: true;
  preferences?: Preferences;
}

export const Account = z
  .object({
    id: z.string(),
    name: z.string(),
    email: z.string(),
    unverified: Member.shape.unverified,
    workspaces: z
      .array(
        z.object({
          id: z.string(),
          name: z.string(),
          member: z.string(),
          role: Member.shape.role,
          isPersonal: z.boolean(),
        }),
      )
      .describe('A session acts in the first, unless the header Stellwerk-Workspace names another.'),
    handedOver: z
      .array(z.object({ workspace: z.string(), to: z.string(), at: z.iso.datetime() }))
      .optional()
      .describe(
        'Who has got your workflows and open runs in the workspaces that you have left, for 90 days.',
      ),
  })
  .meta({ id: 'Account' });
export type Account = z.infer<typeof Account>;

export const SignInWays = z.object({
  password: z.boolean(),
  provider: z.string().nullable().describe('The name of the OpenID provider.'),
  signUp: z.boolean(),
  passwordReset: z.boolean(),
  mail: z.boolean().describe('Invitations and links to verify an email are mailed.'),
});
export type SignInWays = z.infer<typeof SignInWays>;
