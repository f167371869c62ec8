import { IANAZone } from 'luxon';
import { z } from 'zod';
import { phrase } from '../phrase.ts';
import { saying } from '../saying.ts';

const keyPattern = /^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$/;

/** Names a workflow, an integration or a table of records. */
export const Key = z
  .string()
  .regex(
    keyPattern,
    saying(
      phrase(
        'must be up to 64 letters, digits, "-" or "_", and begin with a letter or digit',
        'muss aus bis zu 64 Buchstaben, Ziffern, „-“ oder „_“ bestehen und mit einem Buchstaben oder einer Ziffer beginnen',
      ),
    ),
  );

export const StepId = Key.describe('The id of a step.');

/** A branch is named after its first step. A new branch in the builder has none yet. */
export const BranchName = z.string().regex(
  keyPattern,
  saying((input) =>
    input === ''
      ? phrase(
          'has no step yet. Add one, or remove the branch',
          'hat noch keinen Schritt. Fügen Sie einen hinzu oder entfernen Sie den Zweig',
        )
      : phrase(
          'must be the id of the first step of this branch',
          'muss die ID des ersten Schritts dieses Zweigs sein',
        ),
  ),
);

export const FieldName = z
  .string()
  .regex(
    /^\p{L}[\p{L}\d_-]{0,63}$/u,
    saying(
      phrase(
        'must be up to 64 letters, digits, "_" or "-", and begin with a letter',
        'muss aus bis zu 64 Buchstaben, Ziffern, „_“ oder „-“ bestehen und mit einem Buchstaben beginnen',
      ),
    ),
  );

export const ToolName = z.string().min(1).max(200).describe('`service.tool`, such as `records.add`.');

export const Label = z.string().trim().min(1).max(200);
export const Description = z.string().max(10_000);

export const TimeZone = z
  .string()
  .refine(
    (zone) => IANAZone.isValidZone(zone),
    saying(phrase('must be a time zone such as Europe/Berlin', 'muss eine Zeitzone wie Europe/Berlin sein')),
  );
