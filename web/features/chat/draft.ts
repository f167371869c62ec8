import { z } from 'zod';
import { Mention } from '../../../schemas/chat/conversations.ts';
import { FileRef } from '../../../schemas/definitions/fields.ts';
import { path, send } from '../../api/client.ts';
import { newIdempotencyKey } from '../../api/idempotency.ts';
import { useUnsent } from '../../api/unsent.ts';
import { currentWorkspace } from '../../api/workspace.ts';

const Draft = z.object({
  key: z.string(),
  text: z.string(),
  mentions: z.array(Mention),
  files: z.array(FileRef),
});
export type Draft = z.infer<typeof Draft>;

/** It cannot be sent, and each edit gives it a key. */
const blank: Draft = { key: '', text: '', mentions: [], files: [] };

/** An unsent message, which outlasts a reload. Sent twice without a change, it arrives once. */
export function useDraft(conversation: string) {
  const [draft, setDraft, forget] = useUnsent(
    `chat:${currentWorkspace() ?? ''}:${conversation}`,
    Draft,
    blank,
  );
  return {
    draft,
    edit(change: (now: Draft) => Partial<Draft>) {
      setDraft((now) => ({ ...now, ...change(now), key: newIdempotencyKey() }));
    },
    clear() {
      forget();
      setDraft(blank);
    },
  };
}

export function sendDraft(conversation: string, { key, text, mentions, files }: Draft): Promise<Response> {
  return send('POST', path`/conversations/${conversation}/messages`, {
    headers: { 'Idempotency-Key': key },
    body: { text, files, mentions: mentions.map((mention) => mention.key) },
  });
}
