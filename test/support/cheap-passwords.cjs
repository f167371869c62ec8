// Loaded into every process that uses a database on the shared servers. Hashing a password takes a tenth of a second
// on purpose, and the tests sign up and sign in hundreds of times, so this lowers the cost of scrypt.
// Instances with embedded servers hash at the full cost, among them the one that signs in to a saved backup.
const crypto = require('node:crypto');

const { scrypt } = crypto;
crypto.scrypt = (password, salt, length, options, done) =>
  scrypt(password, salt, length, { ...options, N: 16 }, done);
