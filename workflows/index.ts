export { embedding } from './embedding.ts';
export { msTeams } from './msteams.ts';
export { notices } from './notices.ts';
export { pollTick } from './poll-tick.ts';
export { reconciler } from './reconciler.ts';
export { rehearsal } from './rehearsal.ts';
export { scheduleTick } from './schedule-tick.ts';
export { supervisor } from './supervisor.ts';

// A run's type is `<key>@<version>`. Temporal gives every type that has no export to the default one.
export { run as default } from './run.ts';
