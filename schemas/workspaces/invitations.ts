import { z } from 'zod';
import { Email, GivenRole, Member } from './members.ts';

export const InvitationRequest = z.strictObject({ email: Email, role: GivenRole.default('user') });
export type InvitationRequest = z.infer<typeof InvitationRequest>;

export const Invitation = z
  .object({ id: z.string(), email: z.string(), role: Member.shape.role, expiresAt: z.iso.datetime() })
  .meta({ id: 'Invitation' });
export type Invitation = z.infer<typeof Invitation>;

export const NewInvitation = z.object({
  ...Invitation.shape,
  url: z
    .string()
    .optional()
    .describe('Absent if it was mailed. Shown only this once. Give it to that person alone.'),
});
export type NewInvitation = z.infer<typeof NewInvitation>;

export const InvitationToken = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .describe("The last part of an invitation's link.");

export const InvitationOffer = z.object({
  workspace: z.string().describe('Its name.'),
  email: z.string().nullable().describe("Null in the first admin's link."),
  role: Member.shape.role,
});
export type InvitationOffer = z.infer<typeof InvitationOffer>;
