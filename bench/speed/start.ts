import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { eventually } from '../../test/support/eventually.ts';
import { cleanEnvironment } from '../../test/support/instance.ts';
import { millisecondsOf, rounded } from './load.ts';
import type { Stage } from './stage.ts';

async function secondsToFirstRun(stage: Stage): Promise<number> {
  const npm = spawn('npm', ['start'], { env: { ...cleanEnvironment(), ...stage.instance.environment } });
  let output = '';
  for (const stream of [npm.stdout, npm.stderr]) stream.on('data', (text) => (output += String(text)));
  const closed = once(npm, 'close');
  try {
    const ms = await millisecondsOf(async () => {
      await eventually('npm start to be ready', () => output.includes('is ready.'));
      await stage.quickRun();
    });
    return rounded(ms / 1000);
  } finally {
    npm.kill();
    await closed;
  }
}

/** `npm start` on a built checkout with existing data, up to the first finished run. */
export async function warmStart(stage: Stage) {
  await stage.instance.process.end();
  const rows = [];
  while (rows.length < stage.options.rounds) rows.push({ seconds: await secondsToFirstRun(stage) });
  await stage.instance.boot();
  return rows;
}
