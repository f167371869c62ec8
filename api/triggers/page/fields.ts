import type { FieldProblem, Submission } from '../../../domain/triggers/forms.ts';
import { holdsFiles, type FormField } from '../../../schemas/definitions/fields.ts';
import { itemInputName } from '../../../schemas/definitions/item-inputs.ts';
import { isJsonObject, own, type Json } from '../../../schemas/json.ts';
import { limits } from '../../../schemas/limits.ts';
import { de, en, inLanguage, mapPhrase, phrase, type Phrase } from '../../../schemas/phrase.ts';
import type { Texts } from './texts.ts';

export interface SentPage extends Submission {
  /** The list for which the visitor has asked for more items. The form is then shown again, and not submitted. */
  moreItems?: string;
}

/** The page has no script, so it holds this many blank items, which the visitor unfolds one by one. */
const spareItems = 10;
/** A choice with more options would repeat them in each item, so its items share one list of suggestions. */
const optionsPerItem = 20;

const idOf = (inputName: string) => `field-${inputName}`;

function labelOf(name: string, field: FormField | undefined): string {
  if (!field) return name;
  return field.label ?? name.replace(/[_-]+/g, ' ').replace(/^./u, (first) => first.toUpperCase());
}

/** In English, a problem that does not begin with the value that it quotes has no subject. */
function asSentence(problem: Phrase): Phrase {
  const whole = en(problem).startsWith('"') ? problem : phrase(`This ${en(problem)}`, de(problem));
  return mapPhrase(whole, (text) => `${text}.`);
}

function describe(problem: FieldProblem, field: FormField | undefined, texts: Texts): string {
  if (!field) return texts.unknown;
  if (field.mustBeTrue) return texts.consent;
  if (problem.kind !== 'missing') return inLanguage(asSentence(problem.message), texts.language);
  if (holdsFiles(field)) return texts.missingFile;
  return field.type === 'choice' ? texts.missingChoice : texts.missing;
}

function viewOfProblem(problem: FieldProblem, declared: Record<string, FormField>, texts: Texts) {
  const [name = '', index, key] = problem.path.map(String);
  const field = own(declared, name);
  const label = labelOf(name, field);
  if (key === undefined) return { id: field && idOf(name), label, text: describe(problem, field, texts) };
  const inner = own(field?.items ?? {}, key);
  return {
    id: inner && idOf(itemInputName(name, Number(index), key)),
    label: `${label}, ${texts.item} ${Number(index) + 1}, ${labelOf(key, inner)}`,
    text: describe(problem, inner, texts),
  };
}

/** What the markup needs to show the fields, with what was typed into them and its problems. */
export function viewOfFields(
  declared: Record<string, FormField>,
  texts: Texts,
  sent: SentPage | undefined,
  found: FieldProblem[],
) {
  const problems = found.map((problem) => viewOfProblem(problem, declared, texts));
  const problemsById = new Map(problems.map(({ id, text }) => [id, text]));
  const withUploads = new Set(sent?.uploads.map(({ field }) => field));

  function inputOf(name: string, label: string, field: FormField, typed: Json | undefined) {
    const limit = { file: texts.oneFile, files: texts.severalFiles }[field.type as string];
    const problem = problemsById.get(idOf(name));
    return {
      ...field,
      id: idOf(name),
      name,
      label,
      isOptional: !field.required,
      // A box without a tick is an answer too.
      required: field.type === 'boolean' ? field.mustBeTrue : field.required,
      hint: [field.description, limit].filter(Boolean).join('\n') || undefined,
      problem,
      reminder: withUploads.has(name) && !problem ? texts.attachAgain : undefined,
      value: typeof typed === 'string' ? typed : '',
    };
  }

  function listOf(name: string, { items = {}, required }: FormField, typed: Json | undefined) {
    const filled = Array.isArray(typed) ? typed.filter(isJsonObject) : [];
    const count = Math.min(filled.length + spareItems, limits.itemsPerFormPage);
    const wantsMore = sent?.moreItems === name;
    const shown = Math.max(filled.length + Number(wantsMore), Number(required));
    const shared = Object.entries(items).flatMap(([key, { options = [] }]) =>
      options.length > optionsPerItem ? { key, id: `options-${name}.${key}`, options } : [],
    );
    const rows = Array.from({ length: count }, (_, index) => ({
      isSpare: index >= shown,
      inputs: Object.entries(items).map(([key, field], position) => ({
        ...inputOf(
          itemInputName(name, index, key),
          labelOf(key, field),
          field,
          own(filled[index] ?? {}, key),
        ),
        // An item may be left blank as a whole, which a browser's own check would not allow.
        required: false,
        hasFocus: wantsMore && index === filled.length && position === 0,
        suggestions: shared.find((each) => each.key === key)?.id,
      })),
    }));
    return { rows, shared, isFull: count === limits.itemsPerFormPage };
  }

  const fields = Object.entries(declared).map(([name, field]) => {
    const typed = own(sent?.values ?? {}, name);
    const input = inputOf(name, labelOf(name, field), field, typed);
    return field.type === 'list' ? { ...input, ...listOf(name, field, typed) } : input;
  });
  return { problems, fields };
}
