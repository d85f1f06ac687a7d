import { installDependencies } from './lib/project.mjs';

installDependencies();
const { bundle } = await import('./lib/bundle.mjs');
await bundle();
