import { group } from './define.ts';

export const install = group({ title: 'Browsers', commands: {} });
