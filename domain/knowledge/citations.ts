import type { ActiveStep } from '../../engine/active-step.ts';
import { fingerprint } from '../../engine/fingerprint.ts';
import { recallUnder, record } from '../../engine/journal.ts';
import type { Citation } from '../../schemas/knowledge/sources.ts';
import type { Hit } from './search/search.ts';

/** Each number is claimed in the journal, so within one step it means one section, whoever searches when. */
export async function numberHits(step: ActiveStep, hits: Hit[]): Promise<Citation[]> {
  const prefix = `${step.key}/citations`;
  const claimed = await recallUnder<string>(step, prefix, 'memory');
  const citations: Citation[] = [];
  for (const hit of hits) {
    const mark = fingerprint(hit);
    for (let number = 1; ; number++) {
      const key = `${prefix}/${number}`;
      const holder = claimed.get(key) ?? (await record(step, 'memory', key, mark));
      claimed.set(key, holder);
      if (holder !== mark) continue;
      citations.push({ number, ...hit });
      break;
    }
  }
  return citations;
}
