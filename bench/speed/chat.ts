import { Talk } from '../../test/chat/talk.ts';
import { streams } from '../../test/support/model.ts';
import { rounded } from './load.ts';
import { usageOf } from './processes.ts';
import type { Stage } from './stage.ts';

const messages = 200;
/** CPU time is counted in ticks of 10 ms, so it is averaged over this many messages. */
const sample = 20;

/** The CPU time of a message, early and late in a conversation. */
export async function longChat(stage: Stage) {
  const cpuMs = () => usageOf(stage.pids).reduce((sum, usage) => sum + usage.cpuMs, 0);
  const text = 'word '.repeat(200);
  async function converse(count: number) {
    const talk = await Talk.begin(stage.api);
    const rows = [];
    for (let sent = 0; sent < count; sent += sample) {
      stage.model.script(streams('Noted. '.repeat(10) + 'x'.repeat(930)));
      const before = cpuMs();
      for (let index = 0; index < sample; index++) {
        const { status, messages: shown } = await talk.say(text);
        if (status !== 'idle' || shown.at(-1)?.error) throw new Error('A message was not answered.');
      }
      rows.push({
        messages: `${sent + 1} to ${sent + sample}`,
        'CPU per message (ms)': rounded((cpuMs() - before) / sample),
        'characters sent to the model': JSON.stringify(stage.model.requests.at(-1)?.messages).length,
      });
    }
    return rows;
  }
  // Cold code would make the early messages expensive, and so flatter the late ones.
  await converse(100);
  return converse(messages);
}
