import { z } from 'zod';
import { JsonObject } from '../json.ts';

export const Row = z
  .object({ id: z.string(), values: JsonObject, createdAt: z.iso.datetime(), updatedAt: z.iso.datetime() })
  .meta({ id: 'Row' });
export type Row = z.infer<typeof Row>;

export const Table = z.object({ name: z.string(), rows: z.int() });
export type Table = z.infer<typeof Table>;
