import { Network } from '../devtools/network/network.ts';
import { RequestReports } from '../devtools/network/report.ts';
import { group } from './define.ts';

export const network = group({ title: 'Network', features: [Network, RequestReports], commands: {} });
