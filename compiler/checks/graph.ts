import { closest, didYouMean, type Issue } from '../../schemas/check.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import { formatPath } from '../../schemas/problems.ts';
import type { Outline, StepOutline } from '../outline/types.ts';
import { kindOf } from '../steps/table.ts';

export function* checkGraph(outline: Outline): Iterable<Issue> {
  yield* checkIds(outline);
  yield* checkReachability(outline);
  yield* checkLoops(outline);
}

function* checkIds({ steps, stepsById }: Outline): Iterable<Issue> {
  const nameless = steps.filter(({ id }) => id === undefined);
  for (const step of steps) {
    const first = stepsById.get(step.id ?? '');
    if (first && first !== step) {
      const message = phrase(
        `"${step.id ?? ''}" is a duplicate: ${formatPath(first.path)} has this id too. Rename one`,
        `„${step.id ?? ''}“ kommt doppelt vor: Auch ${formatPath(first.path)} hat diese ID. Benennen Sie einen der Schritte um`,
      );
      yield { path: [...step.path, 'id'], message };
    }
    for (const { to, path } of step.exits) {
      if (stepsById.has(to) || nameless.some(({ unread }) => unread.has(to))) continue;
      const remedy = didYouMean(
        to,
        stepsById.keys(),
        phrase('Add it, or name another step', 'Fügen Sie ihn hinzu oder nennen Sie einen anderen Schritt'),
      );
      yield {
        path,
        message: phrase(
          `"${to}" is an unknown step. ${en(remedy)}`,
          `„${to}“ ist kein bekannter Schritt. ${de(remedy)}`,
        ),
      };
    }
  }
}

function* checkReachability({ steps, stepsById }: Outline): Iterable<Issue> {
  // A step without an id of its own, and a misspelt exit, are reported elsewhere. They count as reached here.
  const reached = new Set(
    steps.filter((step, index) => index === 0 || stepsById.get(step.id ?? '') !== step),
  );
  for (const { exits, unread } of reached) {
    const targets = exits.map(({ to }) => (stepsById.has(to) ? to : closest(to, stepsById.keys())));
    for (const id of [...targets, ...unread]) {
      const target = stepsById.get(id ?? '');
      if (target) reached.add(target);
    }
  }
  for (const { path, id = '' } of steps.filter((step) => !reached.has(step))) {
    yield {
      path,
      message: phrase(
        `step "${id}" is unreachable: no path from the first step leads to it. Name it in a "next", or remove it`,
        `Schritt „${id}“ ist nicht erreichbar: Vom ersten Schritt führt kein Weg zu ihm. Wählen Sie ihn bei einem anderen Schritt als nächsten („next“), oder entfernen Sie ihn`,
      ),
    };
  }
}

/**
 * Unless it chooses its way, a step has one exit besides its side exits. Following those exits finds every endless loop.
 * A step with `onTimeout` counts as choosing, since a loop through it ends once nothing more comes.
 */
function* checkLoops({ steps, stepsById }: Outline): Iterable<Issue> {
  const onward = ({ raw, exits }: StepOutline) =>
    kindOf(raw).chooses || exits.some(({ side }) => side === 'timeout')
      ? undefined
      : exits.find(({ side, role }) => !side && !role);
  const seen = new Set<StepOutline>();
  for (const start of steps) {
    const trail: StepOutline[] = [];
    let step: StepOutline | undefined = start;
    while (step && !seen.has(step)) {
      seen.add(step);
      trail.push(step);
      step = stepsById.get(onward(step)?.to ?? '');
    }
    const last = trail.at(-1);
    if (!step || !last || !trail.includes(step)) continue;
    const ids = [...trail.slice(trail.indexOf(step)), step].map(({ id }) => id);
    const shown = ids.length > 8 ? [...ids.slice(0, 4), '…', ...ids.slice(-2)] : ids;
    const message = phrase(
      `the loop ${shown.join(' → ')} passes no condition, so it never ends. Lead back through a condition`,
      `die Schleife ${shown.join(' → ')} führt durch keine Bedingung und endet daher nie. Fügen Sie eine Bedingung in die Schleife ein`,
    );
    yield { path: [...last.path, 'next'], message };
  }
}
