import type { Dice } from './dice.ts';

export type TargetName = 'api' | 'worker 1' | 'worker 2' | 'single process' | 'temporal' | 'mongo';

interface Harm {
  target: TargetName;
  kind: 'kill' | 'freeze' | 'long freeze';
}

export interface Fault extends Harm {
  freezeMs: number;
  /** Whether it strikes without waiting for the faults before it to heal. */
  overlaps: boolean;
  /** How long the runs get to work first. */
  leadMs: number;
}

export interface FaultPlan {
  /** The faults that strike while jobs come in. */
  withJobs: Fault[];
  /** The faults that follow for as long as a run is open. They never run out. */
  afterwards: Iterator<Fault, never>;
  /** The kinds without which the chaos run does not count. */
  dueKinds: string[];
}

/** A long freeze outlasts the 10 s after which Temporal hands a worker's task to another. */
const freezeRangesMs: Record<Harm['kind'], [number, number]> = {
  kill: [0, 0],
  freeze: [500, 4000],
  'long freeze': [11_000, 14_000],
};
const longFreezeShare = 0.25;
const overlapEvery = 4;

const kill = (target: TargetName): Harm => ({ target, kind: 'kill' });
const freeze = (target: TargetName): Harm => ({ target, kind: 'freeze' });
const longFreeze = (target: TargetName): Harm => ({ target, kind: 'long freeze' });

export const kindOf = ({ target, kind }: Harm) => `${target.replace(/ \d$/, '')} ${kind}`;

/** Every process is killed and frozen, and a worker wakes after its work was given away. */
export function deckOf(embedded: boolean): Harm[] {
  const servers = (['temporal', 'mongo'] as const).flatMap((server) => [kill(server), freeze(server)]);
  return embedded
    ? [...servers, kill('single process'), freeze('single process'), longFreeze('single process')]
    : [
        ...servers,
        kill('api'),
        freeze('api'),
        kill('worker 1'),
        longFreeze('worker 1'),
        kill('worker 2'),
        freeze('worker 2'),
      ];
}

/** Deals shuffled decks. From the second one on, some short freezes become long ones. */
export function planFaults(dice: Dice, embedded: boolean, count: number): FaultPlan {
  const deck = deckOf(embedded);
  const lengthen = (harm: Harm) =>
    harm.kind === 'freeze' && dice.fraction() < longFreezeShare ? longFreeze(harm.target) : harm;
  function* deal(): Generator<Fault, never> {
    let previous: Harm | undefined;
    for (let dealt = 0; ;) {
      for (const harm of dice.shuffled(dealt === 0 ? deck : deck.map(lengthen))) {
        const isAfterwards = ++dealt > count;
        yield {
          ...harm,
          freezeMs: dice.between(...freezeRangesMs[harm.kind]),
          overlaps: !isAfterwards && dealt % overlapEvery === 0 && ![harm, previous].some(replacesServers),
          // Once no new jobs come, the runs need time between the faults to get to their ends.
          leadMs: isAfterwards ? dice.between(2000, 5000) : dice.between(300, 1500),
        };
        previous = harm;
      }
    }
  }
  const faults = deal();
  const withJobs = Array.from({ length: count }, () => faults.next().value);
  return { withJobs, afterwards: faults, dueKinds: deck.map(kindOf) };
}

/** The successor of the single process starts new servers, so meanwhile there is no server to strike. */
function replacesServers(harm: Harm | undefined): boolean {
  return harm?.target === 'single process' && harm.kind === 'kill';
}

/**
 * Kills each kind of process once. The long freeze comes last, so that it passes while Temporal waits for the
 * tasks that the kills have cut off. Only short freezes follow, since each further kill would cost another 10 s.
 */
export function planQuickFaults(dice: Dice, embedded: boolean): FaultPlan {
  const own = embedded
    ? [kill('single process'), longFreeze('single process')]
    : [kill('api'), kill('worker 2'), longFreeze('worker 1')];
  const withJobs = [kill('mongo'), kill('temporal'), ...own].map((harm) => ({
    ...harm,
    freezeMs: freezeRangesMs[harm.kind][0],
    // The first worker is frozen while the second restarts, so that a write in flight is surely its own.
    overlaps: harm.target === 'worker 1',
    leadMs: 300,
  }));
  const freezes = deckOf(embedded).filter(({ kind }) => kind === 'freeze');
  function* deal(): Generator<Fault, never> {
    for (;;)
      for (const harm of dice.shuffled(freezes))
        yield { ...harm, freezeMs: 500, overlaps: false, leadMs: 2000 };
  }
  return { withJobs, afterwards: deal(), dueKinds: withJobs.map(kindOf) };
}
