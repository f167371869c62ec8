import type { ReactNode } from 'react';
import { Copyable } from './copy.tsx';
import { Dialog } from './dialog.tsx';
import { t } from './language.ts';

export function SecretDialog({
  title,
  secret,
  onClose,
  children,
}: {
  title: string;
  secret: string;
  onClose: () => void;
  children?: ReactNode;
}) {
  return (
    <Dialog title={title} onClose={onClose}>
      <p>
        {children}{' '}
        {t(
          'Copy it now. It is not shown again.',
          'Kopieren Sie den Wert jetzt. Er wird nicht noch einmal angezeigt.',
        )}
      </p>
      <Copyable text={secret} />
    </Dialog>
  );
}
