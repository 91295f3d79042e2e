import { group } from './define.ts';

export const guards = group({ title: 'Browsers', commands: {} });
