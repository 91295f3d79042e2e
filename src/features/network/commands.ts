import { Loops } from './reports/loops.ts';
import { SocketReports } from './reports/sockets.ts';
import { Network } from './network.ts';
import { RequestReports } from './reports/requests.ts';
import { group } from '../../command/define.ts';
import { exportCommands } from './export-commands.ts';
import { requestCommands } from './request-commands.ts';

export const network = group({
  title: 'Network',
  features: [Network, RequestReports, SocketReports, Loops],
  commands: { ...requestCommands, ...exportCommands },
});
