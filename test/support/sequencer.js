import Sequencer from '@jest/test-sequencer';

/** By falling duration. */
const longest = `
  triggers/schedules children/children web/builder chat/cards runs/main-job faults/outages web/runs web/app
  capacity/load runs/tools cli/cli chat/agents runs/interlock chat/conversations web/chat teams/credit
  services/mailboxes teams/account-control runs/decisions upgrades/stored-data mcp/mcp
  deployment/deployment teams/members teams/accounts teams/access pipedrive/pipedrive connections/connections
  msteams/msteams client/client rehearsals/rehearsals
  simulation/simulation
`
  .trim()
  .split(/\s+/);

function rankOf({ path }) {
  const rank = longest.findIndex((name) => path.endsWith(`/${name}.test.ts`));
  return rank < 0 ? longest.length : rank;
}

/** On a clean clone jest goes by the size of a file, and would leave some of the longest for the end. */
export default class LongestFirst extends Sequencer {
  async sort(tests) {
    return (await super.sort(tests)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}
