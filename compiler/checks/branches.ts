import type { Issue } from '../../schemas/check.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { branchesAround, joinOf } from '../outline/branches.ts';
import type { BranchOutline, Exit, Outline, StepOutline } from '../outline/types.ts';
import { usesOf } from '../outline/uses.ts';

/** The problems of one `parallel` step. */
export function* checkBranches(parallel: StepOutline, outline: Outline): Iterable<Issue> {
  const depth = branchesAround(parallel).length + 1;
  if (depth === limits.parallelDepth + 1) {
    const message = phrase(
      `lies inside ${limits.parallelDepth} other parallel steps, and the limit of their depth is ${limits.parallelDepth}. List its branches in the step around it`,
      `liegt in ${limits.parallelDepth} anderen parallelen Schritten, und tiefer als ${limits.parallelDepth} dürfen sie nicht verschachtelt sein. Führen Sie seine Zweige im umgebenden Schritt auf`,
    );
    yield { path: parallel.path, message };
  }
  // The limits also bound the work below.
  if (depth > limits.parallelDepth || parallel.branches.length > limits.branchesPerStep) return;
  for (const branch of parallel.branches) {
    yield* checkEntry(branch, outline);
    for (const step of branch.steps.filter(({ within }) => within === branch))
      yield* checkStep(step, branch, outline);
  }
  yield* checkFills(parallel);
  yield* checkReads(parallel, outline);
}

const nameOf = ({ entry }: BranchOutline) => phrase(`"${entry.to}"`, `„${entry.to}“`);

function* checkEntry(branch: BranchOutline, { stepsById }: Outline): Iterable<Issue> {
  const { parallel, entry } = branch;
  const first = stepsById.get(entry.to);
  if (!first || first.within === branch) return;
  const { path } = entry;
  if (first === parallel) {
    yield {
      path,
      message: phrase(
        `${en(nameOf(branch))} is this step itself. Name the first step of a branch`,
        `${de(nameOf(branch))} ist dieser Schritt selbst. Nennen Sie den ersten Schritt eines Zweigs`,
      ),
    };
  } else if (first.within?.parallel === parallel && first.within.entry.to === entry.to) {
    yield {
      path,
      message: phrase(
        `${en(nameOf(branch))} is listed twice in this step. Remove one of them`,
        `${de(nameOf(branch))} steht in diesem Schritt zweimal. Entfernen Sie einen der Einträge`,
      ),
    };
  } else if (entry.to === joinOf(branch)) {
    const message = phrase(
      `${en(nameOf(branch))} is the step that comes after all branches, so it cannot be one of them. Remove it here`,
      `${de(nameOf(branch))} ist der Schritt nach allen Zweigen und kann daher keiner von ihnen sein. Entfernen Sie ihn hier`,
    );
    yield { path, message };
  } else if (first.within === parallel.within) {
    const message = phrase(
      `${en(nameOf(branch))} begins a branch, but the run also comes to it outside the branches. Give the branch a step of its own`,
      `${de(nameOf(branch))} beginnt einen Zweig, aber der Lauf kommt auch außerhalb der Zweige dorthin. Geben Sie dem Zweig einen eigenen Schritt`,
    );
    yield { path, message };
  } else yield { path, message: describeForeignStep(first, branch) };
}

function* checkStep(step: StepOutline, branch: BranchOutline, { stepsById }: Outline): Iterable<Issue> {
  if (step.kind === 'output') {
    const message = phrase(
      `an output step cannot be in a branch, and "${step.id ?? ''}" is in the branch ${en(nameOf(branch))}. Fill a field here, and give the output after "${branch.parallel.id ?? ''}"`,
      `ein Ergebnisschritt kann nicht in einem Zweig stehen, und „${step.id ?? ''}“ steht im Zweig ${de(nameOf(branch))}. Füllen Sie hier ein Feld und geben Sie es nach „${branch.parallel.id ?? ''}“ aus`,
    );
    yield { path: step.path, message };
  }
  for (const exit of step.exits.filter(({ role }) => !role)) {
    const target = stepsById.get(exit.to);
    if (target && target.within !== branch)
      yield { path: exit.path, message: describeWayOut(exit, target, branch) };
  }
}

function describeWayOut({ to, path }: Exit, target: StepOutline, branch: BranchOutline): Phrase {
  if (to !== joinOf(branch)) return describeForeignStep(target, branch);
  const remedy =
    path.length === 3 && ['next', 'otherwise'].includes(String(path.at(-1)))
      ? phrase(`Remove this "${String(path.at(-1))}"`, `Entfernen Sie dieses „${String(path.at(-1))}“`)
      : phrase('Lead to a step of this branch', 'Verweisen Sie auf einen Schritt dieses Zweigs');
  return phrase(
    `the branch ${en(nameOf(branch))} leads to "${to}", where the run goes on by itself once all branches have ended. ${en(remedy)}: a branch ends where a step has no "next"`,
    `der Zweig ${de(nameOf(branch))} führt zu „${to}“, wo der Lauf von selbst weitergeht, sobald alle Zweige beendet sind. ${de(remedy)}: Ein Zweig endet, wo ein Schritt kein „next“ hat`,
  );
}

function describeForeignStep(step: StepOutline, branch: BranchOutline): Phrase {
  const { id = '', within } = step;
  const parallel = branch.parallel.id ?? '';
  if (within && !branchesAround(branch.parallel).includes(within)) {
    return phrase(
      `the branches ${en(nameOf(within))} and ${en(nameOf(branch))} share the step "${id}". Give each a step of its own, or make it the "next" of "${parallel}"`,
      `die Zweige ${de(nameOf(within))} und ${de(nameOf(branch))} teilen sich den Schritt „${id}“. Geben Sie jedem einen eigenen Schritt oder machen Sie ihn zum „next“ von „${parallel}“`,
    );
  }
  return phrase(
    `the branch ${en(nameOf(branch))} leads out of itself: the run also comes to "${id}" outside the branches of "${parallel}". Give the branch a step of its own, or let it end`,
    `der Zweig ${de(nameOf(branch))} führt aus sich heraus: Der Lauf kommt auch außerhalb der Zweige von „${parallel}“ zu „${id}“. Geben Sie dem Zweig einen eigenen Schritt oder lassen Sie ihn enden`,
  );
}

function* checkFills({ branches }: StepOutline): Iterable<Issue> {
  const fillers = new Map<string, BranchOutline>();
  for (const branch of branches) {
    for (const { name, path } of branch.steps.flatMap(({ fills }) => fills)) {
      const first = fillers.get(name) ?? branch;
      fillers.set(name, first);
      if (first === branch) continue;
      const message = phrase(
        `the branches ${en(nameOf(first))} and ${en(nameOf(branch))} both fill the field "${name}", so one value would be lost. Give each a field of its own`,
        `die Zweige ${de(nameOf(first))} und ${de(nameOf(branch))} füllen beide das Feld „${name}“, sodass ein Wert verloren ginge. Geben Sie jedem ein eigenes Feld`,
      );
      yield { path, message };
    }
  }
}

/** A branch may read a field that a sibling fills anew. It then gets the value from before, so there has to be one. */
function* checkReads(parallel: StepOutline, outline: Outline): Iterable<Issue> {
  const earlier = namesFilledBefore(parallel, outline);
  for (const branch of parallel.branches) {
    for (const { name, path, maybeLocal, extras } of branch.steps.flatMap(usesOf)) {
      const isOwn = maybeLocal || extras.includes(name) || branch.names.has(name);
      if (isOwn || earlier.has(name) || !outline.fields.has(name)) continue;
      const sibling = parallel.branches.find(({ names }) => names.has(name));
      if (!sibling) continue;
      const message = phrase(
        `"${name}" is filled by the branch ${en(nameOf(sibling))}, and the branch ${en(nameOf(branch))} sees the fields only as they were before "${parallel.id ?? ''}". Move this step into that branch, or after all branches`,
        `„${name}“ wird vom Zweig ${de(nameOf(sibling))} gefüllt, und der Zweig ${de(nameOf(branch))} sieht die Felder nur so, wie sie vor „${parallel.id ?? ''}“ waren. Verschieben Sie diesen Schritt in jenen Zweig oder hinter alle Zweige`,
      );
      yield { path, message };
    }
  }
}

/** The fields of the trigger, and of all steps from which a run can come to this one. */
function namesFilledBefore(target: StepOutline, { steps, trigger }: Outline): Set<string> {
  const entries = new Map<string | undefined, StepOutline[]>();
  for (const { id } of steps) entries.set(id, []);
  for (const step of steps) for (const { to } of step.exits) entries.get(to)?.push(step);
  const before = new Set(entries.get(target.id));
  // A set visits what is added while it is iterated.
  for (const { id } of before) for (const step of entries.get(id) ?? []) before.add(step);
  return new Set([trigger, ...before].flatMap(({ fills }) => fills.map(({ name }) => name)));
}
