import { didYouMean, type Issue } from '../../schemas/check.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { propertyNames } from '../json-schema/navigate.ts';
import { listOf, objectOf } from '../outline/loose.ts';
import { unfoldTest } from '../outline/proofs.ts';
import type { Call, Outline } from '../outline/types.ts';
import { hasOwnApproval } from '../outline/undo.ts';
import { splitPath } from '../scope.ts';
import { referencesIn, templatesIn } from '../templates/references.ts';
import { checkDeciders } from './deciders.ts';

function testsOf({ raw, path }: Call) {
  const when = {
    value: objectOf(raw.approval).when ?? null,
    path: [...path, 'approval', 'when'],
    extras: [],
    proven: [],
  };
  return unfoldTest(when).flatMap(({ value, path: where }) => {
    const { field } = objectOf(value);
    return typeof field === 'string' ? [{ field, path: where }] : [];
  });
}

export function* checkApprovals({ steps }: Outline): Iterable<Issue> {
  const policies = steps.flatMap(({ calls, undos }) => [
    ...calls.map((call) => ({ call, tested: call })),
    // The rules of an undo test the input of its write.
    ...undos.filter(hasOwnApproval).map((call) => ({ call, tested: call.write })),
  ]);
  for (const { call, tested } of policies) {
    yield* checkInputNames(call, tested);
    yield* checkEditable(call);
    yield* checkDeciders(objectOf(call.raw.approval), [...call.path, 'approval'], 'approvers');
  }
  for (const { kind, raw, path } of steps) if (kind === 'ask') yield* checkDeciders(raw, path, 'to');
}

/** The inputs that the step gives, and those that its tool takes besides, which a model or an approver can add. */
function inputsOf({ tool, values }: Call): string[] {
  return [...Object.keys(values), ...(tool ? propertyNames(tool.input, tool.input) : [])];
}

/** Without a schema a model may send any key. */
function takesAnyKey({ tool, valuesKey }: Call): boolean {
  return valuesKey === 'fixed' && (!tool || propertyNames(tool.input, tool.input).length === 0);
}

function unknownInput(key: string, known: string[]): Phrase {
  const remedy = didYouMean(key, known, phrase('Name one of its values', 'Nennen Sie einen ihrer Werte'));
  return phrase(
    `"${key}" is not in this call's input. ${en(remedy)}`,
    `„${key}“ gehört nicht zur Eingabe dieses Aufrufs. ${de(remedy)}`,
  );
}

/** A `when` over a misspelt input lets every write through unasked, and a `count` over one asks too few people. */
function* checkInputNames(call: Call, tested: Call): Iterable<Issue> {
  if (takesAnyKey(tested)) return;
  const possible = inputsOf(tested);
  const proposed = tested.valuesKey === 'fixed' ? possible : Object.keys(tested.values);
  for (const { field, path } of testsOf(call)) {
    const [name, key] = splitPath(field);
    if (name === 'input' && key !== undefined && !proposed.includes(key))
      yield { path: [...path, 'field'], message: unknownInput(key, proposed) };
  }
  const { title = null, count = null, exclude = null } = objectOf(call.raw.approval);
  for (const { text, path } of templatesIn({ title, count, exclude }, [...call.path, 'approval'])) {
    for (const { name, key } of referencesIn(text))
      if (name === 'input' && key !== undefined && !possible.includes(key))
        yield { path, message: unknownInput(key, possible) };
  }
}

function* checkEditable(call: Call): Iterable<Issue> {
  const possible = inputsOf(call);
  for (const [index, name] of listOf(objectOf(call.raw.approval).editable).entries()) {
    if (typeof name !== 'string') continue;
    const [key = ''] = possible.includes(name) ? [name] : name.split('.');
    const path = [...call.path, 'approval', 'editable', index];
    if (call.valuesKey === 'fixed' && Object.hasOwn(call.values, key))
      yield {
        path,
        message: phrase(
          `"${key}" is fixed, and so cannot be editable. Remove it from one of the two`,
          `„${key}“ ist fest und kann daher nicht änderbar sein. Entfernen Sie es an einer der beiden Stellen`,
        ),
      };
    else if (!possible.includes(key) && !takesAnyKey(call))
      yield { path, message: unknownInput(key, possible) };
  }
}
