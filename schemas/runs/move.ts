import { z } from 'zod';
import { limits } from '../limits.ts';
import { de, en, joinPhrases, phrase, Phrase } from '../phrase.ts';

export const MoveRequest = z.strictObject({
  version: z.int().min(1).describe("The version that the run's owner has installed."),
  dryRun: z.boolean().optional().describe('Change nothing, and refuse what the move would refuse.'),
});
export type MoveRequest = z.infer<typeof MoveRequest>;

const reason = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({
    type: z.literal(type),
    ...shape,
    workflow: z.string().optional().describe('Present if it is about a run that this one has called.'),
  });

const step = z.string();

/** Why a run cannot move to another version. */
export const MoveReason = z
  .discriminatedUnion('type', [
    reason('not_installed', { version: z.int(), installed: z.int().nullable() }),
    reason('same_version', { version: z.int() }),
    reason('unpublished', {}),
    reason('child', {}),
    reason('ended', {}),
    reason('at_work', {}),
    reason('undo', {}),
    reason('write_in_doubt', { tool: z.string() }),
    reason('too_many_runs', {}),
    reason('too_many_moves', {}),
    reason('step_missing', { step: step.nullable() }),
    reason('step_under_way', { step }),
    reason('step_would_fail', { step, message: Phrase }),
    reason('field_missing', { step, field: z.string() }),
    reason('field_unfit', { step, field: z.string() }),
    reason('write_again', { step, tool: z.string(), written: step }),
    reason('restored', {}),
    reason('check_skipped', { step, write: step }),
    reason('fewer_approvers', { step, before: z.int(), after: z.int() }),
    reason('outside_content', { step }),
  ])
  .meta({ id: 'MoveReason' });
export type MoveReason = z.infer<typeof MoveReason>;

export const MovePreview = z
  .object({
    run: z.string(),
    number: z.int(),
    title: z.string().optional(),
    owner: z.string(),
    from: z.int().nullable(),
    to: z.int().describe('The version that its owner has installed, or else the newest.'),
    reasons: z
      .array(MoveReason)
      .describe('Empty if it can move. With `not_installed` come those that installing would not remove.'),
  })
  .meta({ id: 'MovePreview' });
export type MovePreview = z.infer<typeof MovePreview>;

/** A move that a run has made. */
export const MoveView = z.object({
  from: z.int(),
  to: z.int(),
  step: step.nullable().describe('Where it stood.'),
  by: z.string(),
  at: z.iso.datetime(),
});
export type MoveView = z.infer<typeof MoveView>;

/** Puts each move before the first visit that has ended after it, or has not ended. */
export function withMoves<Visit>(
  visits: Visit[],
  endOf: (visit: Visit) => string | undefined,
  moves: MoveView[] = [],
): ({ visit: Visit } | { move: MoveView })[] {
  const placeOf = ({ at }: MoveView) => visits.findIndex((visit) => (endOf(visit) ?? '9') > at);
  const places = moves.map(placeOf);
  const movesAt = (place: number) =>
    moves.filter((_, index) => places[index] === place).map((move) => ({ move }));
  return [...visits.flatMap((visit, index) => [...movesAt(index), { visit }]), ...movesAt(-1)];
}

/**
 * The runs that can move, and the others in groups with the same reasons.
 * @param installer A member who is ready to install the version for their own runs.
 */
export function sortOutMoves(previews: MovePreview[], installer?: string) {
  const movable: MovePreview[] = [];
  const refused = new Map<string, { why: Phrase; runs: MovePreview[] }>();
  for (const preview of previews) {
    const sentences = preview.reasons
      .filter(({ type }) => type !== 'not_installed' || preview.owner !== installer)
      .map(describeMoveReason);
    const why = joinPhrases(sentences, ' ');
    const group = refused.get(en(why)) ?? { why, runs: [] };
    if (sentences.length > 0) refused.set(en(why), group);
    (sentences.length > 0 ? group.runs : movable).push(preview);
  }
  return {
    movable,
    refused: [...refused.values()],
    needsInstalling: movable.some(({ reasons }) => reasons.length > 0),
  };
}

export function describeMoveReason(given: MoveReason): Phrase {
  const sentence = sentenceFor(given);
  const { workflow } = given;
  return workflow === undefined
    ? sentence
    : phrase(
        `In the called workflow "${workflow}": ${en(sentence)}`,
        `Im aufgerufenen Workflow „${workflow}“: ${de(sentence)}`,
      );
}

function sentenceFor(given: MoveReason): Phrase {
  switch (given.type) {
    case 'not_installed': {
      const { version, installed } = given;
      return installed === null
        ? phrase(
            'Its owner has not installed the workflow.',
            'Die Person, der er gehört, hat den Workflow nicht installiert.',
          )
        : phrase(
            `Its owner has installed version ${installed}, and not version ${version}.`,
            `Die Person, der er gehört, hat Version ${installed} installiert, nicht Version ${version}.`,
          );
    }
    case 'same_version':
      return phrase(
        `It is on version ${given.version} already.`,
        `Er läuft schon auf Version ${given.version}.`,
      );
    case 'unpublished':
      return phrase(
        'A test run or a reply in a chat has no version.',
        'Ein Testlauf oder eine Antwort im Chat hat keine Version.',
      );
    case 'child':
      return phrase(
        'It moves together with the run that has called it.',
        'Er zieht zusammen mit dem Lauf um, der ihn aufgerufen hat.',
      );
    case 'ended':
      return phrase(
        'It has ended. Only a waiting, interrupted or failed run can move.',
        'Er ist beendet. Nur ein wartender, unterbrochener oder fehlgeschlagener Lauf kann umziehen.',
      );
    case 'at_work':
      return phrase(
        'It is running. Try again once it waits.',
        'Er arbeitet gerade. Versuchen Sie es wieder, sobald er wartet.',
      );
    case 'undo':
      return phrase(
        'It is being undone, has been undone, or is an undo itself.',
        'Er wird oder wurde zurückgenommen, oder ist selbst eine Rücknahme.',
      );
    case 'write_in_doubt':
      return phrase(
        `A write of ${given.tool} is in doubt. Settle that first.`,
        `Ob ein Schreibzugriff von ${given.tool} angekommen ist, ist noch offen. Klären Sie das zuerst.`,
      );
    case 'too_many_runs':
      return phrase(
        `It has more than ${limits.runsPerMove} runs below it, which is the limit.`,
        `Er hat mehr als die erlaubten ${limits.runsPerMove} Unterläufe.`,
      );
    case 'too_many_moves':
      return phrase(
        `It has moved ${limits.movesPerRun} times, which is the limit.`,
        `Er ist schon ${limits.movesPerRun}-mal umgezogen, öfter ist es nicht möglich.`,
      );
    case 'step_missing':
      return given.step === null
        ? phrase(
            'It stands at the responsibility check, which that version does not have.',
            'Er steht bei der Prüfung der Zuständigkeit, die es in dieser Version nicht gibt.',
          )
        : phrase(
            `It stands at the step "${given.step}", which that version lacks, or has in another branch.`,
            `Er steht beim Schritt „${given.step}“, der in dieser Version fehlt oder in einem anderen Zweig liegt.`,
          );
    case 'step_under_way':
      return phrase(
        `The step "${given.step}" has already written or started other runs, and that version changes what it does.`,
        `Der Schritt „${given.step}“ hat schon geschrieben oder andere Läufe gestartet, und diese Version ändert, was er tut.`,
      );
    case 'step_would_fail':
      return phrase(
        `The step "${given.step}" would fail before it asks for its approval: ${en(given.message)}`,
        `Der Schritt „${given.step}“ würde vor seiner Freigabe fehlschlagen: ${de(given.message)}`,
      );
    case 'field_missing':
      return phrase(
        `The step "${given.step}" needs the field "${given.field}", which would be missing in this run.`,
        `Der Schritt „${given.step}“ braucht das Feld „${given.field}“, das diesem Lauf fehlen würde.`,
      );
    case 'field_unfit':
      return phrase(
        `The step "${given.step}" reads the field "${given.field}", whose value in this run does not fit its new type or options.`,
        `Der Schritt „${given.step}“ liest das Feld „${given.field}“, dessen Wert in diesem Lauf nicht zum neuen Typ oder zu den neuen Optionen passt.`,
      );
    case 'restored':
      return phrase(
        'It comes from a backup and may have written since, and that version changes its writes. Let it go on to its next write first.',
        'Er stammt aus einer Sicherung und hat seither vielleicht geschrieben, und diese Version ändert, was er schreibt. Lassen Sie ihn zuerst bis zum nächsten Schreibzugriff weiterlaufen.',
      );
    case 'check_skipped':
      return phrase(
        `That version checks earlier, at the step "${given.step}". This run is past that, so "${given.write}" would write unchecked.`,
        `Diese Version prüft früher, beim Schritt „${given.step}“. Daran ist dieser Lauf vorbei, und „${given.write}“ würde ungeprüft schreiben.`,
      );
    case 'write_again':
      return phrase(
        `The step "${given.step}" could write again what "${given.written}" has written with ${given.tool}.`,
        `Der Schritt „${given.step}“ könnte noch einmal schreiben, was „${given.written}“ mit ${given.tool} geschrieben hat.`,
      );
    case 'fewer_approvers':
      return phrase(
        `Fewer people would have to approve the step "${given.step}": ${given.after} instead of ${given.before}.`,
        `Den Schritt „${given.step}“ müssten weniger Personen freigeben: ${given.after} statt ${given.before}.`,
      );
    case 'outside_content':
      return phrase(
        `Outside content in this run could choose where the step "${given.step}" writes without approval.`,
        `Inhalte von außen könnten in diesem Lauf bestimmen, wohin der Schritt „${given.step}“ ohne Freigabe schreibt.`,
      );
  }
}
