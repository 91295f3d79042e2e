import { group } from './define.ts';

export const pictures = group({ title: 'Capture and measure', commands: {} });
