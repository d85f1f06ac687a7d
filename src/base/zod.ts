import { config } from 'zod';

// Import this before building a schema. Without it zod reads `navigator`, which newer extension hosts
// object to, and compiles code, which the panel's content security policy forbids.
config({ jitless: true });
