import { z } from 'zod';
import { FileRef } from './definitions/fields.ts';

export const ListedFile = FileRef.extend({ inUse: z.boolean().describe('A run holds it.') });
export type ListedFile = z.infer<typeof ListedFile>;
