// Loaded into the tests and into the command line that they start. Whatever an SDK tries, it reaches no other host.
const { Socket } = require('node:net');

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = typeof first === 'object' ? first.host : typeof second === 'string' ? second : undefined;
  if (!host || /^(localhost|127\.\d+\.\d+\.\d+|::1)$/.test(host)) return connect.apply(this, args);
  // An SDK may swallow an error, so the attempt ends the process.
  console.error(`A test tried to reach ${host}.`);
  process.exit(97);
};
