import { owner } from '../engine/support/ports.ts';
import type { World } from './world.ts';

/** An admin may remove the run's owner or this tool in a moment, and puts them back after a while. */
export function mayWithdraw(world: World, tool: string): void {
  if (world.faults.strikes('owner leaves')) withdraw(world, owner);
  if (world.faults.strikes('permission is withdrawn')) withdraw(world, tool);
}

function withdraw(world: World, subject: string): void {
  const { random, scheduler, evidence, trace } = world;
  world.after(random.duration(1, 50) - 1, () => {
    const withdrawal = { subject, from: scheduler.moment(), until: Infinity };
    evidence.withdrawals.push(withdrawal);
    trace?.('admin', `REMOVES ${subject}`);
    world.after(random.duration(10, 30_000), () => {
      withdrawal.until = scheduler.moment();
      trace?.('admin', `puts ${subject} back`);
    });
  });
}
