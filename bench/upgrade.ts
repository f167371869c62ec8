// Whether a data folder that an earlier release left with open runs opens, and its runs finish with each write once.
import { resolve } from 'node:path';
import { Command } from 'commander';
import { runBounded } from '../test/chaos/bounded.ts';
import { FakePipedrive } from '../test/pipedrive/fake.ts';
import { Instance, ProductProcess } from '../test/support/instance.ts';
import { Service } from '../test/support/service.ts';
import { Erp } from './upgrade/erp.ts';
import { TemporalView } from './upgrade/temporal-view.ts';
import { Model } from './upgrade/model.ts';
import { Trial } from './upgrade/trial.ts';
import { timersMs } from './upgrade/scenario.ts';
import { agentScenarios } from './upgrade/scenarios/agents.ts';
import { backgroundScenarios } from './upgrade/scenarios/background.ts';
import { childScenarios } from './upgrade/scenarios/children.ts';
import { stepScenarios } from './upgrade/scenarios/steps.ts';
import { writeScenarios } from './upgrade/scenarios/writes.ts';

const limitMs = 6 * 60_000;

const command = new Command('npm run bench:upgrade --')
  .argument('<checkout>', 'a folder with the earlier release, on which "npm run build" has run')
  .option('--only <pattern>', 'takes only the scenarios whose name matches this regular expression', '')
  .parse();
const [checkout = ''] = command.args;
const only = new RegExp(command.opts<{ only: string }>().only);
const scenarios = Object.entries({
  ...stepScenarios,
  ...writeScenarios,
  ...agentScenarios,
  ...childScenarios,
  ...backgroundScenarios,
}).filter(([name]) => only.test(name));
if (scenarios.length === 0) command.error('error: no scenario has a name that matches --only');

/** Brings every scenario to its state, and kills the earlier release. */
async function leaveOpen(instance: Instance, trials: Trial[]): Promise<void> {
  const allWait = () => Promise.all(trials.map((trial) => trial.waiting));
  await allWait();
  const timersSetAt = Date.now();
  for (const trial of trials) trial.announce('last seconds');
  await allWait();

  // The whole group, as the program may be a script that wraps the server.
  const temporalGroup = -instance.servers.temporal.pid;
  process.kill(temporalGroup, 'SIGSTOP');
  for (const trial of trials) trial.announce('Temporal frozen');
  await allWait();
  // MongoDB outlives this, so the new build also has to take over from an unclean end.
  await instance.process.end('SIGKILL');
  process.kill(temporalGroup, 'SIGKILL');
  if (Date.now() - timersSetAt > timersMs)
    throw new Error('Timers ran out before the kill. Try again when the machine is less busy.');
}

await runBounded(limitMs, async (lifetime) => {
  const erp = new Erp(await Service.start());
  const model = new Model(await Service.start());
  const pipedrive = await new FakePipedrive().start();
  const instance = await Instance.create({
    ...model.environment,
    ...pipedrive.environment,
    STELLWERK_ALLOW_HOSTS: `${erp.service.host},${pipedrive.host}`,
    STELLWERK_POLL_SECONDS: '2',
  });
  lifetime.atEnd(() => instance.stop());
  const earlierProgram = resolve(checkout, 'dist/cli/main.js');
  instance.process = new ProductProcess(['start'], instance.environment, earlierProgram);
  await instance.process.ready();
  await instance.api.ok('PUT', '/integrations/erp', erp.integration);

  const temporal = new TemporalView(instance);
  const office = { api: instance.api, erp, model, pipedrive, temporal };
  const trials = scenarios.map(([name, scenario], index) => new Trial(name, scenario, office, index + 1));
  await leaveOpen(instance, trials);

  const killedAt = Date.now();
  await instance.boot();
  const readyAt = Date.now();
  console.log(
    `The new build was ready ${(readyAt - killedAt) / 1000} s after the kill. Times count from then.`,
  );
  for (const trial of trials) trial.announce('upgraded');
  await Promise.all(trials.map((trial) => trial.ended));
  // The service is read only after this wait, so that a late second write is counted too.
  const leftovers = await temporal.awaitNoLeftovers(killedAt);

  console.table(trials.map((trial) => trial.row(killedAt, readyAt)));
  const problems = [...trials.flatMap((trial) => trial.problems()), ...leftovers];
  for (const problem of problems) console.log(`BROKEN  ${problem}`);
  if (problems.length > 0)
    console.log(`The new build's last output:\n${instance.process.output.slice(-4000)}`);
  else console.log(`Passed: ${trials.length} scenarios, and Temporal has no old or failing execution.`);
  return problems.length === 0;
});
