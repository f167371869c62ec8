import { Talk } from '../../test/chat/talk.ts';
import { streams } from '../../test/support/model.ts';
import { rounded } from './load.ts';
import { usageOf } from './processes.ts';
import type { Stage } from './stage.ts';

/** With 2,000 characters an exchange, the model's context is full from about message 60 on. */
const lastMessages = [20, 80, 200];
const question = 'word '.repeat(200);
const answer = 'Noted. '.repeat(10) + 'x'.repeat(930);
/** CPU time is counted in ticks of 10 ms, so it is averaged over this many messages. */
const sample = 20;

/** The CPU time of a message in a short, a full and a long conversation. They take turns, so they meet the same machine. */
export async function longChat(stage: Stage) {
  const cpuMs = () => usageOf(stage.pids).reduce((sum, usage) => sum + usage.cpuMs, 0);
  async function send(talk: Talk): Promise<void> {
    stage.model.script(streams(answer));
    const { status, messages } = await talk.say(question);
    if (status !== 'idle' || messages.at(-1)?.text !== answer) throw new Error('A message was not answered.');
  }

  const conversations = [];
  for (const last of lastMessages) {
    const talk = await Talk.begin(stage.api);
    for (let sent = 0; sent < last - sample; sent++) await send(talk);
    conversations.push({ last, talk, ms: 0, characters: 0 });
  }
  for (let round = 0; round < sample; round++) {
    for (const conversation of conversations) {
      const before = cpuMs();
      await send(conversation.talk);
      conversation.ms += cpuMs() - before;
      conversation.characters = JSON.stringify(stage.model.requests[0]?.messages).length;
    }
  }
  return conversations.map(({ last, ms, characters }) => ({
    messages: `${last - sample + 1} to ${last}`,
    'CPU per message (ms)': rounded(ms / sample),
    'characters that the model got last': characters,
  }));
}
