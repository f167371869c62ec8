import { callKey, promptKey, turnKey, type CallResult, type Turn } from '../../engine/agents/transcript.ts';
import { mergeOrigins } from '../../engine/fields.ts';
import { describeWritesOfVisit, isInDoubt } from '../../engine/interlock/doubts.ts';
import type { Stored } from '../../engine/records.ts';
import { visitKeyOf } from '../../engine/run-state.ts';
import type { Answer, Said } from '../../schemas/chat/conversations.ts';
import { limits } from '../../schemas/limits.ts';
import { en } from '../../schemas/phrase.ts';
import type { ModelMessage } from '../../schemas/runs/messages.ts';
import { cardIdOf, findCard } from '../../store/chat/cards.ts';
import { findReplies } from '../../store/chat/replies.ts';
import { findContent, findEntriesOf } from '../../store/runs/journal.ts';
import { runStore } from '../../store/runs/run-store.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { loadValue } from '../../store/runs/values.ts';
import { findWrite } from '../../store/runs/writes.ts';
import { toldOfCard } from './cards.ts';
import { withoutNumbers, withTitles } from './citations.ts';
import type { Exchange } from './fitting.ts';
import type { ChatPrompt } from './prompt.ts';

/** It travels as an origin does, so that every later write of the conversation waits for a person. */
export const unsettledWrite = 'a write in doubt';

const olderRepliesAtOnce = 40;

type Journal = <T>(key: string) => Promise<T | undefined>;

/** For a call that was under way when its reply was stopped or set aside. */
async function openResult(key: string): Promise<CallResult> {
  const [card, write] = await Promise.all([findCard(cardIdOf(key)), findWrite(key)]);
  if (card) return (await toldOfCard(card)).result;
  if (write?.end?.state === 'done') return { content: 'This call was made.', origins: [] };
  if (!write || !isInDoubt(write))
    return {
      content: 'Not made: the person stopped the reply, or wrote again instead of approving.',
      origins: [],
    };
  const content =
    'It is not known whether this call took effect. Do not repeat it unless the person has checked and asks for it.';
  return { content, origins: [unsettledWrite] };
}

/** It stays when the calls are cut, so it names the writes that a model would otherwise make again. */
async function closingOf(reply: RunRecord): Promise<string> {
  if (reply.output) return withTitles((await loadValue(reply.output)) as Answer);
  const writes = await describeWritesOfVisit(runStore, reply);
  return `(This reply ended without an answer.${writes.length ? ` Before that, ${writes.map(en).join(', ')}.` : ''})`;
}

/** The message as later replies see it. The prompt is large, and adds to it only for files and mentions. */
async function askedIn(reply: RunRecord): Promise<{ asked: ModelMessage; origins: string[] }> {
  const { text, files, mentions } = (await loadValue(reply.input)) as Said;
  const prompt =
    files.length + mentions.length > 0
      ? await findContent<ChatPrompt>(promptKey({ key: visitKeyOf(reply) }))
      : undefined;
  const content = prompt?.recap ?? (text || '(no text)');
  return { asked: { role: 'user', content }, origins: prompt?.origins ?? [] };
}

/** The turns and results of these replies, by key. Their contents are loaded when they are needed. */
async function journalOf(replies: RunRecord[]): Promise<Journal> {
  const ids = replies.map(({ _id }) => _id);
  const entries = await Promise.all(
    ids.length > 0 ? [findEntriesOf(ids, 'turn'), findEntriesOf(ids, 'result')] : [],
  );
  const contents = new Map(entries.flat().map(({ _id, content }) => [_id, content]));
  return async <T>(key: string) => {
    const content = contents.get(key);
    return content && loadValue(content as Stored<T>);
  };
}

/** The exchanges before a reply, newest first. */
export class History implements AsyncIterable<Exchange> {
  /** The outside sources of all that has been read from it. Each turn carries those before it. */
  origins: string[] = [];
  private calls = 0;

  constructor(private readonly place: RunRecord['chat']) {}

  async *[Symbol.asyncIterator](): AsyncGenerator<Exchange> {
    for (
      let before = this.place?.index, isRecent = true;
      this.place && before !== undefined;
      isRecent = false
    ) {
      // Results can be large, so reading those of every exchange would make each message cost more than the last.
      const count = isRecent ? limits.exchangesWithCalls : olderRepliesAtOnce;
      const replies = await findReplies(this.place.conversation, count, before);
      // An older reply is read from its run alone, unless it has no answer that could tell its origins.
      const journal = await journalOf(replies.filter(({ output }) => isRecent || !output));
      for (const reply of replies) {
        const { whole, brief } = await this.exchangeOf(reply, journal);
        yield { whole: isRecent ? whole : brief, brief };
      }
      before = replies[count - 1]?.chat?.index;
    }
  }

  private async exchangeOf(reply: RunRecord, journal: Journal): Promise<Exchange> {
    const visit = { key: visitKeyOf(reply) };
    const { asked, origins } = await askedIn(reply);
    const whole: ModelMessage[] = [asked];
    this.origins = mergeOrigins(this.origins, origins, reply.outputOrigins ?? []);
    for (let number = 1, turn; (turn = await journal<Turn>(turnKey(visit, number))); number++) {
      this.origins = mergeOrigins(this.origins, turn.origins);
      if (turn.calls.length === 0) continue;
      // Without what one server wants back, as the next may be another. The ids must not meet those to come.
      const calls = (turn.message.tool_calls ?? [])
        .filter((call) => call.type === 'function')
        .map(({ type, function: { name, arguments: text } }) => ({
          id: `h${String(++this.calls).padStart(8, '0')}`,
          type,
          function: { name, arguments: text },
        }));
      whole.push({ role: 'assistant', content: turn.text ?? null, tool_calls: calls });
      for (const [index, { id }] of calls.entries()) {
        const key = callKey(visit, number, index);
        const result = (await journal<CallResult>(key)) ?? (await openResult(key));
        this.origins = mergeOrigins(this.origins, result.origins);
        const content = result.citations ? withoutNumbers(result.content) : result.content;
        whole.push({ role: 'tool', tool_call_id: id, content });
      }
    }
    // Some servers demand that the person and the model take turns.
    const closing: ModelMessage = { role: 'assistant', content: await closingOf(reply) };
    return { whole: [...whole, closing], brief: [asked, closing] };
  }
}
