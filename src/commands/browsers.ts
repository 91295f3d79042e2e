import { group } from './define.ts';

export const browsers = group({ title: 'Browsers', commands: {} });
