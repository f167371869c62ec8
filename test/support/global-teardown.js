import { once } from 'node:events';

export default async function tearDown() {
  const keeper = globalThis.serverKeeper;
  if (!keeper.connected) return;
  keeper.disconnect();
  await once(keeper, 'exit');
}
