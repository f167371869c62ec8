import type { ReactNode } from 'react';
import { send } from '../api/client.ts';
import { useChange } from '../api/queries.ts';
import { ConfirmButton } from './dialog.tsx';
import { t } from './language.ts';

interface DeleteProps {
  route: string;
  /** How the question names it. */
  name: string;
  label?: string;
  onDeleted?: () => void;
  warning?: ReactNode;
  /** What will happen. */
  children: ReactNode;
}

/** Asks, deletes, and has the list that it was in read again. */
export function DeleteButton({
  route,
  name,
  label = t('Delete', 'Löschen'),
  onDeleted,
  warning,
  children,
}: DeleteProps) {
  const change = useChange(() => send('DELETE', route).then(onDeleted), `/${route.split('/')[1] ?? ''}`);
  return (
    <ConfirmButton
      look="quiet"
      label={label}
      aria-label={`${label}: ${name}`}
      title={t(`${label} ${name}?`, `${name} ${label.toLowerCase()}?`)}
      change={change}
      warning={warning}
    >
      {children}
    </ConfirmButton>
  );
}
