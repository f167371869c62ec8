import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { ApiError, path, send } from '../../api/client.ts';
import { useChange } from '../../api/queries.ts';
import { useRevision } from '../../api/saved.ts';
import { SaveFailed } from '../../content/save-failed.tsx';
import { Button, LinkButton } from '../../ui/button.tsx';
import { TextInput } from '../../ui/fields.tsx';
import { read, t } from '../../ui/language.ts';

interface Saving {
  /** The route of the list, such as `/skills`. */
  collection: string;
  key: string;
  /** Undefined for a new one. */
  saved: { revision?: string } | undefined;
  body: () => object | Promise<object>;
  /** Where it leads afterwards. */
  back: string;
}

export function useSaving({ collection, key, saved, body, back }: Saving) {
  const [, go] = useLocation();
  const revision = useRevision(saved);
  const change = useChange(async (query: { revision?: string }) => {
    const route = collection + path`/${key}`;
    await send('PUT', route, { body: { ...(await body()), key }, query });
    go(back);
  }, collection);
  const problems = change.error instanceof ApiError ? change.error.problems : [];
  const problemAt = (name: string) => {
    const found = problems.find((problem) => problem.path === name);
    return found && read(found.message);
  };
  return { change, revision, back, problems, problemAt };
}

export function SavingForm({
  saving: { change, revision, back },
  children,
}: {
  saving: ReturnType<typeof useSaving>;
  children: ReactNode;
}) {
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (!change.isPending) change.mutate({ revision });
      }}
    >
      {children}
      <SaveFailed error={change.error} onOverwrite={() => change.mutate({})} />
      <div className="row">
        <Button type="submit" look="primary" isBusy={change.isPending}>
          {t('Save', 'Speichern')}
        </Button>
        <LinkButton to={back}>{t('Cancel', 'Abbrechen')}</LinkButton>
      </div>
    </form>
  );
}

export function KeyInput(props: {
  value: string;
  onChange: (key: string) => void;
  readOnly: boolean;
  problem?: string;
}) {
  return (
    <TextInput
      {...props}
      required
      label={t('Key', 'Schlüssel')}
      hint={t(
        'Definitions name it by this. It cannot be changed later.',
        'Definitionen verweisen mit diesem Schlüssel darauf. Er lässt sich später nicht ändern.',
      )}
    />
  );
}
