import type { Callee } from '../../schemas/definitions/plan.ts';
import type { Caution } from '../../schemas/definitions/proposals.ts';
import { Access } from '../../schemas/definitions/workflow.ts';
import { canonicalJson, type Json, type JsonObject } from '../../schemas/json.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import { outlineOf } from '../origins/trace.ts';
import { listOf, objectOf, textOf } from '../outline/loose.ts';
import type { Call, Outline, StepOutline, Surroundings } from '../outline/types.ts';
import { outlineWorkflow } from '../outline/workflow.ts';
import { asks, openWaysIn } from './ways.ts';

type Kind = Caution['kind'];
type Use = { step: StepOutline; call: Call; tool: string };

const messages: Record<Kind, (subject: string) => Phrase> = {
  unapproved: (tool) => phrase(`${tool} writes without approval.`, `${tool} schreibt ohne Freigabe.`),
  removed: (tool) =>
    phrase(`${tool} no longer waits for approval.`, `${tool} wartet nicht mehr auf eine Freigabe.`),
  conditional: (tool) =>
    phrase(
      `${tool} waits for approval only under a condition, which is new or changed.`,
      `${tool} wartet nur unter einer neuen oder geänderten Bedingung auf eine Freigabe.`,
    ),
  approvers: (tool) =>
    phrase(`Other people can approve ${tool}.`, `Andere Personen können ${tool} freigeben.`),
  fewer: (tool) =>
    phrase(
      `Fewer people may have to approve ${tool}.`,
      `Für ${tool} genügt womöglich die Freigabe von weniger Personen.`,
    ),
  editable: (tool) =>
    phrase(
      `Whoever approves ${tool} may change more of its values.`,
      `Wer ${tool} freigibt, darf mehr Werte ändern.`,
    ),
  rejection: (tool) =>
    phrase(
      `The run goes on in a new way when ${tool} is rejected or expires.`,
      `Der Lauf geht anders weiter, wenn ${tool} abgelehnt wird oder abläuft.`,
    ),
  shown: (tool) => phrase(`Whoever approves ${tool} is shown less.`, `Wer ${tool} freigibt, sieht weniger.`),
  external: (tool) =>
    phrase(
      `Outside content may choose where ${tool} writes.`,
      `Inhalte von außen dürfen bestimmen, wohin ${tool} schreibt.`,
    ),
  unfixed: (tool) =>
    phrase(`A value of ${tool} is no longer fixed.`, `Ein Wert von ${tool} ist nicht mehr fest.`),
  dropped: (tool) =>
    phrase(
      `The call of ${tool} is gone, and its approval with it.`,
      `Der Aufruf von ${tool} entfällt, und mit ihm seine Freigabe.`,
    ),
  way: (subject) =>
    phrase(
      `${subject} can write without approval, and what leads to it has changed.`,
      `${subject} kann ohne Freigabe schreiben, und der Weg dorthin hat sich geändert.`,
    ),
  callee: (key) =>
    phrase(
      `The workflow ${key} can write without approval.`,
      `Der Workflow ${key} kann ohne Freigabe schreiben.`,
    ),
  shared: () => phrase('The workflow is open to more people.', 'Der Workflow steht mehr Personen offen.'),
};

const differs = (a: Json | undefined, b: Json | undefined) => canonicalJson(a) !== canonicalJson(b);
const lacksSome = (now: Json[], before: Json[]) => before.some((item) => !now.includes(item));
const writesUnasked = (call: Call) => !call.tool?.readOnly && asks(call) !== 'always';

function usesIn({ steps }: Outline): Use[] {
  return steps.flatMap((step) =>
    [...step.calls, ...step.undos].map((call) => ({ step, call, tool: textOf(call.raw.tool) ?? '' })),
  );
}

function mayBeFewer(count: Json, before: Json): boolean {
  if (typeof count === 'number' && typeof before === 'number') return count < before;
  return before !== 1 && differs(count, before);
}

function* ofCall(now: Call, before: Call | undefined): Iterable<Kind> {
  const [policy, was] = [objectOf(now.raw.approval), objectOf(before?.raw.approval)];
  const didAsk = before !== undefined && asks(before) !== 'never';
  if (now.raw.allowExternal === true && before?.raw.allowExternal !== true) yield 'external';
  if (before?.valuesKey === 'fixed' && lacksSome(Object.keys(now.values), Object.keys(before.values)))
    yield 'unfixed';
  if (asks(now) === 'never') {
    if (didAsk) yield 'removed';
    else if (!before && writesUnasked(now)) yield 'unapproved';
    return;
  }
  if (asks(now) === 'sometimes' && (didAsk ? differs(policy.when, was.when) : !before)) yield 'conditional';
  if (!didAsk) return;
  const escalatesAnew = policy.escalate !== undefined && differs(policy.escalate, was.escalate);
  const excludesLess = lacksSome([policy.exclude ?? []].flat(), [was.exclude ?? []].flat());
  if (differs(policy.approvers, was.approvers) || escalatesAnew || excludesLess) yield 'approvers';
  if (mayBeFewer(policy.count ?? 1, was.count ?? 1)) yield 'fewer';
  // To list an input also allows edits of it that would have taken the run down another path.
  const isUnlocked = policy.editable
    ? lacksSome(listOf(was.editable), listOf(policy.editable))
    : !!was.editable;
  if (isUnlocked) yield 'editable';
  if (lacksSome(listOf(policy.show), listOf(was.show))) yield 'shown';
  const goesOnAnew =
    differs(policy.onReject, was.onReject) || differs(policy.timeoutSeconds, was.timeoutSeconds);
  if (policy.onReject !== undefined && goesOnAnew) yield 'rejection';
}

function holdsUnaskedWrite(callee: Callee, seen = new Set<string>()): boolean {
  if (seen.has(callee.pin.plan)) return false;
  seen.add(callee.pin.plan);
  return (
    usesIn(outlineOf(callee)).some(({ call }) => writesUnasked(call)) ||
    [...callee.callees.values()].some((below) => holdsUnaskedWrite(below, seen))
  );
}

/** Pairs by step and tool, and then what is left by tool alone, since a step may have been renamed. */
function pair(now: Use[], before: Use[]) {
  const left = new Set(before);
  const take = (fits: (old: Use) => boolean) => {
    const found = [...left].find(fits);
    if (found) left.delete(found);
    return found;
  };
  const pairs = now
    .map((use) => [use, take(({ step, tool }) => tool === use.tool && step.id === use.step.id)] as const)
    .map(([use, old]) => [use, old ?? take(({ tool }) => tool === use.tool)] as const);
  return { pairs, left: [...left] };
}

function takesStrangers({ trigger }: JsonObject): boolean {
  const { type, signature } = objectOf(trigger);
  return type === 'public_form' || (type === 'webhook' && signature === undefined);
}

function isMoreOpen(now: JsonObject, before: JsonObject): boolean {
  const rankOf = ({ access }: JsonObject) =>
    Math.max(
      0,
      Access.options.findIndex((each) => each === access),
    );
  if (takesStrangers(now) && !takesStrangers(before)) return true;
  return rankOf(now) > rankOf(before) || lacksSome(listOf(before.sharedWith), listOf(now.sharedWith));
}

/** Where a changed definition asks people less than it did. In doubt it says so. Either may be unfinished. */
export function findCautions(before: JsonObject, after: JsonObject, surroundings: Surroundings): Caution[] {
  const [old, now] = [outlineWorkflow(before, [], surroundings), outlineWorkflow(after, [], surroundings)];
  const cautions: Caution[] = [];
  const note = (kind: Kind, step: StepOutline | undefined, subject: string) =>
    cautions.push({ kind, step: step?.id ?? null, subject, message: messages[kind](subject) });
  const hadApproval = old.steps.some(
    ({ kind, calls, children }) =>
      kind === 'ask' || children.length > 0 || calls.some((call) => asks(call) !== 'never'),
  );
  const [wayNow, wayBefore] = [openWaysIn(now), openWaysIn(old)];
  function hasNewWay(step: StepOutline, was: StepOutline): boolean {
    const way = hadApproval ? wayNow(step) : undefined;
    if (!way) return false;
    const known = wayBefore(was);
    return known?.size !== way.size || [...way].some((term) => !known.has(term));
  }

  const { pairs, left } = pair(usesIn(now), usesIn(old));
  for (const [{ step, call, tool }, was] of pairs) {
    for (const kind of ofCall(call, was?.call)) note(kind, step, tool);
    if (!was || !writesUnasked(was.call) || !writesUnasked(call)) continue;
    // What leads to an undo is the end of the run, and not a path to its step.
    if ('write' in call ? lacksSome(listOf(before.undoOn), listOf(after.undoOn)) : hasNewWay(step, was.step))
      note('way', step, tool);
  }
  for (const { step, call, tool } of left) if (asks(call) !== 'never') note('dropped', step, tool);
  for (const step of now.steps) {
    for (const { key = '', callee } of step.children) {
      if (!callee || !holdsUnaskedWrite(callee)) continue;
      const callers = old.steps.filter(({ children }) => children.some((use) => use.key === key));
      const was = callers.find(({ id }) => id === step.id) ?? callers[0];
      if (!was) note('callee', step, key);
      else if (hasNewWay(step, was)) note('way', step, key);
    }
  }
  if (isMoreOpen(after, before)) note('shared', undefined, now.key ?? '');
  return cautions;
}
