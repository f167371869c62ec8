import { useState } from 'react';
import type { CallView } from '../../../schemas/chat/conversations.ts';
import { toolTitle } from '../../../schemas/waits/tool-titles.ts';
import { titleOfFunction } from '../../content/function-titles.ts';
import { InWords, Value } from '../../content/value.tsx';
import { reader } from '../../content/waits/reader.ts';
import { read, t } from '../../ui/language.ts';
import { Badge, Notice, type Tone } from '../../ui/notice.tsx';
import styles from './chat.module.css';

const endings: Record<CallView['status'], [text: string, tone: Tone]> = {
  open: [t('Not done yet', 'Noch nicht erledigt'), 'neutral'],
  done: [t('Done', 'Erledigt'), 'good'],
  failed: [t('Failed', 'Fehlgeschlagen'), 'bad'],
  rejected: [t('Not allowed', 'Nicht erlaubt'), 'neutral'],
  stopped: [t('Stopped', 'Gestoppt'), 'neutral'],
  unknown: [t('May have arrived', 'Vielleicht angekommen'), 'warn'],
};

/** A call of the model, and how it ended. It opens to its values and its result. */
export function Call({ call: { name, tool, titles, workflow, status, input, text } }: { call: CallView }) {
  const [ending, tone] = endings[status];
  const [isOpen, setOpen] = useState(false);
  const title = workflow ?? (tool ? toolTitle(tool, reader, titles) : titleOfFunction(name));
  const hasInput = Object.keys(input).length > 0;
  return (
    <details className={styles.call} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {title} <Badge tone={tone}>{ending}</Badge>
      </summary>
      {isOpen && (
        <div className="stack tight">
          {hasInput ? (
            <InWords>
              <Value value={input} />
            </InWords>
          ) : (
            <p className="soft">{t('No values', 'Keine Werte')}</p>
          )}
          {text &&
            (status === 'failed' ? (
              <Notice tone="bad">{read(text)}</Notice>
            ) : (
              <blockquote>{read(text)}</blockquote>
            ))}
        </div>
      )}
    </details>
  );
}
