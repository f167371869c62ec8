import { expect, test } from '@jest/globals';
import { z } from 'zod';
import { checkShape } from '../../schemas/check.ts';
import { Database } from '../../schemas/definitions/database.ts';
import { Auth } from '../../schemas/definitions/integration.ts';
import { BranchName, TimeZone } from '../../schemas/definitions/names.ts';
import { SetStep, ToolUse } from '../../schemas/definitions/steps.ts';
import { de } from '../../schemas/phrase.ts';
import { describeProblems } from '../../schemas/problems.ts';
import { lines, problemsOf } from './support.ts';

test.each<[z.ZodType, unknown, string[]]>([
  [ToolUse, undefined, [': is required']],
  [ToolUse, { tool: 5 }, ['tool: must be text, not a number. Put it in quotes']],
  [
    ToolUse,
    { tool: '', fixd: {}, zzz: 1 },
    [
      'tool: must not be empty',
      'fixd: is not a known key. Did you mean "fixed"?',
      'zzz: is not a known key. The keys here are tool, fixed, approval, allowExternal',
    ],
  ],
  [ToolUse, { tool: 'a', approval: 'yes' }, ['approval: must be true or false, or an object']],
  [
    ToolUse,
    { tool: 'a', approval: { show: 'x', aprovers: [] } },
    [
      'approval.show: must be a list, not text',
      'approval.aprovers: is not a known key. Did you mean "approvers"?',
    ],
  ],
  [
    SetStep,
    { id: 'a', kind: 'set', maxVisits: 1.5, fills: { '1st': 1 } },
    [
      'maxVisits: must be a whole number',
      'fills.1st: this name must be up to 64 letters, digits, "_" or "-", and begin with a letter',
    ],
  ],
  [Auth, { type: 'Bearer s3cret' }, ['type: must be one of none, bearer, header, query, basic']],
  [Auth, {}, ['type: is required: one of none, bearer, header, query, basic']],
  [z.object({ limit: z.int().max(200) }), { limit: 201 }, ['limit: must be at most 200']],
])('a wrong shape is explained at its key (%#)', (schema, value, expected) => {
  expect(lines(problemsOf(checkShape(schema, value)))).toEqual(expected);
});

test.each<[z.ZodType, unknown, string]>([
  [ToolUse, { tool: 5 }, 'tool: muss Text sein, nicht eine Zahl. Setzen Sie den Wert in Anführungszeichen'],
  [ToolUse, { tool: 'a', fixd: {} }, 'fixd: ist kein bekannter Schlüssel. Meinten Sie „fixed“?'],
  [ToolUse, { tool: 'a', approval: 'yes' }, 'approval: muss true oder false oder ein Objekt sein'],
  [z.string().max(2000), 'a'.repeat(2001), 'darf höchstens 2.000 Zeichen haben'],
  [z.number().gt(0.5), 0, 'muss mehr als 0,5 sein'],
  [z.email(), 'anna', 'muss eine gültige E-Mail-Adresse sein'],
  [z.record(TimeZone, z.int()), { Mars: 1 }, 'Mars: dieser Name muss eine Zeitzone wie Europe/Berlin sein'],
  [
    z.union([z.int(), BranchName]),
    '',
    'hat noch keinen Schritt. Fügen Sie einen hinzu oder entfernen Sie den Zweig',
  ],
  [Database, { url: 'oracle://db' }, 'url: muss mit postgres:// oder mysql:// beginnen'],
])('a wrong shape is explained in German (%#)', (schema, value, expected) => {
  const checked = checkShape(schema, value);
  expect(checked.ok || de(describeProblems(checked.problems))).toBe(expected);
});
