import { Dialog } from '../../../ui/dialog.tsx';
import { t } from '../../../ui/language.ts';
import { Failed, Loading } from '../../../ui/states.tsx';
import type { DraftState } from './draft-store.ts';
import { FindingNotices } from './findings.tsx';

export const isReady = ({ text, savedText, saved }: DraftState): boolean =>
  text === savedText && saved.problems.length === 0;

/** In place of a dialog that needs a saved draft without problems. */
export function Blocked({
  title,
  state,
  onClose,
}: {
  title: string;
  state: DraftState;
  onClose: () => void;
}) {
  const isSaved = state.text === state.savedText;
  return (
    <Dialog title={title} onClose={onClose}>
      {isSaved && <p>{t('Solve these problems first.', 'Beheben Sie zuerst diese Probleme.')}</p>}
      {isSaved ? (
        <FindingNotices tone="bad" findings={state.saved.problems} definition={state.text.definition} />
      ) : (
        <Failed error={state.error} />
      )}
      {!isSaved && !state.error && <Loading />}
    </Dialog>
  );
}
