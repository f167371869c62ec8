import { basename } from 'node:path';
import Sequencer from '@jest/test-sequencer';

/** By falling duration. */
const longest =
  'children runs schedules web chat teams cli deployment requests services google mcp outages deliveries rehearsals client saved-backups'.split(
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
