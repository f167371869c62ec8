import { textOrJson } from '../json.ts';
import { limits } from '../limits.ts';
import { inLanguage, verbatim, type Phrase } from '../phrase.ts';
import type { FieldView } from '../runs/fields.ts';
import { approvalReasons, type ApprovalReason } from '../runs/approval-reasons.ts';
import { namedFilesLabel, repeatLabel } from '../runs/waits.ts';
import { noteOnEdit } from './deciders.ts';
import type {
  KindDescription,
  Note,
  ShownValue,
  Wait,
  WaitAction,
  WaitFields,
  WaitState,
} from './description.ts';
import { missingAmong, notesOnMissing } from './evidence.ts';
import { translatorFor, type Reader, type Translate } from './reader.ts';
import { notesOnRow } from './table-rows.ts';
import { describeCall, describeShownFields } from './values.ts';

export function describeApproval(
  approval: Extract<Wait, { type: 'approval' }>,
  reader: Reader,
  { isOpen = true, outcome, edits = {}, addable = [] }: WaitState,
): KindDescription {
  const t = translatorFor(reader);
  const { id: target = '', edit, count = 1, withheld } = approval;
  // A step without a name has its id as its title, which tells an approver less than the tool does.
  const title = approval.title === approval.step ? undefined : approval.title;
  // Stellwerk's own warnings are stored in `show`, among the fields that the workflow shows.
  const { [repeatLabel]: repeat, ...rest } = approval.show;
  const reasons = approvalReasons.filter(({ label }) => Object.hasOwn(rest, label));
  const shown = Object.entries(rest).filter(([name]) => !reasons.some(({ label }) => label === name));
  const call = describeCall(approval, reader, outcome?.status === 'approved' ? outcome.edits : edits);
  const isEditable = addable.length > 0 || call.values.some(({ isFixed }) => !isFixed);
  const isEdited = Object.keys(edits).length > 0;
  const context = describeShownFields(Object.fromEntries(shown), {
    ...approval.labels,
    [namedFilesLabel]: t('Files it sends', 'Mitgesendete Dateien'),
  });
  const sentence = isOpen
    ? t(`Once approved, Stellwerk will ${call.deed}.`, `Nach der Freigabe wird Stellwerk ${call.deed}.`)
    : undefined;
  const missing = [...missingAmong(call.values), ...missingAmong(context, approval.extractions)];
  const approveLabel = isEdited ? t('Approve with changes', 'Geändert freigeben') : t('Approve', 'Freigeben');
  const fields: WaitFields = {
    comment: {
      type: 'text',
      label: t('Comment', 'Kommentar'),
      required: false,
      maxLength: limits.commentCharacters,
      path: ['comment'],
    },
  };
  return {
    title: `${t('Approval', 'Freigabe')}: ${call.title}`,
    subject: title ?? call.title,
    heading: title,
    notes: [
      ...notesOnMissing(missing, [...call.values, ...context], reader),
      ...(repeat ? [repeatNote(approval.repeats ?? textOf(repeat), reader)] : []),
      ...reasons.map((reason) => reasonNote(reason, reader)),
      ...notesOnHiddenText(call.values, t),
      ...notesOnRow('table' in edits || 'id' in edits ? undefined : approval.row, reader),
      ...(edit ? [noteOnEdit(edit, call.values, reader)] : []),
      ...(isEdited && count > 1 ? [newApprovalNote(t)] : []),
    ],
    call: withheld
      ? undefined
      : {
          ...call,
          step: approval.step ?? undefined,
          sentence,
          editing: isEditable ? { addable } : undefined,
        },
    context,
    documents: approval.documents,
    fields,
    actions: [
      {
        name: 'approve',
        label: approveLabel,
        ...(missing.length > 0 && despiteMissing(t)),
        look: 'primary',
        sends: { verb: 'approve', target, body: { decision: 'approve', ...(isEdited && { input: edits }) } },
        fields,
      },
      {
        name: 'reject',
        label: t('Reject', 'Ablehnen'),
        look: 'danger',
        sends: { verb: 'reject', target, body: { decision: 'reject' } },
        fields,
      },
    ],
  };
}

function despiteMissing(t: Translate): Pick<WaitAction, 'label' | 'pledge'> {
  return {
    label: t('Approve anyway', 'Trotzdem freigeben'),
    pledge: t('I have checked what is not in the document', 'Ich habe geprüft, was nicht im Dokument steht'),
  };
}

function notesOnHiddenText(values: ShownValue[], t: Translate): Note[] {
  if (!values.some(({ preview }) => preview?.hasHiddenText)) return [];
  return [
    {
      tone: 'warn',
      title: t('This holds hidden text', 'Das enthält versteckten Text'),
      text: t(
        'It is sent too, although the recipient may not see it. It is marked below.',
        'Er wird mitgesendet, auch wenn man ihn beim Empfang womöglich nicht sieht. Unten ist er markiert.',
      ),
    },
  ];
}

function newApprovalNote(t: Translate): Note {
  return {
    tone: 'warn',
    title: t('Your changes make a new approval', 'Ihre Änderungen ergeben eine neue Freigabe'),
    text: t(
      'Approvals of the earlier values no longer count.',
      'Freigaben der bisherigen Werte zählen dann nicht mehr.',
    ),
  };
}

/** An approval that an earlier version has stored names the write only in `show`. */
function textOf(field: FieldView): Phrase {
  if ('noValue' in field) return field.noValue;
  return verbatim(textOrJson(field.value));
}

function repeatNote(writes: Phrase, reader: Reader): Note {
  const t = translatorFor(reader);
  return {
    tone: 'warn',
    title: t('This may write a second time', 'Das schreibt womöglich ein zweites Mal'),
    quote: inLanguage(writes, reader.language),
  };
}

function reasonNote({ title, explanation }: ApprovalReason, { language }: Reader): Note {
  return { tone: 'warn', title: inLanguage(title, language), text: inLanguage(explanation, language) };
}
