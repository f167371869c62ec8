import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { ApiError } from '../api/client.ts';
import { Button } from './button.tsx';
import { read, t } from './language.ts';
import { Notice } from './notice.tsx';
import { Spinner } from './spinner.tsx';
import styles from './states.module.css';

export function Loading() {
  return (
    <p role="status" className={styles.loading}>
      <Spinner /> {t('Loading…', 'Wird geladen …')}
    </p>
  );
}

/** `children` say what would be here, and `action` leads to the first one. */
export function Empty({
  icon: Icon,
  title,
  action,
  children,
}: {
  icon?: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className={styles.empty}>
      {Icon && <Icon aria-hidden />}
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

/** A list of problems does not say that the approval itself was not given. */
function consequenceOf({ code }: ApiError): string | undefined {
  if (code === 'edit_refused')
    return t(
      'Nothing was approved, since the tool does not take these values:',
      'Nichts wurde freigegeben, denn das Werkzeug nimmt diese Werte nicht an:',
    );
  if (code === 'edit_not_allowed')
    return t(
      'Nothing was approved, since this change is not allowed:',
      'Nichts wurde freigegeben, denn diese Änderung ist nicht erlaubt:',
    );
  return undefined;
}

/** Shows nothing without an error. */
export function Failed({ error, onRetry }: { error: Error | null; onRetry?: () => unknown }) {
  if (!error) return null;
  const problems = error instanceof ApiError && error.status === 422 ? error.problems : [];
  // Asking again does not bring back what is gone or closed to the member.
  const isFinal = error instanceof ApiError && [403, 404].includes(error.status);
  return (
    <Notice
      tone="bad"
      action={
        onRetry &&
        !isFinal && <Button onClick={() => void onRetry()}>{t('Try again', 'Erneut versuchen')}</Button>
      }
    >
      {problems.length === 0 ? error.message : error instanceof ApiError && consequenceOf(error)}
      {problems.map(({ path, message }) => (
        <p key={path + read(message)}>
          {path && <code>{path}</code>} {read(message)}
        </p>
      ))}
    </Notice>
  );
}

interface LoadedProps<T> {
  query: { data: T | undefined; error: Error | null; refetch: () => unknown };
  /** In place of a list without items. */
  empty?: ReactNode;
  children: (data: T) => ReactNode;
}

/** The loading, failed and empty state of a view. What was loaded stays while a reload fails. */
export function Loaded<T>({ query: { data, error, refetch }, empty, children }: LoadedProps<T>) {
  if (data === undefined) return error ? <Failed error={error} onRetry={refetch} /> : <Loading />;
  return (
    <>
      <Failed error={error} onRetry={refetch} />
      {empty && Array.isArray(data) && data.length === 0 ? empty : children(data)}
    </>
  );
}

export function More({
  query,
}: {
  query: { hasNextPage: boolean; isFetchingNextPage: boolean; fetchNextPage: () => unknown };
}) {
  if (!query.hasNextPage) return null;
  return (
    <div className={styles.more}>
      <Button isBusy={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
        {t('Show more', 'Mehr anzeigen')}
      </Button>
    </div>
  );
}
