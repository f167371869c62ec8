import type { Message } from '../../../schemas/chat/conversations.ts';
import { Markdown } from '../../content/markdown.tsx';
import { FileLink } from '../../content/value.tsx';
import { formatTime } from '../../ui/format.ts';
import { read, t } from '../../ui/language.ts';
import { Badge, Notice } from '../../ui/notice.tsx';
import { Call } from './call.tsx';
import styles from './chat.module.css';

export function MessageView({ message }: { message: Message }) {
  const { role, text, createdAt, files = [], mentions = [], outcomes, citations, error, stopped } = message;
  if (role === 'user') {
    return (
      <article className={styles.said} aria-label={t('You', 'Sie')} title={formatTime(createdAt)}>
        {text && <p>{text}</p>}
        {mentions
          .filter((key) => !text.includes(`@${key}`))
          .map((key) => (
            <Badge key={key}>@{key}</Badge>
          ))}
        {files.map((file) => (
          <FileLink key={file.id} file={file} />
        ))}
      </article>
    );
  }
  return (
    <article className="stack tight" aria-label={t('Answer', 'Antwort')}>
      {text && <Markdown text={text} />}
      {files.length > 0 && (
        <p className="row">
          {files.map((file) => (
            <FileLink key={file.id} file={file} />
          ))}
        </p>
      )}
      {outcomes?.map((call, index) => (
        <Call key={index} call={call} />
      ))}
      {citations?.map(({ number, title, heading, text: section }) => (
        <details key={number} className={styles.citation}>
          <summary>
            [{number}] {title}
            {heading && ` › ${heading}`}
          </summary>
          <blockquote>{section}</blockquote>
        </details>
      ))}
      {error && !stopped && <Notice tone="bad">{read(error)}</Notice>}
      {error && stopped && (
        <Notice tone="warn">
          {t(
            'A write had already begun, and stopping does not take it back. The calls above show how it ended.',
            'Ein Schreibzugriff hatte schon begonnen, und ein Stopp nimmt ihn nicht zurück. Die Aufrufe oben zeigen, wie er endete.',
          )}
        </Notice>
      )}
    </article>
  );
}
