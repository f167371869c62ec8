import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { findMissingTexts } from './missing-texts.ts';

const inApp = (source: string) => findMissingTexts('web/page.tsx', source);

test.each([
  ["phrase('Save', '')", 'The German is empty'],
  ["t('Try again later', 'Try again later')", 'The German repeats the English'],
  ["t('Not found', 'Not found')", 'The German repeats the English'],
  [
    "phrase('It failed. Ask an admin.', 'Es ging nicht. Ask the admin for help.')",
    'The German holds English',
  ],
  ["t('Der Lauf ist beendet', 'The run has ended')", 'The German holds English'],
  ['phrase(`Step ${id} failed`, `Ein Schritt schlug fehl`)', 'Only one language inserts id'],
  ['t(`At ${step.id}`, `Bei ${step.name}`)', 'Only one language inserts step.id, step.name'],
  ['t(<>Ask {name}</>, <>Fragen Sie nach</>)', 'Only one language inserts name'],
  ['phrase(`Failed: ${de(cause)}`, `Fehler: ${de(cause)}`)', 'The English calls de()'],
  ['phrase(`Failed: ${en(cause)}`, `Fehler: ${en(cause)}`)', 'The German calls en()'],
  ['phrase(parts.map(en).join(), parts.map(en).join())', 'The German calls en()'],
  ["verbatim('Too long')", 'verbatim() is for words that are not ours'],
  ['verbatim(`Unknown step ${id}`)', 'verbatim() is for words that are not ours'],
  ['<p>Loading</p>', 'The app shows this without t()'],
  ["<p>{isOpen ? 'Close' : t('Open', 'Öffnen')}</p>", 'The app shows this without t()'],
  ['<Input placeholder="Search" />', 'The app shows this without t()'],
  ['<a aria-label={`Open ${name}`} />', 'The app shows this without t()'],
  ['<FormDialog action="Save" />', 'The app shows this without t()'],
  ["const column = { title: 'Size' }", 'The app shows this without t()'],
  ["setProblem('This is too long.')", 'The app shows this without t()'],
])('%s is found', (source, flaw) => {
  expect(inApp(source)).toEqual([expect.stringContaining(`${flaw}: `)]);
});

test.each([
  "phrase('Google Drive', 'Google Drive')",
  'phrase(`Failed: ${en(cause)}`, `Fehler: ${de(cause)}`)',
  "t(`${count} left`, `${inGerman(count)} ${isOne ? 'bleibt' : 'bleiben'}`)",
  `phrase('Write "is not"', 'Schreiben Sie „is not“')`,
  'phrase(english, `muss mindestens ${limit} sein`)',
  'verbatim(`${name}: ${answer}`)',
  '<p className="row apart" title={t("Runs", "Läufe")}>Stellwerk · <code>npm start</code></p>',
])('%s is in order', (source) => {
  expect(inApp(source)).toEqual([]);
});

test('outside the app, logs and prompts may be plain English, and phrases are checked', () => {
  const source = "log.warn('This is too long.'); phrase('Save', '');";
  expect(findMissingTexts('engine/step.ts', source)).toEqual(['The German is empty: Save']);
});

test.each([
  ["z.string().regex(/a/, 'must be an a')", 1],
  ['z.string().min(3, `must have ${least}`)', 1],
  ['z.string().refine(isKnown, unknown)', 1],
  ["z.object({}).refine(isWhole, { path: ['a'], error: 'is required' })", 1],
  ['z.url({ error })', 1],
  ["context.addIssue({ code: 'custom', message })", 1],
  ['z.string().refine(isKnown, saying(unknown)).max(Math.min(most, 5))', 0],
  ["z.object({}).refine(isWhole, { path: ['a'], ...saying(missing) })", 0],
  ['context.addIssue(customIssue(unknown))', 0],
])('plain messages in %s: %i', (source, count) => {
  expect(findMissingTexts('schemas/a.ts', `import { z } from 'zod'; ${source}`)).toHaveLength(count);
});

const intended = [
  // The German gives the two ways to write it, which also are its two readings.
  'compiler/values/numbers.ts: Only one language inserts fraction: has two readings, and the decimal . Write for the whole number, or for the decimal',
  // The English has to match the recording's own words.
  'domain/rehearsals/messages.ts: Only one language inserts noValueMark: )',
  // A recording holds its errors only in English.
  'rehearsal/playback.ts: Only one language inserts gap: The record lacks the values of a call that failed here:',
  // Both write the same amount, each in its own way.
  'schemas/credit/euros.ts: Only one language inserts Math, germanAmount: €',
  // It means a bug.
  'web/api/session.ts: The app shows this without t(): There is no session outside the app.',
  'web/features/tools/integrations/statement-dialog.tsx: The app shows this without t(): select qty from stock where sku = :sku',
];

test('no text of the product is missing in either language', () => {
  const root = new URL('../../', import.meta.url);
  const files = readdirSync(root, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !/^(?:\.|(?:node_modules|dist|test|bench)$)/.test(entry.name))
    .flatMap(({ name }) =>
      readdirSync(new URL(name, root), { recursive: true, encoding: 'utf8' }).map(
        (path) => `${name}/${path}`,
      ),
    )
    .filter((file) => /\.tsx?$/.test(file));
  const found = files.flatMap((file) =>
    findMissingTexts(file, readFileSync(new URL(file, root), 'utf8')).map((flaw) => `${file}: ${flaw}`),
  );
  expect(found.toSorted()).toEqual(intended.toSorted());
});
