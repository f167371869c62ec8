import type { Issue } from '../../schemas/check.ts';
import { canonicalJson } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { asksOnlyOwner } from '../origins/answers.ts';
import { sourceIn, sourcesOfFills, type Source } from '../origins/sources.ts';
import type { Trace } from '../origins/trace.ts';
import {
  declaredFields,
  escalation,
  exit,
  fieldNames,
  setting,
  template,
  templatedFills,
  timeoutExit,
  type KeyReader,
} from '../outline/keys.ts';
import { objectOf } from '../outline/loose.ts';
import type { Fill, Outline, StepOutline } from '../outline/types.ts';
import { usesOf } from '../outline/uses.ts';
import { referencesIn } from '../templates/references.ts';
import type { StepKindOf } from './kind.ts';

const askedIn = ({ fills }: StepOutline): Fill[] => fills.filter(({ declaration }) => declaration);

/** The templates see the fields of the answer. One that needs a field which may be left blank can be without a value too. */
const fillsFromAnswer: KeyReader = (step, where) => {
  const asked = askedIn(step);
  const mayBeBlank = new Set(asked.filter(({ optional }) => optional).map(({ name }) => name));
  const proven = asked.map(({ name }) => name);
  templatedFills(['answer'], proven)(step, where);
  for (const fill of step.fills)
    fill.optional ||= referencesIn(fill.template).some(
      ({ name, optional }) => !optional && mayBeBlank.has(name),
    );
};

export const ask: StepKindOf<'ask'> = {
  keys: {
    next: exit,
    to: template(),
    title: template(),
    show: fieldNames,
    fields: declaredFields,
    fills: fillsFromAnswer,
    timeoutSeconds: setting,
    onTimeout: timeoutExit,
    exclude: template(),
    escalate: escalation(),
  },
  dependencies: () => [],
  originsOfFills,
  // A later condition may test the answer, and then this step is what allows a write.
  routingTerms: ({ raw }) => [canonicalJson({ ...raw, name: null, next: null })],
  chooses: false,
  hasResult: true,
  problems: checkQuestion,
  warnings: warnOfHiddenAnswer,
};

/**
 * What anyone but the owner answers is outside content. So is a file, whoever uploads it. If a stand-in answers for
 * the owner, engine/interlock/destinations.ts makes up for the trust that is given here.
 */
function originsOfFills(step: StepOutline, trace: Trace): Source[] {
  const isOwn = asksOnlyOwner(step.raw, trace.outline.fields.has('run'));
  const sources = new Map(trace.sourcesAt(step));
  for (const { name, type } of askedIn(step)) {
    if (type === 'file' || type === 'files')
      sources.set(name, phrase(`the upload "${name}"`, `die hochgeladene Datei „${name}“`));
    else if (isOwn) sources.delete(name);
    else sources.set(name, phrase(`the answer "${name}"`, `die Antwort „${name}“`));
  }
  return sourcesOfFills(step, (fill) =>
    fill.declaration ? sources.get(fill.name) : sourceIn(fill.template, sources),
  );
}

function* checkQuestion(step: StepOutline): Iterable<Issue> {
  const { raw, path, unread } = step;
  const asked = askedIn(step);
  if (asked.length === 0 && unread.size === 0) {
    const message = phrase(
      'needs at least one field. For a sign-off, give it one choice, such as "yes" and "no"',
      'braucht mindestens ein Feld. Geben Sie für eine bloße Zustimmung eine Auswahl an, etwa „ja“ und „nein“',
    );
    yield { path: [...path, 'fields'], message };
  }
  for (const name of Object.keys(objectOf(raw.fills))) {
    if (!Object.hasOwn(objectOf(raw.fields), name)) continue;
    yield {
      path: [...path, 'fills', name],
      message: phrase(
        `"${name}" is in "fields" too. Give one of them another name`,
        `„${name}“ steht auch in „fields“. Geben Sie einem der beiden einen anderen Namen`,
      ),
    };
  }
  if (raw.onTimeout !== undefined && raw.timeoutSeconds === undefined && unread.size === 0) {
    const message = phrase(
      'is never reached, since the question has no time limit. Add "timeoutSeconds", or remove it',
      'wird nie erreicht, da die Frage keine Frist hat. Ergänzen Sie „timeoutSeconds“ oder entfernen Sie es',
    );
    yield { path: [...path, 'onTimeout'], message };
  }
}

/** A question often has a field named `answer`, and its author may not expect that this hides `answer.by`. */
function* warnOfHiddenAnswer(step: StepOutline, { fields }: Outline): Iterable<Issue> {
  if (!fields.get('answer')?.some(({ type }) => type !== undefined && type !== 'json')) return;
  for (const { name, key, path } of usesOf(step)) {
    if (name !== 'answer' || key !== 'by') continue;
    const message = phrase(
      '"answer" is a field of this workflow, so "answer.by" does not say who has answered. Rename that field',
      '„answer“ ist ein Feld dieses Workflows, daher sagt „answer.by“ nicht, wer geantwortet hat. Benennen Sie das Feld um',
    );
    yield { path, message };
  }
}
