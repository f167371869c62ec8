// The health check, for mongosh. It first makes what is missing: the replica set, then Stellwerk's user.
db.auth('root', process.env.MONGO_INITDB_ROOT_PASSWORD);
if (!db.hello().setName) rs.initiate({ _id: 'stellwerk', members: [{ _id: 0, host: 'mongo:27017' }] });
if (!db.hello().isWritablePrimary) quit(1);

const stellwerk = db.getSiblingDB('stellwerk');
if (!stellwerk.getUser('stellwerk'))
  stellwerk.createUser({
    user: 'stellwerk',
    pwd: process.env.MONGO_PASSWORD,
    roles: ['readWrite', 'dbAdmin'],
  });
