import { expect, test } from '@jest/globals';
import { convertSpecification } from '../../compiler/openapi/convert.ts';
import { render } from '../../compiler/templates/render.ts';
import { checkToolInput } from '../../compiler/tool-input.ts';
import { readFormValue } from '../../compiler/values/read.ts';
import { runCode } from '../../engine/code/run-code.ts';
import { FormField } from '../../schemas/definitions/fields.ts';
import { ImportOptions } from '../../schemas/definitions/openapi.ts';
import type { Json } from '../../schemas/json.ts';
import { de, phraseOf } from '../../schemas/phrase.ts';
import { scopeOf } from '../compiler/support.ts';
import { worded } from '../support/languages.ts';

test.each<[object, Json, string]>([
  [
    { type: 'number' },
    'viel',
    '„viel“ ist keine Zahl. Bitte geben Sie eine eindeutige Zahl ein, etwa 1428 oder 1.428,50',
  ],
  [
    { type: 'number' },
    '1.428',
    '„1.428“ ist nicht eindeutig. Bitte schreiben Sie 1428 für die ganze Zahl oder 1,4280 für die Kommazahl',
  ],
  [
    { type: 'date' },
    '3/4/2027',
    '„3/4/2027“ ist nicht eindeutig. Bitte schreiben Sie 03.04.2027 oder 04.03.2027',
  ],
  [{ type: 'date' }, ' ', 'Bitte geben Sie ein Datum ein, etwa 3.4.2027'],
  [{ type: 'boolean' }, ['ja'], 'Eine Liste ist weder Ja noch Nein. Bitte antworten Sie mit Ja oder Nein'],
  [{ type: 'boolean', mustBeTrue: true }, null, 'Bitte stimmen Sie zu, um fortzufahren'],
])('a form says what to enter into %j in place of %j', (field, typed, problem) => {
  expect(worded(readFormValue(FormField.parse(field), typed), 'de')).toMatchObject({ problem });
});

function failureOf(template: string): string {
  try {
    return `It gives ${JSON.stringify(render(template, scopeOf({ net: 5, none: null })))}`;
  } catch (error) {
    return de(phraseOf(error));
  }
}

test.each([
  ['{{ net | divided_by: 0 }}', 'Fehler in {{ net | divided_by: 0 }}: Es wird durch null geteilt.'],
  ['Sum: {{ net | plus: "x" }}', 'Fehler in {{ net | plus: "x" }}: „x“ ist keine Zahl.'],
  [
    '{% if net %}{% if none > 1 %}{% endif %}{% endif %}',
    '„none“ ist leer und daher weder größer noch kleiner',
  ],
  ['Dear {{ name }}', '„name“ hat keinen Wert.'],
  ['{{ net | plus }}', 'ist keine gültige Vorlage: „plus“ braucht einen Wert nach einem Doppelpunkt.'],
  ['{% if net %}', 'ist keine gültige Vorlage: {% if net %} wird nicht geschlossen.'],
  ['{{ net | }} {{ }}', 'ist keine gültige Vorlage: Ein Wert fehlt oder ist nicht lesbar.'],
  ['{{ net | mony }}', '„mony“ ist kein bekannter Filter.'],
])('the German of %s comes through Liquid', (template, message) => {
  expect(failureOf(template)).toContain(message);
});

test.each([
  ['\nreturn { x: round("viel") }', 'Zeile 2 fehlgeschlagen: „viel“ ist keine Zahl.'],
  ['return { x: 0 / 0 }', 'Zeile 1 fehlgeschlagen: TypeError: „x“ ist NaN.'],
  ['try { round("viel") } catch { throw new Error("Mine") }', 'Zeile 1 fehlgeschlagen: Mine.'],
])('the German of %j comes out of the sandbox', async (code, message) => {
  const job = { ...scopeOf(), reads: [], values: {}, fills: {}, files: [], seed: '' };
  expect(worded(await runCode(code, job), 'de')).toHaveProperty(
    'error.message',
    expect.stringContaining(message),
  );
});

test("a tool's schema refuses in German", () => {
  const schema = { properties: { amount: { minimum: 0.5 }, tags: { maxItems: 1 } } };
  expect(worded(checkToolInput(schema, { amount: 0, tags: [1, 2] }), 'de')).toHaveProperty('problems', [
    { path: 'amount', message: 'muss mindestens 0,5 sein' },
    { path: 'tags', message: 'hat zu viele Einträge (höchstens 1)' },
  ]);
});

test('an import gives each note once, and in German', () => {
  const parameters = ['a', 'b'].map((name) => ({ name, in: 'query', schema: { $ref: '#/gone' } }));
  const text = JSON.stringify({ openapi: '3.1.0', paths: { '/x': { get: { parameters }, head: {} } } });
  const options = ImportOptions.parse({ key: 'shop', all: true, baseUrl: 'https://shop.example' });
  expect(worded(convertSpecification(text, options), 'de')).toMatchObject({
    value: {
      leftOut: [{ message: 'Ein Werkzeug kann HEAD nicht verwenden' }],
      notes: [
        { message: expect.stringContaining('verlangt für diese Operationen keine Zugangsdaten') },
        {
          message:
            'Ein Teil ihrer Eingabe nimmt jeden Wert an: Der Verweis „#/gone“ führt zu nichts in dieser Datei',
        },
      ],
    },
  });
});
