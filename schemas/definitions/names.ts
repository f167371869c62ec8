import { IANAZone } from 'luxon';
import { z } from 'zod';

const keyPattern = /^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$/;

/** Names a workflow, an integration or a table of records. */
export const Key = z
  .string()
  .regex(keyPattern, 'must be up to 64 letters, digits, "-" or "_", and begin with a letter or digit');

export const StepId = Key.describe('The id of a step.');

/** A branch is named after its first step. A new branch in the builder has none yet. */
export const BranchName = z.string().regex(keyPattern, {
  error: ({ input }) =>
    input === ''
      ? 'has no step yet. Add one, or remove the branch'
      : 'must be the id of the first step of this branch',
});

export const FieldName = z
  .string()
  .regex(
    /^\p{L}[\p{L}\d_-]{0,63}$/u,
    'must be up to 64 letters, digits, "_" or "-", and begin with a letter',
  );

export const ToolName = z.string().min(1).max(200).describe('`service.tool`, such as `records.add`.');

export const Label = z.string().trim().min(1).max(200);
export const Description = z.string().max(10_000);

export const TimeZone = z
  .string()
  .refine((zone) => IANAZone.isValidZone(zone), 'must be a time zone such as Europe/Berlin');
