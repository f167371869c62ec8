import type { Issue } from '../../schemas/check.ts';
import type { JsonObject } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import { formatPath } from '../../schemas/problems.ts';
import { listOf, objectOf } from '../outline/loose.ts';
import type { Outline, StepOutline, UndoCall } from '../outline/types.ts';
import { hasOwnApproval } from '../outline/undo.ts';
import { usesOf } from '../outline/uses.ts';
import { namesUsedBy } from '../templates/references.ts';

export function* checkUndos(outline: Outline): Iterable<Issue> {
  for (const step of outline.steps) {
    for (const undo of step.undos) {
      yield* checkTools(undo);
      yield* checkOwnFills(undo, step, outline);
    }
  }
}

function* checkTools(undo: UndoCall): Iterable<Issue> {
  const { tool, write, path, raw } = undo;
  if (write.tool?.readOnly)
    yield {
      path,
      message: phrase(
        `${write.tool.name} only reads, so there is nothing to take back. Remove it`,
        `${write.tool.name} liest nur, es gibt also nichts zurückzunehmen. Entfernen Sie es`,
      ),
    };
  if (tool?.readOnly) {
    const message = phrase(
      `${tool.name} only reads, so it cannot take anything back. Name a tool that writes`,
      `${tool.name} liest nur und kann daher nichts zurücknehmen. Nennen Sie ein Werkzeug, das schreibt`,
    );
    yield { path: [...path, 'tool'], message };
  }
  if (hasOwnApproval(undo) && objectOf(raw.approval).onReject !== undefined) {
    const message = phrase(
      'does not apply to an undo: if it is rejected, the undo run ends. Remove it',
      'gilt nicht für eine Rücknahme: Wird sie abgelehnt, endet ihr Lauf. Entfernen Sie es',
    );
    yield { path: [...path, 'approval', 'onReject'], message };
  }
}

/** If such a field held the value from before the write, the undo might take back another write than its own. */
function* checkOwnFills(undo: UndoCall, step: StepOutline, { fields }: Outline): Iterable<Issue> {
  for (const { name, path } of usesOf(step)) {
    if (!undo.path.every((key, index) => path[index] === key)) continue;
    const own = step.fills.find((fill) => fill.name === name);
    const other = fields.get(name)?.find((fill) => fill !== own);
    if (!own || !other || !namesUsedBy(own.template ?? null).includes('result')) continue;
    const message = phrase(
      `"${name}" is filled by this step and at ${formatPath(other.path)}, so it may mean the value before or after the write. Use "result" for the one after it, or a field of another name for the one before`,
      `„${name}“ wird von diesem Schritt und bei ${formatPath(other.path)} gefüllt und kann daher den Wert vor oder nach dem Schreibzugriff meinen. Verwenden Sie „result“ für den Wert danach oder ein Feld mit anderem Namen für den davor`,
    );
    yield { path, message };
  }
}

export function* warnOfIdleUndoOn({ undoOn }: JsonObject, { steps }: Outline): Iterable<Issue> {
  if (listOf(undoOn).length === 0 || steps.some(({ undos, children }) => undos.length || children.length))
    return;
  const message = phrase(
    'takes nothing back, since no step has an "undo". It only keeps a failed run from being retried',
    'nimmt nichts zurück, da kein Schritt ein „undo“ hat. Es verhindert nur, dass ein fehlgeschlagener Lauf wiederholt wird',
  );
  yield { path: ['undoOn'], message };
}
