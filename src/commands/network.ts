import { Network } from '../devtools/network/network.ts';
import { RequestReports } from '../devtools/network/report.ts';
import { group } from './define.ts';
import { exportCommands } from './network/exports.ts';
import { requestCommands } from './network/requests.ts';

export const network = group({
  title: 'Network',
  features: [Network, RequestReports],
  commands: { ...requestCommands, ...exportCommands },
});
