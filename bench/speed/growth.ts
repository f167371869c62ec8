import { calls, finishes } from '../../test/support/model.ts';
import { median, oneByOne, rounded } from './load.ts';
import { newJob, type Stage } from './stage.ts';
import { inOrder, read, thinking } from './workflows.ts';

type Prepare = (stage: Stage, size: number) => Promise<() => Promise<unknown>>;

const upTo = (size: number) => Array.from({ length: size }, (_, index) => index);

const steps: Prepare = async (stage, size) => {
  const key = await stage.api.deploy({ steps: inOrder(upTo(size).map((index) => read(`read${index}`))) });
  return () => stage.run(key, {}, 'completed');
};

const turns: Prepare = async (stage, size) => {
  const key = await stage.api.deploy(thinking);
  return () => {
    stage.model.script(({ messages, tools }) =>
      messages.filter(({ role }) => role === 'assistant').length < size - 1
        ? calls(tools.find((tool) => tool.function.name.includes('read'))?.function.name ?? '', {})
        : finishes({ word: 'Fine' }),
    );
    return stage.run(key, { job: newJob() }, 'completed');
  };
};

const items: Prepare = async (stage, size) => {
  const key = await stage.api.deploy({
    trigger: { type: 'form', fields: { jobs: { type: 'json' } } },
    steps: [{ id: 'all', kind: 'call', workflow: 'quick', each: '{{ jobs }}', input: { job: '{{ item }}' } }],
  });
  return async () => {
    const jobs = upTo(size).map(newJob);
    await stage.run(key, { jobs }, 'completed');
    for (const job of jobs) stage.sink.requireBothWritesOnce(job);
  };
};

/** One run's time at a size and at ten times that size. */
export async function growth(stage: Stage) {
  await stage.warmUp();
  const rows = [];
  const sized = [
    ['steps', steps, 50],
    ['turns', turns, 20],
    ['items', items, 100],
  ] as const;
  for (const [name, prepare, size] of sized) {
    const msAt = async (count: number) =>
      median(await oneByOne(stage.options.rounds, await prepare(stage, count)));
    // The large one first, so that the small one is not slowed by cold code, which would flatter the ratio.
    const [large, small] = [await msAt(size * 10), await msAt(size)];
    rows.push({ name, size, ms: small, 'ten times the size (ms)': large, ratio: rounded(large / small) });
  }
  return rows;
}
