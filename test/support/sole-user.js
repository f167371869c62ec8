// Runs the command line as the only user of its database, which is what `npm start` is with its embedded MongoDB.
// An instance on the shared servers then caches keys, members and workflows as a user's does, until a test starts
// a second process on its database.
import { assumeSoleUse } from '../../dist/store/sole-use.js';

assumeSoleUse();
await import('../../dist/cli/main.js');
