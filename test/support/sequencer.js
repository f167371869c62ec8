import { basename } from 'node:path';
import Sequencer from '@jest/test-sequencer';

/** By falling duration. */
const longest =
  'runs web chat children schedules teams cli services outages notices google requests rehearsals mcp access accounts stored-data deployment msteams deliveries pipedrive client saved-backups connections llama-server reading servers starting'.split(
    ' ',
  );

function rankOf({ path }) {
  const rank = longest.indexOf(basename(path, '.test.ts'));
  return rank < 0 ? longest.length : rank;
}

/** On a clean clone jest goes by the size of a file, and would leave some of the longest for the end. */
export default class LongestFirst extends Sequencer {
  async sort(tests) {
    return (await super.sort(tests)).toSorted((a, b) => rankOf(a) - rankOf(b));
  }
}
