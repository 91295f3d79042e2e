import { Network } from '../devtools/network/network.ts';
import { group } from './define.ts';

export const network = group({ title: 'Network', features: [Network], commands: {} });
