import { useMutation } from '@tanstack/react-query';
import { z } from 'zod';
import { useUnsent } from '../../api/unsent.ts';
import { Button } from '../../ui/button.tsx';
import { TextArea } from '../../ui/fields.tsx';
import { t } from '../../ui/language.ts';
import { Failed } from '../../ui/states.tsx';
import { Value } from '../value.tsx';
import styles from './pending.module.css';

export function QuestionForm({
  id,
  text,
  answer,
}: {
  id: string;
  text: string;
  answer: (text: string) => Promise<unknown>;
}) {
  const [typed, setTyped, forget] = useUnsent(id, z.string(), '');
  const answering = useMutation({ mutationFn: () => answer(typed).then(forget) });
  return (
    <div className="stack">
      <p className="panel">
        <Value value={text} />
      </p>
      <TextArea label={t('Your answer', 'Ihre Antwort')} value={typed} onChange={setTyped} />
      <Failed error={answering.error} />
      <div className={styles.buttons}>
        <Button
          look="primary"
          disabled={!typed.trim()}
          isBusy={answering.isPending || answering.isSuccess}
          onClick={() => answering.mutate()}
        >
          {t('Send answer', 'Antwort senden')}
        </Button>
      </div>
    </div>
  );
}
