import { z } from 'zod';
import { Label } from '../definitions/names.ts';

const Role = z.enum(['admin', 'developer', 'user']);

export const Member = z
  .object({
    id: z.string(),
    workspace: z.string(),
    name: z.string(),
    email: z.string().optional().describe('A service account has none and goes by its id.'),
    role: Role,
  })
  .meta({ id: 'Member' });
export type Member = z.infer<typeof Member>;

export const ServiceAccountRequest = z.strictObject({ name: Label, role: Role.exclude(['developer']) });
export type ServiceAccountRequest = z.infer<typeof ServiceAccountRequest>;

export const ServiceAccount = z.object({ id: z.string(), key: z.string().describe('Shown only this once.') });
export type ServiceAccount = z.infer<typeof ServiceAccount>;
