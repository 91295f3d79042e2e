import { Loops } from './loops.ts';
import { BackgroundReports } from './background.ts';
import { Network } from './network.ts';
import { RequestReports } from './report.ts';
import { group } from '../../command/define.ts';
import { exportCommands } from './export-commands.ts';
import { requestCommands } from './request-commands.ts';

export const network = group({
  title: 'Network',
  features: [Network, RequestReports, BackgroundReports, Loops],
  commands: { ...requestCommands, ...exportCommands },
});
