import { fileURLToPath } from 'node:url';

/**
 * Jest loads every library anew for each test file, which takes longer than the tests of a file without servers.
 * The files of each group therefore run as one, through the file of this folder that has the group's name. They must
 * leave no fake timers, mocked modules or changed environment behind.
 */
const groups = {
  engine: [
    'engine/(?!stores).+',
    'compiler/.+',
    'evidence/.+',
    'rehearsals/(live|replay|sent-events|undo)',
    'upgrades/plans',
  ],
  parts: [
    'capacity/(json|new-connections|room|sharing|turns)',
    'chaos/judge',
    'chat/addresses',
    'computation/turns',
    'connections/catalog',
    'docs/.+',
    'eval/grading',
    'faults/outage-errors',
    'files/(mail|reading|table-import|word|workbooks|writing)',
    'google/times',
    'insights/timeline',
    'invoices/reading',
    'knowledge/texts',
    'languages/.+',
    'mcp/(content|discovery)',
    'models/(check|providers|responses|schemas)',
    'openapi/import',
    'pipedrive/address',
    'services/(answers|mail-protocols)',
    'sql/statements',
    'triggers/(cron|unread-events)',
    'waits/.+',
    'web/(drafts|editing)',
  ],
};

/** Fewer files than this are somebody's choice, and are reported one by one. */
const leastFiles = 10;

/** Replaces the files of each group by the group's own, and tells jest's workers which those were. */
export function joinGroups(tests) {
  const files = {};
  for (const [name, patterns] of Object.entries(groups)) {
    const pattern = new RegExp(`/test/(${patterns.join('|')})\\.test\\.ts$`);
    const members = tests.filter(({ path }) => pattern.test(path));
    if (members.length < leastFiles) continue;
    const path = fileURLToPath(new URL(`${name}.js`, import.meta.url));
    files[path] = members.map((member) => member.path).sort();
    tests = [{ ...members[0], path }, ...tests.filter((test) => !members.includes(test))];
  }
  process.env.FILES_OF_GROUPS = JSON.stringify(files);
  return tests;
}
