import { Send } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import { escapeHidden } from '../../../schemas/hidden-text.ts';
import type { Json } from '../../../schemas/json.ts';
import type { AwaitedEvent } from '../../../schemas/runs/sent-events.ts';
import { Button } from '../../ui/button.tsx';
import { formatTime } from '../../ui/format.ts';
import { t } from '../../ui/language.ts';
import { Notice } from '../../ui/notice.tsx';

// It reads the workflow's templates, which the run page need not load otherwise.
const SendEvent = lazy(() => import('./send-event.tsx'));

export function nameAndKeyOf(event: AwaitedEvent): string {
  const [name, key] = [escapeHidden(event.name), escapeHidden(event.key)];
  return t(`"${name}" for "${key}"`, `„${name}“ zu „${key}“`);
}

/** Says for which event a step waits and until when. Only an event from the owner or an operator reaches the run. */
export function EventNotice({
  event,
  step,
  definition,
  until,
  mayOperate,
}: {
  event: AwaitedEvent;
  step: string;
  /** Not everyone who may see a run may see its definition. */
  definition?: Json;
  until?: string;
  mayOperate: boolean;
}) {
  const [isSending, setSending] = useState(false);
  const subject = nameAndKeyOf(event);
  return (
    <>
      <Notice
        title={t(`Waits for the event ${subject}`, `Wartet auf das Ereignis ${subject}`)}
        action={
          mayOperate && (
            <Button icon={Send} onClick={() => setSending(true)}>
              {t('Send the event', 'Ereignis senden')}
            </Button>
          )
        }
      >
        <p>
          {until
            ? t(
                `It goes on as soon as the event comes, and waits until ${formatTime(until)} at most.`,
                `Der Lauf geht weiter, sobald das Ereignis eintrifft, und wartet längstens bis ${formatTime(until)}.`,
              )
            : t(
                'It goes on as soon as the event comes, however long that takes.',
                'Der Lauf geht weiter, sobald das Ereignis eintrifft, wie lange das auch dauert.',
              )}
        </p>
      </Notice>
      {isSending && (
        <Suspense>
          <SendEvent {...{ event, subject, step, definition }} onClose={() => setSending(false)} />
        </Suspense>
      )}
    </>
  );
}
