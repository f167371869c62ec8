import type { Json } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { follow } from '../scope.ts';
import { templatesIn } from '../templates/references.ts';
import { isCopy } from './backward.ts';
import type { Cell, Making } from './cells.ts';
import {
  addChange,
  changesAt,
  differences,
  isKnown,
  readsOf,
  scopeAfter,
  startsWith,
  tryToRender,
  valueBefore,
  type Change,
  type Keys,
} from './changes.ts';
import { crossesThreshold } from './verdicts.ts';

// Carries each change forward, from the value that would have been different to everything that was made of it.

/** Works out again the value of a field that a later step has replaced. It must come before any change is noted. */
export function restoreState(cell: Cell): void {
  const { madeOf } = cell;
  if (cell.state || madeOf?.template === undefined || [...madeOf.cells.values()].some(({ state }) => !state))
    return;
  const rendered = tryToRender(madeOf.template, scopeAfter(madeOf));
  if (rendered)
    cell.state =
      rendered.value === undefined ? { noValue: phrase('', '') } : { value: rendered.value, origins: [] };
}

export function traceForward(cell: Cell): void {
  const { madeOf } = cell;
  if (!madeOf) return;
  const changesRead = [...madeOf.cells.values()].flatMap(({ changes }) => changes);
  if (madeOf.template === undefined) {
    openComputed(cell, madeOf);
    openVerdicts(cell, madeOf);
    followGiven(cell, madeOf, changesRead);
  } else if (changesRead.length > 0) {
    for (const { text, path } of templatesIn(madeOf.template))
      followTemplate(cell, madeOf, text, path.map(String));
  }
}

/** If a model, a service or a person would have been shown something else, their answer is unknown (`open`). */
function followGiven(cell: Cell, { fields = [] }: Making, shown: Change[]): void {
  // That a source "would have been another" was only guessed from this very cell, and says nothing new about it.
  const causes = cell.changes.length > 0 ? shown.filter(({ certainty }) => certainty !== 'other') : shown;
  for (const { cause, guessedFrom, from } of causes) {
    // A text that they only passed on, such as a name, may have swayed a verdict. It has not changed a number.
    const isPassedOn = guessedFrom === cell && typeof from === 'string' && fields.length > 0;
    const paths = isPassedOn ? fields.filter(({ isNumber }) => !isNumber).map(({ name }) => [name]) : [[]];
    for (const path of paths) addChange(cell, { cause, path, certainty: 'open' });
  }
}

/** A verdict (see verdicts.ts) becomes unknown if a number from the same step crosses the verdict's threshold. */
function openVerdicts(cell: Cell, { fields = [] }: Making): void {
  const numbers = new Set(fields.filter(({ isNumber }) => isNumber).map(({ name }) => name));
  const changed = cell.changes.filter(
    ({ path: [name = ''], from }) => numbers.has(name) || typeof from === 'number',
  );
  for (const field of fields.filter(({ isNumber }) => !isNumber)) {
    const crossing = changed.find(
      (change) => change.path[0] !== field.name && crossesThreshold(field, change),
    );
    if (crossing) addChange(cell, { cause: crossing.cause, path: [field.name], certainty: 'open' });
  }
}

/** If one result of a piece of code would have been another, its other results are unknown, unless they were edited too. */
function openComputed(cell: Cell, { fields = [] }: Making): void {
  const [change] = cell.changes;
  for (const { name, isComputed } of fields) {
    if (change && isComputed && !cell.changes.some(({ path }) => path[0] === name))
      addChange(cell, { cause: change.cause, path: [name], certainty: 'open' });
  }
}

function followTemplate(cell: Cell, making: Making, template: string, path: Keys): void {
  const reads = readsOf(template, making);
  const [first] = reads.flatMap(changesAt);
  // This part is where the edit came from, and is what the approver made of it.
  if (!first || cell.changes.some((own) => own.certainty === 'known' && startsWith(path, own.path))) return;
  const [read] = reads;
  if (read && isCopy(template, read)) {
    for (const change of changesAt(read)) addChange(cell, copied(change, read.path, path));
    return;
  }
  const rendered = reads.every(isKnown) ? tryToRender(template, scopeAfter(making)) : undefined;
  if (!rendered) {
    addChange(cell, { cause: first.cause, path, certainty: 'open' });
    return;
  }
  for (const part of differences(follow(valueBefore(cell), path), rendered.value, path))
    addChange(cell, { ...part, cause: first.cause, certainty: 'known' });
}

/** A change in a source, as it shows in a copy of the part at `read`. */
function copied(change: Change, read: Keys, target: Keys): Change {
  const inside = (value: Json | undefined) => follow(value, read.slice(change.path.length));
  return {
    ...change,
    path: [...target, ...change.path.slice(read.length)],
    from: inside(change.from),
    to: inside(change.to),
  };
}
