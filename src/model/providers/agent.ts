import { everyTier } from '../tiers';
import type { Provider } from './provider';

export const agent: Provider = {
  title: 'The calling agent',
  about: 'The coding agent that runs the command answers each task, through files. It needs no key.',
  only: 'terminal',
  ids: everyTier('agent'),
  connect: ({ ids }) => ({ endpoint: 'agent', ids, isAgent: true }),
};
