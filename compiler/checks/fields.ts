import { didYouMean, type Issue } from '../../schemas/check.ts';
import { ItemField, type Field } from '../../schemas/definitions/fields.ts';
import { FieldName } from '../../schemas/definitions/names.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { formatPath, type Path } from '../../schemas/problems.ts';
import { objectOf } from '../outline/loose.ts';
import type { Fill, Outline, Side } from '../outline/types.ts';
import { usesOf, type Use } from '../outline/uses.ts';
import { extraNames } from '../scope.ts';
import { parseTemplate } from '../templates/parse.ts';
import { namesUsedBy, templatesIn } from '../templates/references.ts';
import { runKeys } from '../yielding-names.ts';
import { describeWrongBound } from './bounds.ts';

const reservedNames = [...extraNames, 'rejection', 'true', 'false', 'nil', 'null', 'empty', 'blank'];
const liquidOperators = ['and', 'or', 'not', 'contains'];

const keysOf = new Map([
  ['run', runKeys],
  ['answer', ['by']],
  ['response', ['status', 'headers']],
  ['approval', ['by', 'all', 'comment']],
  ['rejection', ['by', 'comment', 'expired']],
  ['failure', ['step', 'message']],
]);

const onlyInFillsOfAction = phrase(
  'only in the "fills" of an action. Fill a field from it there, and use that field',
  'nur in den „fills“ einer Aktion bekannt. Füllen Sie dort ein Feld damit und verwenden Sie dieses Feld',
);

const whereKnown = new Map([
  [
    'result',
    phrase(
      'only in the "fills" of an action, and in "undo". Fill a field from it there, and use that field',
      'nur in den „fills“ einer Aktion und in „undo“ bekannt. Füllen Sie dort ein Feld damit und verwenden Sie dieses Feld',
    ),
  ],
  ['response', onlyInFillsOfAction],
  ['approval', onlyInFillsOfAction],
  [
    'input',
    phrase(
      'only in the "fills" of an action, in "approval" and in "undo". Use a field by its own name',
      'nur in den „fills“ einer Aktion, in „approval“ und in „undo“ bekannt. Verwenden Sie ein Feld unter seinem eigenen Namen',
    ),
  ],
  [
    'answer',
    phrase(
      'only in the "fills" of an "ask" step. Fill a field from it there, and use that field',
      'nur in den „fills“ eines „ask“-Schritts bekannt. Füllen Sie dort ein Feld damit und verwenden Sie dieses Feld',
    ),
  ],
  [
    'run',
    phrase(
      'only in templates and rules. Fill a field from it in a "set" step, and name that field',
      'nur in Vorlagen und Regeln bekannt. Füllen Sie in einem „set“-Schritt ein Feld damit und nennen Sie dieses Feld',
    ),
  ],
  [
    'item',
    phrase(
      'only in the "input" of a call with "each". Add "each", or use a field',
      'nur im „input“ eines Aufrufs mit „each“ bekannt. Ergänzen Sie „each“ oder verwenden Sie ein Feld',
    ),
  ],
  [
    'rejection',
    phrase(
      'only after an action has gone on at "approval.onReject". Add that to an action',
      'erst bekannt, wenn eine Aktion bei „approval.onReject“ weitergegangen ist. Ergänzen Sie das bei einer Aktion',
    ),
  ],
  [
    'failure',
    phrase(
      'only after a step has gone on at "onFailure.next". Add that to a step',
      'erst bekannt, wenn ein Schritt bei „onFailure.next“ weitergegangen ist. Ergänzen Sie das bei einem Schritt',
    ),
  ],
]);

/** The type of a field that is declared alike wherever it is filled. */
export function declaredType(name: string, { fields }: Outline): Field['type'] | undefined {
  const [first, ...others] = fields.get(name) ?? [];
  return others.every(({ type }) => type === first?.type) ? first?.type : undefined;
}

export function* checkFields(outline: Outline): Iterable<Issue> {
  const { fields, steps } = outline;
  if (fields.size > limits.fieldsPerWorkflow) {
    const message = phrase(
      `The workflow has ${fields.size} fields, and at most ${limits.fieldsPerWorkflow} are allowed. Keep related values in one json field`,
      `Der Workflow hat ${fields.size} Felder, erlaubt sind höchstens ${limits.fieldsPerWorkflow}. Fassen Sie zusammengehörige Werte in einem json-Feld zusammen`,
    );
    yield { path: [], message };
  }
  for (const fills of fields.values()) {
    const first = fills.find(({ type }) => type);
    for (const fill of fills) yield* checkFill(fill, first);
  }

  const hasExit = (side: Side, key: string) =>
    steps.some(({ exits, unread }) => unread.has(key) || exits.some((exit) => exit.side === side));
  const ofSideExits = [
    ...(hasExit('rejection', 'onReject') ? ['rejection'] : []),
    ...(hasExit('failure', 'onFailure') ? ['failure'] : []),
  ];
  for (const step of steps) {
    for (const { text, path } of step.templates.flatMap(({ value, path }) => templatesIn(value, path))) {
      const parsed = parseTemplate(text);
      if ('problem' in parsed) yield { path, message: parsed.problem };
    }
    for (const use of usesOf(step)) {
      const extras = [...use.extras, ...ofSideExits, ...(use.by === 'list' ? [] : ['run'])];
      const message = describeUnknown(use, extras, outline);
      if (message) yield { path: use.path, message };
      if (use.bound === undefined) continue;
      const wrong = describeWrongBound(
        use.bound,
        use.key === undefined ? declaredType(use.name, outline) : undefined,
      );
      if (wrong)
        yield {
          path: use.path,
          message: phrase(
            `cannot compare "${use.name}": ${en(wrong)}`,
            `„${use.name}“ lässt sich nicht vergleichen: ${de(wrong)}`,
          ),
        };
    }
  }
}

function* checkFill({ name, path, type, declaration = {} }: Fill, first: Fill | undefined): Iterable<Issue> {
  if (reservedNames.includes(name) || liquidOperators.includes(name)) {
    yield {
      path,
      message: phrase(
        `"${name}" is a reserved name in templates. Give the field another name`,
        `„${name}“ ist in Vorlagen ein reservierter Name. Geben Sie dem Feld einen anderen`,
      ),
    };
  }
  if (!type) return;
  if (first?.type && first.type !== type) {
    const message = phrase(
      `"${name}" is of type ${type} here, but of type ${first.type} at ${formatPath(first.path)}. Use one type, or two names`,
      `„${name}“ hat hier den Typ ${type}, bei ${formatPath(first.path)} aber den Typ ${first.type}. Verwenden Sie einen Typ oder zwei Namen`,
    );
    yield { path: [...path, 'type'], message };
  }
  yield* checkDeclaration(type, declaration, path);
}

function* checkDeclaration(type: Field['type'], declaration: JsonObject, path: Path): Iterable<Issue> {
  if (type === 'choice' && declaration.options === undefined) {
    yield {
      path: [...path, 'options'],
      message: phrase(
        'is required for a choice. List what can be chosen',
        'ist für eine Auswahl erforderlich. Führen Sie auf, was gewählt werden kann',
      ),
    };
  }
  if (type === 'list' && declaration.items === undefined) {
    const message = phrase(
      'is required for a list. Give the fields of each item, such as { amount: { type: number } }',
      'ist für eine Liste erforderlich. Geben Sie die Felder jedes Eintrags an, etwa { amount: { type: number } }',
    );
    yield { path: [...path, 'items'], message };
  }
  for (const [key, owner] of [
    ['options', 'choice'],
    ['mustBeTrue', 'boolean'],
    ['multiline', 'text'],
    ['items', 'list'],
  ] as const) {
    if (!declaration[key] || type === owner) continue;
    yield {
      path: [...path, key],
      message: phrase(
        `applies only to the type ${owner}. Remove it, or change the type`,
        `gilt nur für den Typ ${owner}. Entfernen Sie es oder ändern Sie den Typ`,
      ),
    };
  }
  for (const [name, item] of Object.entries(type === 'list' ? objectOf(declaration.items) : {})) {
    const itemType = ItemField.shape.type.safeParse(objectOf(item).type).data;
    if (itemType) yield* checkDeclaration(itemType, objectOf(item), [...path, 'items', name]);
  }
}

export function describeUnknown(
  { name, key, by, maybeLocal }: Pick<Use, 'name' | 'key' | 'by' | 'maybeLocal'>,
  extras: string[],
  outline: Outline,
): Phrase | undefined {
  if (maybeLocal || outline.fields.has(name)) return undefined;
  if (extras.includes(name)) {
    const keys = keysOf.get(name);
    if (!keys || key === undefined || keys.includes(key)) return undefined;
    const remedy = didYouMean(key, keys, phrase(`It has ${keys.join(', ')}`, `Es hat ${keys.join(', ')}`));
    return phrase(`"${name}" has no "${key}". ${en(remedy)}`, `„${name}“ hat kein „${key}“. ${de(remedy)}`);
  }
  if (outline.mayBeMeant(name) || (by === 'list' && !FieldName.safeParse(name).success)) return undefined;
  if (by === 'test' && name.startsWith('{{'))
    return phrase(
      'names a field and is no template. Leave out the braces',
      'nennt ein Feld und ist keine Vorlage. Lassen Sie die geschweiften Klammern weg',
    );
  const where = whereKnown.get(name);
  if (where) return phrase(`"${name}" is known ${en(where)}`, `„${name}“ ist ${de(where)}`);
  const remedy = didYouMean(
    name,
    [...outline.fields.keys(), ...extras],
    phrase(
      'Add it to the form, or fill it in an earlier step',
      'Nehmen Sie es ins Formular auf oder füllen Sie es in einem früheren Schritt',
    ),
  );
  return phrase(
    `"${name}" is an unknown field. ${en(remedy)}`,
    `„${name}“ ist kein bekanntes Feld. ${de(remedy)}`,
  );
}

/** Outside values reach a model only as fenced data, never as a part of its instruction. */
export function* warnOfTemplatedInstructions({ steps, fields }: Outline): Iterable<Issue> {
  for (const { text, path } of steps.flatMap(({ instructions }) => instructions)) {
    const name = namesUsedBy(text).find((used) => fields.has(used));
    if (!name) continue;
    const message = phrase(
      `is not a template, so the model sees the braces as written. List "${name}" in "reads" and refer to it by name`,
      `ist keine Vorlage, das Modell sieht die Klammern also, wie sie dastehen. Führen Sie „${name}“ in „reads“ auf und nennen Sie es beim Namen`,
    );
    yield { path, message };
  }
}
