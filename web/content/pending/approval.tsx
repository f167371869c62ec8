import { Check, Pencil, X } from 'lucide-react';
import { z } from 'zod';
import { escapeHidden } from '../../../schemas/hidden-text.ts';
import { canonicalJson, own, type JsonObject } from '../../../schemas/json.ts';
import { limits } from '../../../schemas/limits.ts';
import type { DecisionRequest } from '../../../schemas/runs/requests.ts';
import { InboxEntry } from '../../../schemas/runs/waits.ts';
import { path } from '../../api/client.ts';
import { useGet } from '../../api/queries.ts';
import { useUnsent } from '../../api/unsent.ts';
import { Button } from '../../ui/button.tsx';
import { Select, TextInput } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';
import { Failed } from '../../ui/states.tsx';
import { blankDraftOf, Draft, draftOf, valueOf } from './drafts.ts';
import { Editor } from './editor.tsx';
import styles from './pending.module.css';
import { useDeciding } from './use-deciding.ts';
import { Proposal, type ProposalProps } from './values.tsx';

interface ApprovalFormProps {
  approval: Omit<ProposalProps, 'edits' | 'editorOf'> & { id: string };
  decide: (body: DecisionRequest) => Promise<unknown>;
}

const Unsent = z.object({ drafts: z.record(z.string(), Draft), isEditing: z.boolean(), comment: z.string() });
const untouched: z.infer<typeof Unsent> = { drafts: {}, isEditing: false, comment: '' };
const addLabel = t('Add a value', 'Wert hinzufügen');

/**
 * It is no `<form>`, so Enter in a field decides nothing. Edits are reviewed before they can be approved,
 * since a text box shows neither hidden characters nor how a number was read.
 */
export function ApprovalForm({ approval, decide }: ApprovalFormProps) {
  const { id, input, fixed = [] } = approval;
  const [unsent, setUnsent, forget] = useUnsent(id, Unsent, untouched);
  const { drafts, isEditing, comment } = unsent;
  const change = (part: Partial<typeof unsent>) => setUnsent({ ...unsent, ...part });
  const addable = useGet(path`/inbox/${id}`, InboxEntry).data?.addable ?? [];
  const left = addable.filter(({ name }) => !own(drafts, name));
  const isAdded = (name: string) => !Object.hasOwn(input, name);

  const read = Object.entries(drafts).map(([name, draft]) => [name, valueOf(draft)] as const);
  const isReadable = read.every(([, value]) => value !== undefined);
  const changed = read.filter(
    ([name, value]) => value !== undefined && canonicalJson(value) !== canonicalJson(own(input, name)),
  );
  const edits = Object.fromEntries(changed) as JsonObject;
  const deciding = useDeciding(
    (decision) =>
      decide({
        decision,
        input: decision === 'approve' && changed.length > 0 ? edits : undefined,
        comment: comment.trim() || undefined,
      }).then(forget),
    !isEditing,
  );
  const editorOf: ProposalProps['editorOf'] = (name, row) => {
    const editor = (
      <Editor
        {...row}
        draft={own(drafts, name) ?? draftOf(own(input, name) ?? null)}
        onChange={(draft) => change({ drafts: { ...drafts, [name]: draft } })}
      />
    );
    if (!isAdded(name)) return editor;
    const others = Object.entries(drafts).filter(([other]) => other !== name);
    return (
      <div className="stack tight">
        {editor}
        <div>
          <Button look="quiet" icon={X} onClick={() => change({ drafts: Object.fromEntries(others) })}>
            {t(`Leave out ${row.label}`, `${row.label} weglassen`)}
          </Button>
        </div>
      </div>
    );
  };
  // An added value needs its row also while it cannot be read.
  const addedRows = Object.fromEntries(
    Object.keys(drafts)
      .filter(isAdded)
      .map((name) => [name, null]),
  );

  return (
    <div className="stack">
      {isEditing ? (
        <Proposal {...approval} edits={{ ...addedRows, ...edits }} editorOf={editorOf} />
      ) : (
        <Proposal {...approval} edits={edits} />
      )}
      {isEditing && left.length > 0 && (
        <Select
          isLabelHidden
          label={addLabel}
          value=""
          options={[['', `${addLabel} …`], ...left.map(({ name }) => [name, escapeHidden(name)] as const)]}
          onChange={(name) => {
            const added = left.find((each) => each.name === name);
            if (added) change({ drafts: { ...drafts, [name]: blankDraftOf(added) } });
          }}
        />
      )}
      {(isEditing || addable.length > 0 || Object.keys(input).some((name) => !fixed.includes(name))) && (
        <div className={styles.buttons}>
          <Button
            look={isEditing ? 'primary' : 'plain'}
            icon={isEditing ? undefined : Pencil}
            disabled={!isReadable || deciding.isSent}
            onClick={() => change({ isEditing: !isEditing })}
          >
            {isEditing ? t('Review changes', 'Änderungen prüfen') : t('Edit values', 'Werte bearbeiten')}
          </Button>
          {(isEditing || changed.length > 0) && (
            <Button disabled={deciding.isSent} onClick={() => change({ drafts: {} })}>
              {t('Undo changes', 'Änderungen verwerfen')}
            </Button>
          )}
        </div>
      )}
      {!isEditing && (
        <>
          <TextInput
            label={t('Comment (optional)', 'Kommentar (optional)')}
            maxLength={limits.commentCharacters}
            value={comment}
            onChange={(typed) => change({ comment: typed })}
          />
          <Failed error={deciding.error} />
          <div className={styles.buttons}>
            <Button look="primary" icon={Check} {...deciding.buttonOf('approve')}>
              {changed.length > 0
                ? t('Approve with changes', 'Geändert freigeben')
                : t('Approve', 'Freigeben')}
            </Button>
            <Button look="danger" icon={X} {...deciding.buttonOf('reject')}>
              {t('Reject', 'Ablehnen')}
            </Button>
          </div>
        </>
      )}
    </div>
  );
}
