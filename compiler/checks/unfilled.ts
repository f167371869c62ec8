import type { Issue } from '../../schemas/check.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { fieldGivenBy } from '../outline/side-exits.ts';
import type { Exit, Outline, StepOutline } from '../outline/types.ts';
import { usesOf } from '../outline/uses.ts';
import { yieldingNames } from '../yielding-names.ts';

/** A chain of defaults is followed this far; the search doubles with each name. */
const longestChain = 4;

/** Warns where a step needs a field that some path leaves without a value. */
export function* warnOfUnfilled(outline: Outline): Iterable<Issue> {
  const searches = new Map<string, Set<StepOutline>>();
  for (const step of outline.steps) {
    for (const { name, path, by, optional, maybeLocal, fallbackFor, extras } of usesOf(step)) {
      const isField = outline.fields.has(name) || name === 'rejection' || name === 'failure';
      const isHidden = extras.includes(name) && !yieldingNames.includes(name);
      if (optional || maybeLocal || !isField || isHidden || outline.mayBeMeant(name)) continue;

      const names = [name, ...fallbackFor];
      const lacking = searches.get(names.join()) ?? stepsReachedWithout(names, outline);
      searches.set(names.join(), lacking);
      if (!lacking.has(step)) continue;
      const remedy =
        by === 'test'
          ? phrase('Put an "empty" rule before this one', 'Setzen Sie eine „empty“-Regel vor diese')
          : phrase('Give it a default', 'Geben Sie mit „default“ einen Ersatzwert an');
      const message = phrase(
        `"${name}" can be without a value here, which fails the step. ${en(remedy)}, or fill it on every path`,
        `„${name}“ kann hier ohne Wert sein, und dann schlägt der Schritt fehl. ${de(remedy)} oder füllen Sie es auf jedem Weg`,
      );
      yield { path, message };
    }
  }
}

/** A step at which a search begins, and the fields that have a value there. */
export interface Start {
  step: StepOutline | undefined;
  filled: string[];
}

function startOfRun({ steps: [step], trigger }: Outline): Start {
  return { step, filled: trigger.fills.filter(({ optional }) => !optional).map(({ name }) => name) };
}

/** The steps that some path reaches with none of `names` filled. */
export function stepsReachedWithout(
  allNames: string[],
  outline: Outline,
  starts = [startOfRun(outline)],
): Set<StepOutline> {
  const { stepsById } = outline;
  const names = [...new Set(allNames)].slice(0, longestChain);
  const reached = new Set<StepOutline>();
  const seen = new Set<string>();
  const queue: [StepOutline, string[]][] = [];
  const visit = (step: StepOutline | undefined, unfilled: string[]) => {
    const state = `${step?.id ?? ''} ${unfilled.join()}`;
    if (!step || seen.has(state)) return;
    seen.add(state);
    queue.push([step, unfilled]);
    if (unfilled.length === names.length) reached.add(step);
  };

  for (const { step, filled } of starts)
    visit(
      step,
      names.filter((name) => !filled.includes(name)),
    );
  for (const [step, unfilled] of queue) {
    for (const exit of step.exits) {
      const given = fieldGivenBy(exit, outline);
      visit(
        stepsById.get(exit.to),
        names.filter((name) => name !== given && lacksAfter(step, exit, name, unfilled.includes(name))),
      );
    }
  }
  return reached;
}

function lacksAfter({ fills, raw }: StepOutline, exit: Exit, name: string, lackedBefore: boolean): boolean {
  if (exit.carries?.(name) === false) return false;
  if (exit.side) return lackedBefore;
  const fill = fills.find((candidate) => candidate.name === name);
  // With `each`, `continue` is how a workflow gets the results of all items, the failed ones included.
  if (fill) return fill.optional || (raw.onFailure === 'continue' && raw.each === undefined);
  return lackedBefore && !exit.proves.includes(name);
}
