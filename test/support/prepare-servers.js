// Installs the two servers once, with progress shown, before any test's clock runs.
import { findProgram } from '../../dist/workers/embedded/programs.js';

export default async function prepareServers() {
  for (const name of ['temporal', 'mongod']) await findProgram(name, console.log);
}
